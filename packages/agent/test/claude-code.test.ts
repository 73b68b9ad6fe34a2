import { apiFailure, isAlive, plainProject, type Turn, until, usageLimit } from '@ci/testkit';
import { expect, test } from 'vitest';
import {
  type AgentActivity,
  type AgentRequest,
  claudeCode,
  claudeCodeVersion,
} from '../src/internal.js';

const EDIT = {
  kind: 'edit',
  folders: [],
  commands: [],
  rules: [],
  readOnlyFiles: [],
  skipPermissions: false,
} satisfies AgentRequest['access'];

function start(turn: Turn, request: Partial<AgentRequest> = {}, args: string[] = []) {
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
    { signal: stop.signal, onActivity: (activity) => activities.push(activity) },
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
    'Bash(npm i "a;b" 2>&1)',
    'Bash(make)',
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
    '--print --output-format stream-json --verbose --permission-mode acceptEdits',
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
    '--model m --print --output-format stream-json --verbose --tools Read,Grep,Glob --strict-mcp-config',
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
  const version = (command: string) => claudeCodeVersion({ command, args: [], cwd, env });
  expect(await version('claude')).toContain('(stand-in) at ');
  await expect(version('no-such-agent')).rejects.toThrow('is not on PATH');
  await expect(version('./none')).rejects.toThrow('is not an executable file');
  await expect(version('false')).rejects.toThrow('--version failed');
});
