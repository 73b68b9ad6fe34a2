import { expect, test } from 'vitest';
import { decide } from '../src/index.js';
import { DONE, OPEN, stage } from './stage.js';

const compacts = (text: string) => (text === '/compact' ? 'compacted' : 'ready');

test('a context stop is compacted, and once that is confirmed the next task is named', async () => {
  const run = await stage('context-limit', { tasks: OPEN, answer: compacts });
  await run.pass(10);
  expect(run.typed).toEqual([
    '/compact',
    expect.stringMatching(/^Continue implementation\. .*tasks\.md is: "2\. Add the parser"/),
  ]);
  expect(run.messages('action.confirmed')[0]).toBe('The compact is confirmed');
});

test.for([
  [{ tasks: '- [-] Write unit tests for the parser' }, 'Resume testing'],
  [{ tasks: '- [-] Audit the tests' }, 'Continue analysis from the last checkpoint'],
  [{ tasks: '- [-] Implement the parser, with tests' }, 'Continue implementation'],
] as const)('with %j the prompt is "%s"', async ([setup, opening]) => {
  const run = await stage('context-limit', { ...setup, answer: compacts });
  await run.pass(10);
  expect(run.typed[1]?.split('.')[0]).toBe(opening);
});

test.for([
  ['❯ Review the logs', 'Continue analysis'],
  ['❯ Go on\r\n● Bash(npm test)', 'Resume testing'],
])('with no task list, %j on the screen leads to "%s"', async ([said, opening = '']) => {
  const run = await stage('working', { answer: () => 'working' });
  const rule = '─'.repeat(90);
  run.emit({ type: 'restart' });
  run.emit({
    type: 'output',
    data: `${said}\r\n∷ API Error: 529 Overloaded\r\n\r\n${rule}\r\n❯ \r\n${rule}`,
  });
  await run.pass(5);
  expect(run.typed).toEqual([expect.stringContaining(opening)]);
});

test('a compaction that keeps failing is retried with backoff, and then a fresh conversation is briefed', async () => {
  const run = await stage('context-limit', {
    tasks: OPEN,
    answer: (text) => (text === '/compact' ? 'compact-failed' : 'ready'),
  });
  await run.pass(45);
  expect(run.typed).toEqual([
    ...Array(4).fill('/compact'),
    '/clear',
    expect.stringMatching(/fresh conversation.*Add the parser/),
  ]);
  expect(
    run.typedAt.slice(1, 5).map((at, index) => Math.floor((at - (run.typedAt[index] ?? 0)) / 1000)),
  ).toEqual([2, 4, 8, 16]);
});

test('a context that nothing frees fails in the end', async () => {
  const run = await stage('context-limit', {
    tasks: OPEN,
    settings: { retry_attempts: 1, retry_delay: 0 },
  });
  await run.pass(20);
  expect([run.typed, run.ending?.outcome]).toEqual([
    ['/compact', '/compact', '/clear', '/compact', '/compact'],
    'failed',
  ]);
});

test("a person's own failed compaction never costs them the conversation", async () => {
  const run = await stage('compact-failed', { tasks: OPEN, terminal: { isAttended: true } });
  await run.pass(120);
  expect([new Set(run.typed), run.messages('alert').length]).toEqual([new Set(['/compact']), 1]);
});

test('a low context is compacted, and with no open task nothing follows', async () => {
  const run = await stage('context-low', { answer: compacts });
  await run.pass(100);
  expect(run.typed).toEqual(['/compact']);
});

test.for(['permission', 'trust', 'model-menu', 'plan-approval', 'limit-menu'])(
  '%s is alerted once, and waited on',
  async (name) => {
    const run = await stage(name, { tasks: OPEN, settings: { input_timeout: 20 } });
    await run.pass(19);
    const early = run.messages('alert');
    await run.pass(700);
    expect([early, run.messages('alert').length, run.typed, run.restarts, run.ending]).toEqual([
      [],
      1,
      [],
      [],
      undefined,
    ]);
  },
);

test.for([
  'draft',
  'draft-of-spaces',
  'shell-mode',
  'transcript',
  'working',
  'tool-running',
  'retrying',
  'background',
  'limit-wait',
])('nothing is typed into %s, whatever a policy says', async (name) => {
  const eager = { kind: 'type', purpose: 'nudge', text: 'Go', because: 'idle' } as const;
  const run = await stage(name, {
    tasks: OPEN,
    policy: name === 'background' ? decide : () => eager,
  });
  await run.pass(100);
  expect(run.typed).toEqual([]);
});

