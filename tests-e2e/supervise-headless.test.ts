import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { dirname } from 'node:path';
import { inbox, isAlive, plainProject, until } from '@ci/testkit';
import { expect, test } from 'vitest';
import { CLI, cli, cliJson } from './cli.js';
import { bash } from './real-client.js';
import { actionsIn, headless, supervised, TASKS } from './supervise.js';

const TOO_LONG = {
  status: 400,
  type: 'invalid_request_error',
  message: 'prompt is too long: 250000 tokens > 200000 maximum',
};
const ONE_TASK = '- [ ] 1. Write tests for the parser\n';
// Older clients ask before any sed that edits a file, whatever the rules allow.
const tick = bash(`perl -pi -e 's/\\[ \\]/[x]/' ${TASKS}`);
const childOf = (pid = 0) =>
  Number(execFileSync('pgrep', ['-P', String(pid)], { encoding: 'utf8' }));

test('the real client is nudged, compacted at a context stop, resumed, and brought to completion', async () => {
  const { project, heard } = await supervised((text) => {
    if (text.includes('Tasks are still open')) return TOO_LONG;
    return text.includes('was compacted') ? tick : { say: 'I will stop here.' };
  }, ONE_TASK);
  const ntfy = await inbox();
  project.write({ 'config.yaml': `notifyUrl: ${ntfy.url}/topic\nretry_attempts: 2` });
  const run = headless(project, '--prompt', 'Begin', '--config', 'config.yaml');
  const { code, stderr } = await run.ended;

  expect([code, stderr, actionsIn(run.events())]).toEqual([0, '', ['nudge', 'compact', 'resume']]);
  expect(run.events().at(-1)).toMatchObject({ type: 'run.finished', outcome: 'completed' });
  expect(heard.at(-1)).toMatch(/^Resume testing\. .*Write tests for the parser/);
  expect(ntfy.posts.map(({ headers }) => headers.title)).toEqual(
    ['nudge', 'compact', 'resume', 'completed'].map((it) => `project: ${it}`),
  );
});

test('with --check, a failure is typed back to the real client, and only a pass completes', async () => {
  const { project, heard } = await supervised(
    (text) => (text.includes('This check fails') ? bash(`perl -e 'open F, ">fixed"'`) : tick),
    ONE_TASK,
  );
  const run = headless(project, '--prompt', 'Begin', '--check', 'ls fixed');
  expect([(await run.ended).code, run.events().at(-1)]).toMatchObject([0, { verified: true }]);
  expect(heard.at(-1)).toMatch(/`ls fixed`.*No such file/);
});

test('when compaction keeps failing, a fresh conversation is briefed', async () => {
  const { project, conversations } = await supervised(
    (text) => (text.includes('fresh conversation') ? tick : TOO_LONG),
    ONE_TASK,
  );
  project.env.CLAUDE_ITERATE_RETRY_ATTEMPTS = '1';
  const run = headless(project, '--prompt', 'Begin');
  expect([(await run.ended).code, actionsIn(run.events()), conversations.length]).toEqual([
    0,
    ['compact', 'compact', 'clear', 'brief'],
    2,
  ]);
});

test('a dialog is alerted and gets no byte, not even from send', async () => {
  const { project, heard } = await supervised(() => bash('touch approved'), ONE_TASK);
  const run = headless(project, '--prompt', 'Begin');
  await run.sees('"alert"');
  const sent = await cli(project, 'supervise', 'send', '1');
  expect([sent.code, await cliJson(project, 'supervise', 'status')]).toMatchObject([
    1,
    [{ state: 'input-waiting', safeToType: false }],
  ]);
  const client = childOf(run.child.pid);
  expect((await cli(project, 'supervise', 'stop')).code).toBe(0);
  expect([
    (await run.ended).code,
    actionsIn(run.events()),
    heard,
    project.exists('approved'),
    isAlive(client),
  ]).toEqual([130, [], ['Begin'], false, false]);
});

test('an answer that looks like an error gets no byte, and with no list nothing is nudged', async () => {
  const { project, heard } = await supervised(() => ({
    say: 'API Error: 500 Internal server error',
  }));
  const run = headless(project, '--prompt', 'Begin');
  await run.sees('"state":"idle"');
  await cli(project, 'supervise', 'send', 'Look in C:\\');
  await until(() => heard.length === 2);
  expect([heard, run.stdout().includes('"state":"error"')]).toEqual([
    ['Begin', 'Look in C:\\'],
    false,
  ]);
});

