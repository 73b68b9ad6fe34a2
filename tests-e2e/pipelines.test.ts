import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { type FileTree, gitProject, hasBubblewrap, until } from '@ci/testkit';
import { expect, test } from 'vitest';
import { CLI, cli, cliJson, start } from './cli.js';
import { bash, realClientIn, write } from './real-client.js';

const canConfine = hasBubblewrap();

const FLOW = `steps:
  - id: first
    exec: { type: command, source: "echo {{ input }} > output/r" }
    output_artifacts: [{ name: note, path: output/r }]
  - id: second
    dependencies: [first]
    workspace: { mount: [{ source: ./, target: /src, mode: readwrite }] }
    memory: { inject_artifacts: [{ step: first, artifact: note }] }
    exec: { source: Copy the note }
`;
const RUN = ['pipeline', 'run', 'flow.yaml', '--input', 'hello; there'];
const copies = { sh: 'cp artifacts/note src/note' };

function projectWith(files: FileTree = { 'flow.yaml': FLOW }) {
  const project = gitProject(files);
  project.env.MUZZLE_WORKSPACE_ROOT = project.path('../runs');
  return project;
}

test('the example surveys, implements and audits', async () => {
  const project = projectWith({
    'package.json': '{"scripts": {"test": "grep -q limit list.js"}}',
    'list.js': '',
  });
  cpSync(join(import.meta.dirname, '../examples/pipelines'), project.path('pipelines'), {
    recursive: true,
  });
  const survey = { approach: 'Slice the list', files: [{ path: 'list.js', why: 'It lists' }] };
  project.script({
    phases: {
      survey: [{ write: { 'output/survey.json': JSON.stringify(survey) } }],
      implement: [
        { write: { 'output/changes.md': 'Nothing' } },
        { write: { 'output/changes.md': 'list.js', 'src/list.js': 'limit' } },
      ],
      audit: [
        { sh: '(echo Verdict: pass; cat CLAUDE.md src/list.js artifacts/*) > output/audit.md' },
      ],
    },
  });
  const { code, stdout } = await cli(
    project,
    'pipeline',
    'run',
    'pipelines/feature.yaml',
    '--input',
    'Add a limit',
  );
  expect([code, project.read('list.js')]).toEqual([0, 'limit']);
  expect(stdout).not.toMatch(/not supported|unverified/);
  expect(project.read(/\/\S+\/audit\.md$/m.exec(stdout)?.[0] ?? '')).toMatch(
    /# Auditor[^]*limit.*Slice the list/,
  );
});

test('a dry run draws the graph, and writes nothing', async () => {
  const project = projectWith();
  expect((await cli(project, ...RUN, '--dry-run')).stdout).toContain(
    '  ○  first\n  ●  second  (after first)\n       readwrite: . at /src\n',
  );
  expect(await cliJson(project, ...RUN, '--dry-run')).toMatchObject([
    { steps: [{ id: 'first' }, { dependsOn: ['first'] }], warnings: expect.any(Array) as unknown },
  ]);
  expect([project.exists('../runs'), project.exists('claude-iterate')]).toEqual([false, false]);
});

test.for(['SIGINT', 'SIGKILL'] as const)(
  'clean skips a live run, and after %s resume carries it on',
  async (signal) => {
    const project = projectWith();
    project.script({ work: [{ ...copies, hang: true, result: null }, copies] });
    const { child, ended } = start(project, [...RUN, '--pipeline-id', 'one']);
    await until(() => project.exists('../runs/one/second/src/note'));
    expect((await cli(project, 'pipeline', 'clean', '--all', '--force')).stderr).toContain(
      'Skipped one: it is running',
    );
    child.kill(signal);
    await ended;
    expect(project.exists('note')).toBe(false);

    expect((await cli(project, 'resume', 'flow')).code).toBe(0);
    expect(project.read('note')).toBe('hello; there\n');
    expect(readdirSync(project.path('../runs/one')).filter((it) => !it.startsWith('.'))).toEqual([
      'first',
      'second',
      'second~attempt-1',
    ]);
    expect((await cli(project, 'pipeline', 'list')).stdout).toMatch(
      /one +flow +completed +[\d.]+ KiB/,
    );
    expect((await cli(project, 'pipeline', 'clean', '--all')).code).toBe(1);
    expect((await cli(project, 'pipeline', 'clean', '--all', '-f')).stdout).toMatch(
      /Removed 1 run and freed [\d.]+ KiB/,
    );
  },
);