test('a dialog that opens between the decision and the write stops the write', async () => {
  const run = await stage('context-limit', {
    terminal: { flush: async () => run.show('permission') },
  });
  await run.pass(60);
  expect(run.typed).toEqual([]);
});

test.for([
  ['the draft', 'draft', ['paste', 'enter']],
  ['a dialog', 'permission', ['paste']],
] as const)(
  'after a paste, Enter waits for another look, which shows %s',
  async ([, screen, keys]) => {
    const pressed: string[] = [];
    const keyboard = {
      paste() {
        pressed.push('paste');
        it.show(screen);
      },
      pressEnter: () => void pressed.push('enter'),
    };
    const it = await stage('ready', { tasks: OPEN, terminal: { keyboard } });
    await it.pass(40);
    expect([pressed, it.typed]).toEqual([keys, []]);
  },
);

test.for([
  ['cloud_credential_error', 'API Error: Could not load AWS credentials', 'error', 'aws sso login'],
  ['account_on_hold', 'Your account is on hold', 'error', 'claude.ai'],
  ['model_not_found', 'API Error: no such model', 'error', '--model'],
  ['rate_limit', "You're out of usage credits", 'limit', 'Add usage credits'],
])('%s, saying %j, ends supervision at once', async ([error, message, outcome, hint = '']) => {
  const it = await stage('ready', { tasks: OPEN });
  it.emit({
    type: 'hook',
    payload: { hook_event_name: 'StopFailure', error, last_assistant_message: message },
  });
  await it.pass(5);
  expect([it.typed, it.ending]).toMatchObject([
    [],
    { outcome, hint: expect.stringContaining(hint) },
  ]);
});

test('a key pauses recovery, and one during a compaction cancels what would follow', async () => {
  const run = await stage('context-limit', { answer: () => 'working' });
  run.emit({ type: 'keys', data: '\x1b[A' });
  await run.pass(29);
  const early = [...run.typed];
  await run.pass(5);
  run.emit({ type: 'keys', data: '\x1b[A' });
  run.show('compacted');
  await run.pass(100);
  expect([early, run.typed, run.messages('action.cancelled').length]).toEqual([
    [],
    ['/compact'],
    1,
  ]);
});

test('an outage is waited out up to max_wait, with one alert', async () => {
  const run = await stage('outage', { settings: { max_wait: 200 } });
  await run.pass(300);
  expect([run.typed.length, run.messages('alert').length, run.ending?.outcome]).toEqual([
    6,
    1,
    'limit',
  ]);
});

test.for([
  ['bad-request', 3, 'failed'],
  ['sign-in', 0, 'error'],
  ['billing', 0, 'error'],
] as const)(
  '%s gets %i retries, and ends as %s, though every task is ticked',
  async ([name, tries, outcome]) => {
    const run = await stage(name, { tasks: DONE });
    await run.pass(30);
    expect([run.typed.length, run.ending?.outcome]).toEqual([tries, outcome]);
  },
);

test("a hook's word beats the screen's", async () => {
  const run = await stage('ready');
  run.emit({
    type: 'hook',
    payload: { hook_event_name: 'StopFailure', agent_id: 'a', error: 'billing_error' },
  });
  await run.pass(5);
  const early = run.ending;
  run.emit({
    type: 'hook',
    payload: {
      hook_event_name: 'StopFailure',
      error: 'billing_error',
      last_assistant_message: 'New words',
    },
  });
  await run.pass(5);
  expect([early, run.ending]).toMatchObject([undefined, { outcome: 'error', reason: 'New words' }]);
});

const limited = (message: string) =>
  ({
    type: 'hook',
    payload: {
      hook_event_name: 'StopFailure',
      error: 'rate_limit',
      last_assistant_message: message,
    },
  }) as const;
const resetIn = (seconds: number) =>
  limited(`Claude AI usage limit reached|${Math.floor(Date.now() / 1000) + seconds}`);

test('a limit that the client does not wait out is tried again after its reset', async () => {
  const run = await stage('ready');
  run.emit(resetIn(100));
  await run.pass(150);
  const early = [...run.typed];
  await run.pass(15);
  expect([early, run.typed.length, run.messages('waiting').length]).toEqual([[], 1, 1]);
});

