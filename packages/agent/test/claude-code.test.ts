import { setTimeout } from 'node:timers/promises';
import { apiFailure, isAlive, plainProject, type Turn, until, usageLimit } from '@ci/testkit';
import { expect, test } from 'vitest';
import {
  type AgentActivity,
  type AgentContext,
  type AgentRequest,
  claudeCode,
} from '../src/index.js';
import { createClient } from '../src/internal.js';

const EDIT = {
  kind: 'edit',
  folders: [],
  commands: [],
  rules: [],
  readOnlyFiles: [],
  skipPermissions: false,
} satisfies AgentRequest['access'];

function start(
  turn: Turn,
  request: Partial<AgentRequest> = {},
  args: string[] = [],
  context: Partial<AgentContext> = {},
) {
  const project = plainProject();
  project.script({ work: [turn] });
  const stop = new AbortController();
  const activities: AgentActivity[] = [];
  const agent = claudeCode({
    command: 'claude',
    args,
    cwd: project.root,
    env: { ...project.env, CLAUDECODE: '1' },
  });
  const result = agent.run(
    {
      prompt: 'Go',
      cwd: project.root,
      env: {},
      access: EDIT,
      timeoutMs: 50_000,
      idleTimeoutMs: 50_000,
      mark: 'test',
      ...request,
    },
    { signal: stop.signal, onActivity: (activity) => activities.push(activity), ...context },
  );
  return { project, result, stop, activities };
}

async function argumentsFor(request: Partial<AgentRequest>, args: string[] = []) {
  const { project, result } = start({}, request, args);
  await result;
  return project.calls()[0]?.args.join(' ');
}

const healthyLimit = {
  type: 'rate_limit_event',
  rate_limit_info: { status: 'allowed_warning', overageStatus: 'rejected' },
};

test.each<[string, Turn, object]>([
  [
    'a good answer that quotes errors',
    { say: "API Error: 500. You've hit your limit", events: [healthyLimit] },
    { kind: 'finished' },
  ],
  [
    'lines that are not JSON',
    { sh: 'echo "{broken"; echo plain; echo "{}"' },
    { kind: 'finished' },
  ],
  [
    'a bad key',
    apiFailure('authentication_failed', 401),
    { kind: 'fatal', hint: expect.stringContaining('/login') },
  ],
  [
    'no credit',
    apiFailure('billing_error', 400),
    { kind: 'fatal', hint: expect.stringContaining('credit') },
  ],
  [
    'an unknown model',
    apiFailure('invalid_request', 404),
    { kind: 'fatal', hint: expect.stringContaining('--model') },
  ],
  [
    'a server error with exit 0',
    { ...apiFailure('server_error', 529), exit: 0 },
    { kind: 'outage' },
  ],
  ['a 429', apiFailure('rate_limit', 429, [healthyLimit]), { kind: 'outage' }],
  ['a lost network', apiFailure('unknown', null), { kind: 'outage' }],
  [
    'a usage limit',
    usageLimit(Date.parse('2030-01-01')),
    { kind: 'usage-limit', resetsAt: '2030-01-01T00:00:00.000Z' },
  ],
  [
    'an overflow',
    { result: { is_error: true, terminal_reason: 'prompt_too_long' }, exit: 1 },
    { kind: 'context-overflow' },
  ],
  [
    'a spent budget',
    { result: { subtype: 'error_max_budget_usd' }, exit: 1 },
    { kind: 'over-budget' },
  ],
  ['an error with exit 0', { result: { subtype: 'error_during_execution' } }, { kind: 'crash' }],
  ['a success with exit 1', { exit: 1 }, { kind: 'crash' }],
  [
    'no result',
    { sh: 'echo oops >&2', result: null },
    { kind: 'crash', message: 'exit 0 with no result: oops' },
  ],
  [
    'a mistyped argument',
    { sh: 'echo "error: unknown option --x" >&2', result: null, exit: 1 },
    { kind: 'fatal' },
  ],
])('%s is classified', async (_name, turn, ending) => {
  expect((await start(turn).result).ending).toMatchObject(ending);
});

test.each([
  ['oauth_org_not_allowed', 'fatal'],
  ['account_on_hold', 'fatal'],
  ['verification_required', 'fatal'],
  ['model_not_found', 'fatal'],
  ['cloud_credential_error', 'fatal'],
  ['overloaded', 'outage'],
  ['invalid_request', 'crash'],
  ['max_output_tokens', 'crash'],
])('the error %s, with no status, is %s', async (error, kind) => {
  expect((await start(apiFailure(error, null)).result).ending.kind).toBe(kind);
});

const failsWith = (fields: object, events: object[] = []): Turn => ({
  events,
  result: { is_error: true, total_cost_usd: 0, ...fields },
  exit: 1,
});