test.skipIf(!canConfine)('clean does not remove through a mount', async () => {
  const project = projectWith({ 'flow.yaml': FLOW, 'keep/file': 'mine' });
  await cli(project, ...RUN, '--pipeline-id', 'one');
  const mounted = [
    '--bind',
    '/',
    '/',
    '--dev',
    '/dev',
    '--bind',
    project.path('keep'),
    project.path('../runs/one/first/output'),
  ];
  const { stderr } = spawnSync(
    'bwrap',
    [...mounted, process.execPath, CLI, 'pipeline', 'clean', '--all', '-f'],
    { cwd: project.root, env: project.env, encoding: 'utf8' },
  );
  expect([stderr, project.read('keep/file')]).toEqual([
    expect.stringContaining('something is mounted at'),
    'mine',
  ]);
});

test.for(['copy', 'bubblewrap'])(
  'the real client obeys a persona, with isolation by %s',
  async (isolation, { skip }) => {
    skip(isolation === 'bubblewrap' && !canConfine);
    const project = projectWith({
      'scout.md': 'You are the scout of the north.',
      'note-call.sh': 'echo called >> "$HOME/hooked"',
      'flow.yaml': `personas:
  scout:
    system_prompt_file: scout.md
    model: claude-haiku-4-5
    permissions: { allowed_tools: [Bash], deny: ["Bash(touch:*)"] }
    hooks: { PostToolUse: [{ matcher: Write, command: sh note-call.sh }] }
steps:
  - id: look
    persona: scout
    workspace: { mount: [{ source: ./, target: /src }] }
    exec: { source: Look around }
    output_artifacts: [{ name: found, path: output/found }]`,
    });
    const { conversations } = await realClientIn(project, () => [
      bash('touch output/forbidden'),
      bash("node -p \"fs.readFileSync('src/scout.md', 'utf8')\""),
      write('output/found', 'It is cold'),
    ]);
    const { code, stdout } = await cli(
      project,
      'pipeline',
      'run',
      'flow.yaml',
      '--pipeline-id',
      'one',
      '--isolation',
      isolation,
    );
    expect([code, readdirSync(project.path('../runs/one/look/output'))]).toEqual([0, ['found']]);
    expect(stdout).toContain('Denied: Bash touch output/forbidden');
    expect(conversations).toMatchObject([
      {
        model: 'claude-haiku-4-5',
        results: [
          { isError: true },
          { text: expect.stringMatching(/^You are the scout of the north/) },
          { isError: false },
        ],
      },
    ]);
    expect(conversations[0]?.prompt).toContain('scout of the north');
    expect(project.read('../home/hooked')).toBe('called\n');
  },
);

test.skipIf(!canConfine)(
  'under bubblewrap, an interrupted client still says what it cost',
  async () => {
    const project = projectWith({ 'flow.yaml': 'steps: [{ id: a, exec: { source: Wait } }]' });
    await realClientIn(project, () => [bash('touch output/began; sleep 60 && true')]);
    const { child, ended } = start(project, [
      'pipeline',
      'run',
      'flow.yaml',
      '--pipeline-id',
      'one',
      '--allow',
      'Bash',
    ]);
    await until(() => project.exists('../runs/one/a/output/began'));
    child.kill('SIGINT');
    const { code, stdout } = await ended;
    expect([code, stdout.includes('unknown')]).toEqual([130, false]);
  },
);

test("the example's audit halts the run when it fails", async () => {
  const project = projectWith({ 'package.json': '{"scripts": {"test": "true"}}' });
  cpSync(join(import.meta.dirname, '../examples/pipelines'), project.path('pipelines'), {
    recursive: true,
  });
  const survey = '{"approach": "None", "files": [{"path": "a", "why": "b"}]}';
  const audit = '**Verdict: fail**, as the tests do not pass';
  project.script({
    work: [
      {
        write: {
          'output/survey.json': survey,
          'output/changes.md': 'None',
          'output/audit.md': audit,
        },
      },
    ],
  });
  expect((await cli(project, 'pipeline', 'run', 'pipelines/feature.yaml')).code).toBe(2);
  expect(project.calls().map(({ step }) => step)).toEqual(['survey', 'implement', 'audit']);
});