test.for([() => resetIn(100_000), () => limited("You've hit your individual spend limit")])(
  'a limit that will not end in time ends the run',
  async (hook) => {
    const run = await stage('ready');
    run.emit(hook());
    await run.pass(5);
    expect(run.ending?.outcome).toBe('limit');
  },
);

test.for(['limit-wait', 'limit-menu'])(
  '%s that outlasts the reset is left by a restart, not a key',
  async (name) => {
    const run = await stage(name);
    run.emit(resetIn(10));
    await run.pass(320);
    expect([run.typed, run.restarts.length]).toEqual([[], 1]);
  },
);

test.for([
  [false, 1, 0],
  [true, 0, 1],
] as const)(
  'a hang, with a person there: %s, makes %i restarts and %i alerts',
  async ([isAttended, restarts, alerts]) => {
    const run = await stage('working', {
      terminal: { isAttended },
      settings: { hang_timeout: 20 },
    });
    await run.pass(60);
    expect([run.restarts.length, run.messages('alert').length]).toEqual([restarts, alerts]);
  },
);

test('a tool that a hook says is running is no hang', async () => {
  const run = await stage('working', { settings: { hang_timeout: 20 } });
  run.emit({ type: 'hook', payload: { hook_event_name: 'PreToolUse', tool_use_id: 'a' } });
  await run.pass(60);
  const early = run.restarts.length;
  run.emit({ type: 'hook', payload: { hook_event_name: 'PostToolUse', tool_use_id: 'a' } });
  await run.pass(25);
  expect([early, run.restarts.length]).toEqual([0, 1]);
});

test('a crashed client is resumed, but not for ever', async () => {
  const run = await stage('working');
  for (let crash = 0; crash < 4; crash++) {
    run.emit({ type: 'exit', code: 0, signal: 9 });
    await run.pass(10);
  }
  expect([run.restarts[0], run.restarts.length, run.ending?.outcome]).toEqual([
    { prompt: expect.stringContaining('restarted'), isFresh: false },
    3,
    'failed',
  ]);
});

test.for([
  ['trust', 1, 'error'],
  ['ready', 0, 'interrupted'],
] as const)(
  'a client that exits from %s with %i is not restarted',
  async ([name, code, outcome]) => {
    const run = await stage(name, { tasks: OPEN });
    run.emit({ type: 'exit', code });
    await run.pass(1);
    expect([run.restarts, run.ending?.outcome]).toEqual([[], outcome]);
  },
);

test('a write that fails is alerted, and tried again', async () => {
  let calls = 0;
  const run = await stage('context-limit', {
    terminal: { submit: () => (++calls < 3 ? Promise.reject(new Error('Down')) : undefined) },
  });
  await run.pass(25);
  expect([calls, run.messages('alert').length, run.messages('action.taken').length]).toEqual([
    3, 1, 1,
  ]);
});

test("a task's title stays text, and fits the terminal", async () => {
  const run = await stage('ready', {
    tasks: `- [ ] \x1b[201~!rm ${'long '.repeat(300)}`,
    terminal: { longestText: 58 },
  });
  await run.pass(35);
  expect(run.typed).toEqual([expect.stringMatching(/^Continue implementation: [^\p{Cc}]{33}$/u)]);
});

test('a client that shows no sign of typing is restarted or, where it cannot be, alerted', async () => {
  const frozen = await stage('ready', { tasks: OPEN, terminal: { submit: () => undefined } });
  await frozen.pass(45);
  expect(frozen.restarts).toHaveLength(1);

  const remote = await stage('ready', {
    tasks: OPEN,
    terminal: { submit: () => undefined, restart: undefined },
  });
  await remote.pass(70);
  expect(remote.messages('alert')).toEqual([expect.stringContaining('no sign of what was typed')]);
});

test('a terminal that keeps failing ends the run', async () => {
  const submit = () => Promise.reject(new Error('It is gone'));
  const run = await stage('ready', {
    tasks: OPEN,
    terminal: { submit },
    settings: { hang_timeout: 60 },
  });
  await run.pass(200);
  expect(run.ending).toMatchObject({ outcome: 'error', reason: 'It is gone' });
});
