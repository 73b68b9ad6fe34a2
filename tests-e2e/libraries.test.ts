import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gitProject, inbox, outputOf, plainProject, type TempProject, until } from '@ci/testkit';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { installTarballs } from './install-tarballs.js';
import { exampleIn } from './release/exec.js';

const REPOSITORY = join(import.meta.dirname, '..');
const WORKSPACE = 'claude-iterate/workspaces/task';
/** The checkout whose examples are tried. The upgrade test names that of an earlier release. */
const SOURCE = process.env.EXAMPLES_UNDER_TEST ?? REPOSITORY;
const LIBRARIES = readdirSync(join(SOURCE, 'packages')).filter((name) => name !== 'testkit');

/** A project outside the checkout. install.sh names one into which npm itself has installed the tarballs. */
const installed = process.env.LIBRARIES_UNDER_TEST;
const consumer = installed ?? mkdtempSync(join(tmpdir(), 'iterate-consumer-'));
let compilerSaid = '';

beforeAll(() => {
  if (!installed) installTarballs(consumer);
  cpSync(join(SOURCE, 'examples/libraries'), consumer, { recursive: true });
  for (const name of LIBRARIES) {
    const readme = readFileSync(join(SOURCE, `packages/${name}/README.md`), 'utf8');
    writeFileSync(join(consumer, `${name}.ts`), exampleIn(readme));
  }
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2023', types: ['node'] };
  writeFileSync(join(consumer, 'package.json'), '{"type": "module"}');
  writeFileSync(join(consumer, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  const tsc = join(REPOSITORY, 'node_modules/typescript/bin/tsc');
  compilerSaid = spawnSync(process.execPath, [tsc], { cwd: consumer, encoding: 'utf8' }).stdout;
  return () => installed ?? rmSync(consumer, { recursive: true });
}, 180_000);

async function run({ root, env }: TempProject, script: string, ...args: string[]) {
  const words = [join(consumer, `${script}.js`), ...args];
  return (await promisify(execFile)(process.execPath, words, { cwd: root, env })).stdout;
}

test('the examples, and those of the READMEs, compile against the packed types', () => {
  expect(compilerSaid).toBe('');
});

test('a script makes and lists workspaces', async () => {
  const project = plainProject({ 'claude-iterate/workspaces/broken/.metadata.json': '{' });
  await run(project, 'workspace-script', 'billing');
  expect(await run(project, 'workspace-script', 'billing', 'search')).toMatch(
    /^billing: in_progress, 0 iterations\nbroken: Metadata validation failed.*\nsearch: in_progress/,
  );
  expect(project.read('claude-iterate/workspaces/search/INSTRUCTIONS.md')).toContain('src/search');
});

test('a custom supervisor compacts in its own words, resumes and completes', async () => {
  const project = plainProject({ 'TASKS.md': '- [ ] Add the parser' });
  const child = spawn(process.execPath, [join(consumer, 'custom-supervisor.js'), 'TASKS.md'], {
    cwd: project.root,
    env: project.env,
  });
  onTestFinished(() => void child.kill());
  const typed = async () => String(await once(child.stdout, 'data'));

  child.stdin.write(outputOf('context-limit'));
  expect(await typed()).toBe('/compact Keep the names of the failing tests\n');
  child.stdin.write(outputOf('compacted'));
  expect(await typed()).toContain('Add the parser');
  project.write({ 'TASKS.md': '- [x] Add the parser' });
  child.stdin.write(outputOf('ready'));
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('a plan runs from code, with a custom agent and a listener', async () => {
  const phase = (id: number) =>
    `## Phase ${id}: Part ${id}\n**Depends on:** none\n**Check:** \`test -s phase-${id}.md\`\n`;
  const project = gitProject({ 'PLAN.md': phase(1) + phase(2) });
  expect(await run(project, 'plan-from-code')).toMatch(
    /2\/2  Phase \d: \d checks? passed\ncompleted: 2 phases done\n$/,
  );
  expect(project.git('ls-tree', '--name-only', 'claude-iterate/plan')).toBe(
    'PLAN.md\nphase-1.md\nphase-2.md',
  );
  expect(project.calls()).toEqual([]);
});

test.for([
  ['schema', '600000'],
  ['status', 'tasks.md 1'],
  ['workspace', 'hasInstructions: true'],
  ['backlog', '- [x] Add a login'],
  ['evidence', 'killed: true'],
  ['git', "path: 'hello.txt', added: 1"],
  ['sandbox', "path: 'hello.txt', added: 1"],
  ['agent', 'finished 0.25 It adds.'],
  ['plan-runner', 'completed 1 check and the review passed'],
] as const)("the example in %s's README prints %j", async ([name, printed], { skip }) => {
  skip(!LIBRARIES.includes(name), 'That release has no such package');
  const project = gitProject({
    'specs/a/tasks.md': '- [ ] Add',
    'package.json': '{"scripts": {"test": "true"}}',
  });
  project.script({
    work: name === 'agent' ? [{ say: 'It adds.' }] : [{ claim: { complete: true } }],
  });
  expect(await run(project, name)).toContain(printed);
});

test('the examples in the other READMEs redact, restore and notify', async () => {
  const project = plainProject({ 'build.log': 'With open-sesame', 'notes/a': 'Kept' });
  const server = await inbox();
  Object.assign(project.env, { DOOR_PASSWORD: 'open-sesame', NTFY_URL: server.url });
  for (const name of ['files', 'archive', 'notify']) await run(project, name);

  expect(project.read('shared.log')).toBe('With [redacted]');
  expect(
    project.read(`${readdirSync(project.root).find((it) => it.startsWith('restored-'))}/a`),
  ).toBe('Kept');
  expect(server.posts).toMatchObject([{ body: 'All checks pass.' }]);
});

test('a program starts a run in the background, and resumes it there, with no CLI', async () => {
  const project = gitProject();
  project.script({ work: [{ claim: { complete: false } }, { claim: { complete: true } }] });
  writeFileSync(
    join(consumer, 'detach.js'),
    `import { detachRun } from '@ci/plan-runner';
    import { openProject } from '@ci/workspace';
    const { env } = process;
    const request = { project: openProject({ cwd: process.cwd(), env }), env, ...JSON.parse(process.argv[2]) };
    console.log(await detachRun(request).then((event) => event.type, (error) => error.code));`,
  );
  const detach = (request: object) =>
    run(project, 'detach', JSON.stringify({ name: 'task', ...request }));
  const ended = (outcome: string) =>
    until(
      () =>
        !project.exists(`${WORKSPACE}/.run.lock`) &&
        project.read(`${WORKSPACE}/events.jsonl`).includes(`"outcome":"${outcome}"`),
    );

  expect(await detach({ kind: 'goal', prompt: ' ' })).toBe('NO_INSTRUCTIONS\n');
  expect(
    await detach({ kind: 'goal', prompt: 'Do it', options: { maxIterations: 1, verify: false } }),
  ).toBe('run.started\n');
  await ended('limit');
  expect(await detach({ options: { maxIterations: 2 } })).toBe('run.started\n');
  await ended('completed');
  expect(project.calls().map(({ role }) => role)).toEqual(['work', 'work']);
});
