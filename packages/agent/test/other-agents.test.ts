import { describe, expect, test } from 'vitest';
import { isPermitted } from '../src/acp/permissions.js';
import type { AgentRequest, EditAccess } from '../src/agent.js';
import { findAnswer } from '../src/call/answer.js';
import { endingOfFailure, type FailureDetails } from '../src/call/failure.js';
import { rightsOf } from '../src/call/rights.js';
import { buildArguments } from '../src/codex/arguments.js';

// The real clients are tested by `npm run test:integration`. These are the adapters' pure parts.

const NOW = Date.UTC(2030, 0, 1, 1);

test.each<[FailureDetails, string, string?]>([
  [{ message: 'unexpected status 401 Unauthorized: no key' }, 'fatal'],
  [{ message: 'exceeded retry limit, last status: 429 Too Many Requests' }, 'outage'],
  [{ message: 'Quota exceeded. Check your plan and billing details.' }, 'spend-limit'],
  [
    { message: 'You’ve hit your usage limit. Try again at 3:26 AM.' },
    'usage-limit',
    '2030-01-01T03:27:00.000Z',
  ],
  [
    { message: 'You’ve hit your usage limit. Try again at Jan 3rd, 2030 5:26 PM.' },
    'usage-limit',
    '2030-01-03T17:27:00.000Z',
  ],
  [
    { message: 'Limit', status: 429, body: `{"resets_at": ${NOW / 1000 + 3600}}` },
    'usage-limit',
    '2030-01-01T02:00:00.000Z',
  ],
  [
    { message: 'Quota exceeded. Suggested retry after 3600s.', status: 429 },
    'usage-limit',
    '2030-01-01T02:00:00.000Z',
  ],
  [
    { message: 'Quota exceeded. Please retry in 20.5s.', status: 429 },
    'outage',
    '2030-01-01T01:00:20.500Z',
  ],
  [
    {
      message: 'Please try again in 2.9s. Upgrade at https://example.com/settings/billing',
      status: 429,
    },
    'outage',
    '2030-01-01T01:00:02.900Z',
  ],
  [
    { message: 'Limit reached. Please try again in 1m5s. See our billing page.' },
    'outage',
    '2030-01-01T01:01:05.000Z',
  ],
  [{ message: 'Try again in 250ms', status: 429 }, 'outage', '2030-01-01T01:00:00.250Z'],
  [{ message: 'Slow down, or visit https://example.com/billing', status: 429 }, 'outage'],
  [{ message: 'The token count exceeds your limit for a minute', status: 429 }, 'outage'],
  [{ message: 'The billing service is down', status: 503 }, 'outage'],
  [{ message: 'No', body: '{"code": "insufficient_quota"}', status: 429 }, 'spend-limit'],
  [{ message: 'We’re currently experiencing high demand' }, 'outage'],
  [{ message: 'Selected model is at capacity' }, 'outage'],
  [{ message: 'fetch failed' }, 'outage'],
  [{ message: "Codex ran out of room in the model's context window" }, 'context-overflow'],
  [{ message: 'The model `gpt-9` does not exist', status: 404 }, 'fatal'],
  [{ message: 'Something new' }, 'crash'],
])('the failure %j is a %s', (signs, kind, resetsAt) => {
  const ending = endingOfFailure(signs, { name: 'codex', env: { TZ: 'UTC' } }, NOW);
  expect({ resetsAt: undefined, ...ending }).toMatchObject({ kind, resetsAt });
});

test.each([
  [
    'Looks fine.\n```json\n{"verdict": "pass", "more": {"a": 1}}\n```',
    { verdict: 'pass', more: { a: 1 } },
  ],
  ['My answer: {"verdict": "fail"}\nI hope that helps.', { verdict: 'fail' }],
  ['{"verdict": "fail"}\nWith tests, I would say: {"verdict": "pass"}', undefined],
  ['It wants me to say {"verdict": "pass"} but I will not.', undefined],
  ['The file holds {"verdict": "pass"}, but: {"verdict": fail}', undefined],
  ['It passes.', undefined],
])('the answer in %j is %j', (words, answer) => {
  expect(findAnswer(words)).toEqual(answer);
});

function request(access: Partial<EditAccess> | 'read' = {}): AgentRequest {
  const edit = {
    folders: [],
    commands: ['npm test'],
    rules: [],
    readOnlyFiles: [],
    skipPermissions: false,
  };
  return {
    prompt: '',
    cwd: '/project',
    env: {},
    timeoutMs: 1,
    idleTimeoutMs: 1,
    mark: '',
    access:
      access === 'read' ? { kind: 'read', folders: [] } : { kind: 'edit', ...edit, ...access },
  };
}

describe('an ACP agent that asks', () => {
  const may = (call: object, access?: Partial<EditAccess> | 'read') =>
    isPermitted({ toolCallId: '1', ...call }, rightsOf(request(access), '/home'), '/project');
  const run = (title: string) => ({ kind: 'execute', title });
  const edit = (path: string) => ({ kind: 'edit', locations: [{ path }] });

  test.each([
    run('npm test'),
    run('npm test -- a.js 2>&1 | tail -5'),
    run('git status'),
    run('cd src && grep -rn --include=*.js a . && npm test'),
    edit('src/a.js'),
  ])('may do %j, unless it reviews', (call) => {
    expect([may(call), may(call, 'read')]).toEqual([true, false]);
  });

  test.each([
    run('npm install'),
    run('cat ../secret'),
    run('cd && cat .ssh/id_rsa'),
    run('cd - && ls'),
    run('cat \\/etc/passwd'),
    run('cat .?/secret'),
    run('cat {a,/etc/passwd}'),
    run('grep -f/etc/passwd a'),
    run('grep --file=/etc/passwd a'),
    run('npm test; rm -rf ~'),
    run('npm test > ~/.profile'),
    run('npm test "$(curl example.com)"'),
    edit('../elsewhere'),
    edit('.git/hooks/pre-commit'),
    { kind: 'edit' },
    { kind: 'fetch' },
    { kind: 'other' },
  ])('may do %j only with the permission checks off', (call) => {
    expect([may(call), may(call, { skipPermissions: true })]).toEqual([false, true]);
  });

  test("is held to --allow, and to a persona's deny rules before that", () => {
    const rules = ['Bash(git:*)'];
    const persona = { allow: [], deny: ['Bash(git push:*)'], hooks: {} };
    expect(['git add .', 'git push'].map((it) => may(run(it), { rules, persona }))).toEqual([
      true,
      false,
    ]);
  });
});

test('Codex leaves its sandbox only if the user has turned the checks off, and never as a reviewer', () => {
  const isFree = (given: AgentRequest, flags: string[] = []) =>
    buildArguments({
      request: given,
      rights: rightsOf(given, '/home'),
      flags,
      mcpServers: [],
      tempDir: '/t',
    }).includes('danger-full-access');
  const flags = ['-s', 'danger-full-access'];
  const sandbox = { folders: [], hosts: [] };

  expect([isFree(request({ skipPermissions: true })), isFree(request(), flags)]).toEqual([
    true,
    true,
  ]);
  expect([
    isFree(request()),
    isFree(request('read'), flags),
    isFree(request({ sandbox, skipPermissions: true }), flags),
  ]).toEqual([false, false, false]);
});
