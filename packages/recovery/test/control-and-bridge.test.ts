import { once } from 'node:events';
import {
  appendFileSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { outputOf, tempFolder, until } from '@ci/testkit';
import { expect, onTestFinished, test } from 'vitest';
import {
  control,
  listSupervisors,
  type SuperviseOptions,
  type SupervisorEvent,
  supervise,
} from '../src/index.js';
import { readArguments } from '../src/pty/arguments.js';
import { bridgeTerminal } from '../src/tcp/index.js';

/** A supervisor attached to a stand-in for the expect bridge. */
async function attached(first: string, options: Partial<SuperviseOptions> = {}) {
  const base = tempFolder();
  const [log, folder] = [join(base, 'terminal.log'), join(base, 'supervisors/one')];
  const received: string[] = [];
  const bridge = createServer((socket) => void text(socket).then((line) => received.push(line)));
  await once(bridge.listen(0, '127.0.0.1'), 'listening');
  writeFileSync(log, outputOf(first));
  const events: SupervisorEvent[] = [];
  const stop = new AbortController();
  const terminal = () => bridgeTerminal({ log, port: (bridge.address() as AddressInfo).port });
  const finished = supervise({
    terminal: terminal(),
    folder,
    signal: stop.signal,
    onEvent: (it) => events.push(it),
    ...options,
  });
  onTestFinished(async () => {
    stop.abort();
    await finished;
    bridge.close();
  });
  const cause = () => events.flatMap((it) => (it.type === 'state.changed' ? it.cause : [])).at(-1);
  await until(cause);
  const { port } = JSON.parse(readFileSync(join(folder, 'control.json'), 'utf8'));
  return {
    base,
    log,
    folder,
    port,
    received,
    events,
    finished,
    terminal,
    reaches: (it: string) => until(() => cause() === it),
  };
}

test('a bridge is sent short lines, and its log is followed through rotation and truncation', async () => {
  const { log, received, reaches } = await attached('context-limit');
  await until(() => received.length === 1);
  renameSync(log, `${log}.1`);
  writeFileSync(log, '');
  appendFileSync(`${log}.1`, outputOf('working'));
  await reaches('turn');
  appendFileSync(log, outputOf('permission'));
  await reaches('dialog');
  writeFileSync(log, outputOf('compacted').padStart(statSync(log).size + 1));
  await until(() => received.length === 2);
  expect(received).toEqual(['send /compact\n', 'send Continue implementation\n']);
});

test('the port answers status, send and stop, and one supervisor has a folder at a time', async () => {
  const { base, folder, received, finished, terminal } = await attached('ready');
  expect(await control(folder, { command: 'status' })).toMatchObject({
    state: 'ready',
    safeToType: true,
    tasks: null,
  });
  await expect(supervise({ terminal: terminal(), folder })).rejects.toMatchObject({
    code: 'SUPERVISOR_BUSY',
  });
  await control(folder, { command: 'send', text: 'One\nenter' });
  expect(await until(() => received[0])).toBe('send One enter\n');
  await control(folder, { command: 'stop' });
  expect([(await finished).outcome, listSupervisors(join(base, 'supervisors'))]).toMatchObject([
    'interrupted',
    [{ name: 'one', isLive: false }],
  ]);
  await expect(control(folder, { command: 'status' })).rejects.toMatchObject({
    code: 'NOT_RUNNING',
  });
});

test.for([
  ['permission', '1', 'NOT_SAFE_TO_TYPE'],
  ['draft', 'Go', 'NOT_SAFE_TO_TYPE'],
  ['ready', ' \x1b[0m!ls', 'INVALID_TEXT'],
  ['ready', '\r', 'INVALID_TEXT'],
  ['ready', 'a'.repeat(60), 'INVALID_TEXT'],
])('at %s, sending %j is refused', async ([name = '', words = '', code]) => {
  const { folder, received } = await attached(name);
  await expect(control(folder, { command: 'send', text: words })).rejects.toMatchObject({ code });
  expect(received).toEqual([]);
});

test('without the token nothing is done, and neither long lines nor idle connections lock the user out', async () => {
  const { folder, port } = await attached('ready');
  const open = () => connect(port, '127.0.0.1').on('error', () => undefined);
  const say = (line: string) => text(open().end(line)).catch(() => '');
  expect(await say('{"command":"stop","token":"guess"}\n')).toContain('UNAUTHORIZED');
  expect(await say('a'.repeat(100_000))).toBe('');
  const idle = Array.from({ length: 30 }, () => open().resume());
  await until(() => idle.filter((it) => it.destroyed).length >= 14);
  expect((await control(folder, { command: 'status' })).state).toBe('ready');
});

test('the log rotates, is private, and holds no secret or address', async () => {
  const { folder, log, reaches } = await attached('ready', {
    env: { MY_TOKEN: 'hunter2hunter2' },
    settings: { log_max_bytes: 1024 },
  });
  await control(folder, { command: 'send', text: 'Mail hunter2hunter2 to me@example.com' });
  for (const [name = '', cause = ''] of [
    ['permission', 'dialog'],
    ['working', 'turn'],
    ['trust', 'dialog'],
  ]) {
    appendFileSync(log, outputOf(name));
    await reaches(cause);
  }
  const files = readdirSync(folder)
    .filter((it) => it !== '.lock')
    .map((it) => join(folder, it));
  expect(files.map((it) => statSync(it).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
  expect(files.map((it) => readFileSync(it, 'utf8')).join('')).toContain(
    'Mail [redacted] to [redacted]',
  );
});

test.for([
  ['--model opus Go', { flags: ['--model', 'opus'], conversationFlags: [], prompt: 'Go' }],
  [
    '-c Go --add-dir a b',
    { flags: ['--add-dir', 'a', 'b'], conversationFlags: ['-c'], prompt: 'Go' },
  ],
  [
    '--resume abc --verbose -- -x y',
    { flags: ['--verbose'], conversationFlags: ['--resume', 'abc'], prompt: '-x y' },
  ],
] as const)(
  "the client's arguments %s are taken apart, so that a restart repeats only its flags",
  ([args, read]) => {
    expect(readArguments(args.split(' '))).toEqual(read);
  },
);