test.each([
  ["You've reached your monthly spend limit", 'spend-limit'],
  ["You've reached your Opus limit · resets 3pm", 'usage-limit'],
  ["You're out of usage credits", 'spend-limit'],
  ["You're out of usage credits · resets 3pm", 'usage-limit'],
  ['Your org is out of usage · contact your admin', 'spend-limit'],
  ["Your seat type doesn't include usage credits", 'spend-limit'],
  ["Your seat type doesn't include extra usage", 'spend-limit'],
  ['Your usage allocation has been disabled by your admin', 'spend-limit'],
  ["Your group's usage limit is set to $0", 'spend-limit'],
  ['Fable 5 requires usage credits', 'spend-limit'],
  ['This service is disabled for your org', 'fatal'],
  ['API Error: Could not load credentials from any providers', 'fatal'],
  ['API Error: 404 {"type":"error"}', 'fatal'],
  ['API Error: Connection error.', 'outage'],
  ['Prompt is too long', 'context-overflow'],
])('the message %j is %s', async (result, kind) => {
  expect((await start(failsWith({ result })).result).ending.kind).toBe(kind);
});

test.each([
  [{ subtype: 'error_max_turns' }, { kind: 'finished' }],
  [{ subtype: 'error_max_structured_output_retries' }, { kind: 'crash' }],
  [{ terminal_reason: 'blocking_limit' }, { kind: 'context-overflow' }],
  [{ terminal_reason: 'budget_exhausted' }, { kind: 'over-budget' }],
  [
    { startup_failure_reason: 'proxy_invalid', errors: ['HTTPS_PROXY is no URL'] },
    { kind: 'fatal', message: 'HTTPS_PROXY is no URL' },
  ],
  [{ startup_failure_reason: 'org_config_required_unavailable' }, { kind: 'outage' }],
])('a result with %j is %j', async (fields, ending) => {
  expect((await start(failsWith(fields)).result).ending).toMatchObject(ending);
});

const streamed = (id: string, model: string, usage: object) => ({
  type: 'assistant',
  message: { id, model, usage, content: [] },
});
const LARGE_REQUEST = { input_tokens: 100_000, cache_read_input_tokens: 0, output_tokens: 1 };

test('a call with no result is priced by its requests, each once and with its final count', async () => {
  const first = streamed('a', 'claude-haiku-4-5', LARGE_REQUEST);
  const events = [
    { type: 'stream_event', event: { type: 'message_start', message: first.message } },
    first,
    first,
    { type: 'stream_event', event: { type: 'message_delta', usage: { output_tokens: 10_000 } } },
    streamed('b', 'us.anthropic.claude-haiku-4-9-v1:0', { cache_read_input_tokens: 100_000 }),
    streamed('c', '<synthetic>', { input_tokens: 0 }),
  ];
  expect(await start({ events, result: null, exit: 1 }).result).toMatchObject({
    costUsd: 0.16,
    isLowerBound: true,
    usage: [
      { model: 'claude-haiku-4-5', inputTokens: 100_000, outputTokens: 10_000 },
      { cacheReadTokens: 100_000 },
    ],
  });
});

test.each<[string, Turn, number | null]>([
  [
    'a model with no price',
    { events: [streamed('a', 'made-up', LARGE_REQUEST)], result: null },
    null,
  ],
  ['a result of zero', failsWith({}, [streamed('a', 'claude-haiku-4-5', LARGE_REQUEST)]), 0.100005],
  ['a result', { events: [streamed('a', 'made-up', LARGE_REQUEST)] }, 0.25],
])('after %s, the tokens are kept and the cost is %s', async (_name, turn, costUsd) => {
  expect(await start(turn).result).toMatchObject({ costUsd, usage: [{ inputTokens: 100_000 }] });
});

const inBackground = (...tasks: object[]): Turn => ({
  events: [{ type: 'system', subtype: 'background_tasks_changed', tasks }],
  hang: true,
});

test('background work is waited for in silence, and at the timeout the last result stands', async () => {
  const { result } = start(inBackground({ task_id: 'a' }), {
    timeoutMs: 7000,
    idleTimeoutMs: 3000,
  });
  const first = await Promise.race([result, setTimeout(6500, 'waiting')]);
  expect([first, (await result).ending]).toEqual(['waiting', { kind: 'finished' }]);
});

test('background work is not waited for after a claim, nor if it is only a watcher', async () => {
  const limits = { timeoutMs: 600_000, idleTimeoutMs: 600_000 };
  const results = await Promise.all([
    start(inBackground({ task_id: 'a' }), limits, [], { hasClaimed: () => true }).result,
    start(inBackground({ task_id: 'a', ambient: true }), limits).result,
  ]);
  expect(results.map(({ ending }) => ending.kind)).toEqual(['finished', 'finished']);
});

test.each([
  ['2.0.14 (Claude Code)', 'Claude Code 2.0.14 is too old: "run" needs 2.1.5 or newer'],
  ['2.1.10 (Claude Code)', undefined],
  ['1.0.0 (another program)', undefined],
])('a client that calls itself %s gets the refusal: %s', async (said, refusal) => {
  const { root: cwd, env } = plainProject();
  const agent = claudeCode({ command: 'sh', args: ['-c', `echo '${said}'`], cwd, env });
  const error = await agent.checkReady?.().catch((it: Error) => it.message);
  expect(error).toBe(refusal);
});

