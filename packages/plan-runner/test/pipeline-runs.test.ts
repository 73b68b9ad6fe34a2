import { mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { type TempProject, usageLimit } from '@ci/testkit';
import { expect, test } from 'vitest';
import { cleanPipelineRuns, listPipelineRuns, previewPipeline } from '../src/pipeline/index.js';
import { open, prompts } from './goal.js';
import {
  command,
  contract,
  gives,
  mounts,
  pipelineProject,
  prompt,
  run,
  takes,
} from './pipeline.js';

const writes = (text: string) => ({ write: { 'output/r.json': text } });
const SCHEMA = { type: 'object', required: ['files'], properties: { files: { type: 'array' } } };
const withSchema = (more = {}) =>
  prompt('a', {
    ...gives('output/r.json'),
    ...contract({ type: 'json_schema', schema: SCHEMA, ...more }),
  });

/** Its second step fails until the file `ok` is in the home folder. */
const twoSteps = () =>
  pipelineProject([
    command('a', 'echo {{ input }} > output/r', gives('output/r')),
    command('b', 'test -f "$HOME/ok" && cp artifacts/a output/r', {
      ...takes('a'),
      ...gives('output/r'),
    }),
  ]);
const place = (project: TempProject) => ({ project: open(project), env: project.env });

test("a missing artifact and a schema's failures go into the retry's prompt", async () => {
  const project = pipelineProject(
    [withSchema({ max_retries: 3 })],
    {},
    {
      work: [
        { claim: { complete: true } },
        writes('{'),
        writes('{"files": 1}'),
        writes('{"files": []}'),
      ],
    },
  );
  expect(await run(project, { input: 'the $& thing' })).toMatchObject({
    outcome: 'completed',
    verified: true,
  });
  const [first, second, third, fourth] = prompts(project);
  expect(first).toMatch(/^Do a: the \$& thing\n[^]*"required"/);
  expect(second).toContain('the artifact result (output/r.json) was not written');
  expect(third).toContain('cannot be read as JSON');
  expect(fourth).toContain('/files must be array');
});

test.for([
  [{}, {}, 'failed', 3],
  [{ max_retries: 0 }, {}, 'failed', 1],
  [{ max_retries: 0 }, { maxAttempts: 2 }, 'failed', 2],
  [{ on_failure: 'halt' }, {}, 'failed', 1],
  [{ must_pass: false }, {}, 'completed', 1],
] as const)(
  'a contract with %j and the options %j ends %s after %i',
  async ([policy, options, outcome, calls]) => {
    const project = pipelineProject([withSchema(policy)], {}, { work: [writes('{}')] });
    expect(await run(project, options)).toMatchObject({ outcome, verified: false });
    expect(project.calls()).toHaveLength(calls);
  },
);

test("a step's own timeout ends it, and a usage limit costs no attempt and leaves no folder", async () => {
  const slow = pipelineProject([command('a', 'sleep 60', { timeout_minutes: 0.002 })]);
  expect((await run(slow, { maxAttempts: 1 })).reason).toContain('timed out');
  const limited = pipelineProject([prompt('a')], {}, { work: [usageLimit(0), {}] });
  const { outcome, folder } = await run(limited, { maxAttempts: 1 });
  expect([outcome, readdirSync(folder).filter((it) => it.startsWith('a'))]).toEqual([
    'completed',
    ['a'],
  ]);
});

test("a persona's prompt, model, rules and hooks reach the agent, beside the user's own settings", async () => {
  const manifest = `
adapters:
  claude: { binary: claude, mode: headless, default_permissions: { allowed_tools: [Read], deny: [WebFetch] } }
personas:
  scout:
    adapter: claude
    system_prompt_file: scout.md
    model: haiku
    permissions: { allowed_tools: ["Bash(ls:*)"], deny: ["Bash(rm:*)"] }
    hooks: { PreToolUse: [{ matcher: Bash, command: sh hooks/guard.sh now }] }`;
  const config = { claude: { args: ['--settings', '{"permissions": {"deny": ["Task"]}}'] } };
  const files = {
    'muzzle.yaml': manifest,
    'scout.md': 'You scout.',
    'hooks/guard.sh': '',
    '.claude-iterate.json': JSON.stringify(config),
  };
  const project = pipelineProject(
    [
      prompt('a', { persona: 'scout' }),
      prompt('b', { persona: 'scout', model: 'opus', dependencies: ['a'] }),
    ],
    files,
  );
  const { folder } = await run(project);
  const valuesOf = (flag: string) =>
    project.calls().map(({ args }) => args[args.lastIndexOf(flag) + 1]);
  expect([valuesOf('--model'), project.read(`${folder}/a/CLAUDE.md`)]).toEqual([
    ['haiku', 'opus'],
    'You scout.',
  ]);
  expect(JSON.parse(valuesOf('--settings')[0] ?? '')).toEqual({
    permissions: { allow: ['Read', 'Bash(ls:*)'], deny: ['Task', 'WebFetch', 'Bash(rm:*)'] },
    hooks: {
      PreToolUse: [
        {
          matcher: 'Bash',
          hooks: [{ type: 'command', command: `sh ${project.root}/hooks/guard.sh now` }],
        },
      ],
    },
  });
});

test('with verify, a reviewer sees the diff before anything is written back', async () => {
  const project = pipelineProject(
    [prompt('a', mounts(['lib', '/work', 'readwrite']))],
    { 'lib/f': 'old\n' },
    { work: [{ write: { 'work/f': 'new\n' } }], review: [{ verdict: 'fail' }] },
  );
  expect([(await run(project, { verify: true })).outcome, project.read('lib/f')]).toEqual([
    'failed',
    'old\n',
  ]);
  expect(prompts(project, 'review')[0]).toContain('+++ b/work/f\n@@ -1,1 +1,1 @@\n-old\n+new');
});

test('independent steps run together, up to max_concurrent_workers', async () => {
  const project = pipelineProject(
    ['a', 'b', 'c'].map((id) => command(id, 'true')),
    { 'muzzle.yaml': 'runtime: { max_concurrent_workers: 2 }' },
  );
  let [running, most] = [0, 0];
  const stopAt = ({ type }: { type: string }) => {
    running += Number(type === 'folder.prepared') - Number(type === 'step.finished');
    most = Math.max(most, running);
  };
  expect([(await run(project, { stopAt })).outcome, most]).toEqual(['completed', 2]);
});

test('an unfinished run with the same input is carried on, though its folder is gone; a finished one is not', async () => {
  const project = twoSteps();
  const first = await run(project, { input: 'one', maxAttempts: 1 });
  const other = await run(project, { input: 'two', maxAttempts: 1 });
  rmSync(project.path('../runs'), { recursive: true });
  project.write({ '../home/ok': '' });

  expect(await run(project, { input: 'one' })).toMatchObject({
    outcome: 'completed',
    id: first.id,
    attempted: 'b',
  });
  expect(project.read(`${first.folder}/b/output/r`)).toBe('one\n');
  expect(await run(project, { pipelineId: other.id })).toMatchObject({
    outcome: 'completed',
    attempted: 'b',
  });
  expect(await run(project, { pipelineId: first.id })).toMatchObject({
    outcome: 'completed',
    attempted: '',
  });
  await expect(run(project, { pipelineId: first.id, input: 'two' })).rejects.toThrow(
    'different input',
  );
  expect((await run(project, { input: 'one' })).attempted).toBe('a b');
});

test('from-step runs a step and its dependents again, with the input that the run had', async () => {
  const project = pipelineProject([
    command('a', 'true'),
    command('b', 'echo {{ input }} > output/r', { dependencies: ['a'] }),
    command('c', 'true', { dependencies: ['b'] }),
    command('d', 'true'),
  ]);
  const { id, folder } = await run(project, { input: 'kept' });
  expect(await run(project, { fromStep: 'b' })).toMatchObject({ id, attempted: 'b c' });
  expect(project.read(`${folder}/b/output/r`)).toBe('kept\n');
});

test("an interrupt during the contract does not cost the agent's work", async () => {
  const step = prompt('a', {
    ...mounts(['lib', '/work', 'readwrite']),
    ...contract({ type: 'test_suite', command: 'true' }),
  });
  const project = pipelineProject(
    [step],
    { 'lib/f': 'old' },
    { work: [{ write: { 'work/f': 'new' } }] },
  );
  expect((await run(project, { stopAt: ({ type }) => type === 'check.started' })).outcome).toBe(
    'interrupted',
  );
  expect(await run(project)).toMatchObject({ outcome: 'completed', attempted: '' });
  expect(project.read('lib/f')).toBe('new');
});

test("a step that loosens a later one's contract gains nothing by it", async () => {
  const project = pipelineProject([
    command(
      'a',
      'sed s/exit\\ 1/exit\\ 0/ work/flow.yaml > x && mv x work/flow.yaml',
      mounts(['./', '/work', 'readwrite']),
    ),
    command('b', 'true', {
      dependencies: ['a'],
      ...contract({ type: 'test_suite', command: 'exit 1' }),
    }),
  ]);
  expect((await run(project, { maxAttempts: 1 })).outcome).toBe('failed');
  await expect(run(project, { input: 'another run' })).rejects.toThrow(
    /contract of 'b' was changed from .*exit 1.* to .*exit 0/,
  );
});

test('the root is the option, the variable, the manifest or the default, in that order', async () => {
  const project = pipelineProject([command('a', 'true')], {
    'muzzle.yaml': 'runtime: { workspace_root: manifest }',
  });
  const rootWith = async (root?: string) =>
    (await previewPipeline({ ...place(project), file: 'flow.yaml', root })).root;
  expect([await rootWith('flag'), await rootWith()]).toEqual([
    project.path('flag'),
    project.path('../runs'),
  ]);
  delete project.env.MUZZLE_WORKSPACE_ROOT;
  expect(await rootWith()).toBe(project.path('manifest'));
  rmSync(project.path('muzzle.yaml'));
  expect(await rootWith()).toMatch(/\/tmp\/muzzle(-\d+)?$/);
  expect(readdirSync(project.root)).toEqual(['flow.yaml']);
});

test('clean removes the chosen runs and nothing else, through no link', async () => {
  const project = pipelineProject([
    command(
      'a',
      'ln -s "$CLAUDE_ITERATE_PROJECT" link; mkdir shut; seq 20000 > shut/f; chmod 500 shut',
    ),
  ]);
  for (const pipelineId of ['old', 'new', 'third']) await run(project, { pipelineId });
  utimesSync(project.path('../runs/old'), 1e9, 1e9);
  mkdirSync(project.path('../runs/mine'));
  symlinkSync('new', project.path('../runs/alias'));
  await expect(run(project, { pipelineId: 'mine' })).rejects.toMatchObject({
    code: 'FOLDER_TAKEN',
  });
  const clean = async (choice: object) =>
    (await cleanPipelineRuns({ ...place(project), ...choice })).removed.map((it) => it.pipelineId);

  expect(await listPipelineRuns(place(project))).toMatchObject([
    { status: 'completed' },
    {},
    { pipelineId: 'old' },
  ]);
  expect(
    (await cleanPipelineRuns({ ...place(project), all: true, dryRun: true })).freedBytes,
  ).toBeGreaterThan(300_000);
  expect(await clean({ olderThanMs: 86_400_000 })).toEqual(['old']);
  expect(await clean({ pipelineId: 'new' })).toEqual(['new']);
  await expect(clean({ pipelineId: '../project' })).rejects.toMatchObject({
    code: 'RUN_NOT_FOUND',
  });
  expect(await clean({ all: true })).toEqual(['third']);
  expect([readdirSync(project.path('../runs')), project.exists('flow.yaml')]).toEqual([
    ['alias', 'mine'],
    true,
  ]);
});