test("the conversation outlives a hang, the client's crash and the supervisor's own", async () => {
  const { project, heard, conversations } = await supervised(
    () => (heard.length < 4 ? { hang: true } : tick),
    ONE_TASK,
  );
  project.env.CLAUDE_ITERATE_HANG_TIMEOUT = '6';
  const first = headless(project, '--prompt', 'Begin');
  await until(() => heard.length === 2);
  process.kill(childOf(first.child.pid), 'SIGKILL');
  await until(() => heard.length === 3);
  const client = childOf(first.child.pid);
  first.child.kill('SIGKILL');
  await first.ended;

  const { code } = await headless(project, '--prompt', 'Begin').ended;
  expect([code, actionsIn(first.events()), conversations.length, isAlive(client)]).toEqual([
    0,
    ['restart', 'restart'],
    1,
    false,
  ]);
  expect(heard.filter((it) => it === 'Begin')).toHaveLength(1);
});

test('a conversation that had no turn is begun afresh', async () => {
  const { project } = await supervised(() => tick, ONE_TASK);
  const first = headless(project);
  await first.sees('"state":"ready"');
  first.child.kill('SIGTERM');
  await first.ended;
  expect((await headless(project).ended).code).toBe(0);
});

test.for([
  [
    ['--config', 'bad.yaml'],
    {},
    'bad.yaml: supervise.idle_timeout: expected a number from 10 to 300',
  ],
  [['--config', 'torn.yaml'], {}, 'torn.yaml is not valid YAML'],
  [[], { CLAUDE_ITERATE_RETRY_ATTEMPTS: '11' }, 'CLAUDE_ITERATE_RETRY_ATTEMPTS'],
  [['--tasks', 'bad.yaml'], {}, 'No task is recognised'],
  [['staus'], {}, "Unknown command 'staus'"],
  [['--', '-p'], {}, 'not interactive'],
  [['attach', '--log', 'none', '--port', '1'], {}, 'There is no log'],
  [['status'], {}, 'No supervisor is running'],
] as const)('supervise %j is refused', async ([args, env, message]) => {
  const project = plainProject({ 'bad.yaml': 'idle_timeout: 9', 'torn.yaml': 'a: [' });
  Object.assign(project.env, env);
  expect([await cli(project, 'supervise', ...args), project.calls()]).toMatchObject([
    { code: 1, stderr: expect.stringContaining(message) },
    [],
  ]);
});

test('a variable beats --config, which beats the project, and log_console quiets the log', async () => {
  const recording = `${import.meta.dirname}/../packages/recovery/test/recordings/ready.cast`;
  const project = plainProject({
    '.claude-iterate.json': '{"supervise": {"idle_timeout": 10}}',
    'slow.json': '{"idle_timeout": 60}',
    'quiet.yaml': 'log_console: false',
  });
  project.write({
    'long.cast': project.read(recording).replace(/"duration":[\d.]+/, '"duration":25'),
  });
  const stateWith = async (...args: string[]) =>
    (await cliJson(project, 'supervise', 'replay', 'long.cast', ...args))[0];
  expect([await stateWith(), await stateWith('--config', 'slow.json')]).toMatchObject([
    { state: 'idle' },
    { state: 'ready' },
  ]);
  project.env.CLAUDE_ITERATE_IDLE_TIMEOUT = '15';
  expect(await stateWith('--config', 'slow.json')).toMatchObject({ state: 'idle' });

  project.write({ '.claude-iterate.json': '{"claude": {"command": "true"}}' });
  const linesWith = async (...args: string[]) =>
    (await cli(project, 'supervise', ...args)).stdout.includes('Supervising');
  expect([await linesWith(), await linesWith('--config', 'quiet.yaml')]).toEqual([true, false]);
});

test('where node-pty cannot load, only hosting is refused', () => {
  const project = plainProject();
  cpSync(dirname(CLI), project.path('../dist'), {
    recursive: true,
    filter: (path) => !path.endsWith('prebuilds'),
  });
  const run = (...args: string[]) =>
    execFileSync(process.execPath, [project.path('../dist/claude-iterate.cjs'), ...args], {
      cwd: project.root,
      env: project.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  project.write({ log: 'text' });
  expect(() => run('supervise')).toThrow('node-pty cannot load');
  expect([run('supervise', 'replay', 'log'), run('doctor')]).toEqual([
    expect.stringContaining('not safe'),
    expect.stringContaining('Ready'),
  ]);
});