test("a script of the user's own is not run to ask its version", async () => {
  const project = plainProject({ 'agent.sh': 'touch worked' });
  await claudeCode({
    command: 'sh',
    args: ['agent.sh'],
    cwd: project.root,
    env: project.env,
  }).checkReady?.();
  expect(project.exists('worked')).toBe(false);
});

test('it reports cost, words, tool calls and denials, and hides CLAUDECODE', async () => {
  const permission_denials = [
    { tool_name: 'Bash', tool_input: { command: 'npm i "a;b" 2>&1 && make' } },
    { tool_name: 'Write', tool_input: { file_path: '/etc/x' } },
    { tool_name: 'WebFetch', tool_input: { url: 'https://docs.example/a' } },
    { tool_name: 'WebSearch' },
  ];
  const { project, result, activities } = start({
    write: { a: '' },
    say: 'Hello',
    result: { permission_denials },
  });
  const { costUsd, text, denials } = await result;
  expect({ costUsd, text }).toEqual({ costUsd: 0.25, text: 'Hello' });
  expect(denials.flatMap(({ rules }) => rules)).toEqual([
    'Bash(npm i:*)',
    'Bash(make:*)',
    'Edit(//etc/x)',
    'WebFetch(domain:docs.example)',
    'WebSearch',
  ]);
  expect(activities).toEqual([
    { kind: 'tool', text: 'Write a' },
    { kind: 'text', text: 'Hello' },
  ]);
  expect(project.calls()[0]?.env).not.toHaveProperty('CLAUDECODE');
});

test('it accepts edits unless the user sets a mode, and bypasses only when asked', async () => {
  expect(await argumentsFor({})).toBe(
    '--print --output-format stream-json --verbose --include-partial-messages --permission-mode acceptEdits',
  );
  expect(await argumentsFor({}, ['--permission-mode=plan'])).not.toContain('acceptEdits');
  expect(await argumentsFor({ access: { ...EDIT, skipPermissions: true } })).toContain(
    '--dangerously-skip-permissions',
  );
});

test("a read-only agent loses the user's flags that would let it write", async () => {
  const args = [
    '--tools',
    'Bash',
    'Edit',
    '--model',
    'm',
    '--dangerously-skip-permissions',
    '--allowedTools=Bash',
  ];
  expect(await argumentsFor({ access: { kind: 'read', folders: [] } }, args)).toBe(
    '--model m --print --output-format stream-json --verbose --include-partial-messages --tools Read,Grep,Glob --strict-mcp-config',
  );
});

test("an awkward rule joins the user's own --settings", async () => {
  const access = { ...EDIT, commands: ['node -e "f() + 1"'] };
  const mine = '{"env":{"A":"1"},"permissions":{"allow":["Read"]}}';
  expect(await argumentsFor({ access }, ['--settings', mine])).toContain(
    '--settings {"env":{"A":"1"},"permissions":{"allow":["Read","Bash(node',
  );
});

test.each([
  ['timeoutMs', 'still running after'],
  ['idleTimeoutMs', 'silent for'],
])('%s ends a hung agent, whose cost is unknown', async (setting, message) => {
  const { result } = start({ hang: true, result: null }, { [setting]: 300 });
  expect(await result).toMatchObject({
    ending: { kind: 'timeout', message: expect.stringContaining(message) },
    costUsd: null,
  });
});

test('an agent that gives its result and stays on is ended, and its result stands', async () => {
  const { project, result } = start({ hang: true });
  expect((await result).ending).toEqual({ kind: 'finished' });
  expect(project.calls().map(({ pid }) => isAlive(pid))).toEqual([false]);
});

test('an interrupt ends even a tool that has its own session and ignores SIGTERM', async () => {
  const tool =
    'process.on("SIGTERM", () => {}); fs.writeFileSync("pid", String(process.pid)); setInterval(() => {}, 1000)';
  const daemon =
    'child_process.spawn("node", ["tool.js"], { detached: true, stdio: "inherit" }).unref()';
  const { project, result, stop } = start({
    write: { 'tool.js': `const fs = require("fs"); ${tool}` },
    sh: `node -e '${daemon}'`,
    result: null,
    hang: true,
  });
  const pid = Number(await until(() => project.exists('pid') && project.read('pid')));
  stop.abort();
  expect((await result).ending).toEqual({ kind: 'interrupted' });
  expect(isAlive(pid)).toBe(false);
});

test('a missing or broken client is named', async () => {
  const { root: cwd, env } = plainProject();
  const version = async (command: string) =>
    createClient('claude', { name: 'claude', command, args: [], cwd, env }).describe();
  expect(await version('claude')).toContain('(stand-in) at ');
  await expect(version('no-such-agent')).rejects.toThrow('is not on PATH');
  await expect(version('./none')).rejects.toThrow('is not an executable file');
  await expect(version('false')).rejects.toThrow('--version failed');
});
