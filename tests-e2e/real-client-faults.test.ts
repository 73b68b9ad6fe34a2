import { writeFileSync } from 'node:fs';
import type { Report } from '@ci/report/internal';
import { type Conversation, gitProject, isAlive, type Move, until } from '@ci/testkit';
import { expect, test } from 'vitest';
import { cli, cliJson, start } from './cli.js';
import { bash, claim, realClientIn } from './real-client.js';

const RUN = [
  'run',
  'task',
  '--prompt',
  'Do it',
  '--check',
  'true',
  '--no-verify',
  '--no-delay',
  '--retry-delay',
  '100ms',
];

/** The first client meets the fault, and the next finishes. */
const once = (fault: () => Move) =>
  realClientIn(gitProject(), (it: Conversation) => [it.number === 1 ? fault() : claim(it)]);

function limitUntil(resetsAtMs: number): Move {
  const headers = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-reset': String(Math.floor(resetsAtMs / 1000)),
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
  };
  return { status: 429, type: 'rate_limit_error', message: 'Limit', headers };
}

async function onSubscription(fault: () => Move) {
  const { project, conversations } = await once(fault);
  delete project.env.ANTHROPIC_API_KEY;
  project.env.CLAUDE_CODE_OAUTH_TOKEN = 'made-up-token';
  return { project, conversations };
}

const decisions = (events: unknown[]) =>
  (events as { decision?: { kind: string; until: string } }[]).flatMap((it) => it.decision ?? []);

test('a usage limit is waited out, and costs no iteration', async () => {
  let resetsAt = 0;
  const { project } = await onSubscription(() =>
    limitUntil((resetsAt = Math.ceil(Date.now() / 1000) * 1000 + 3000)),
  );
  const events = await cliJson(project, ...RUN, '-m', '1');
  expect(decisions(events)).toMatchObject([
    { kind: 'wait', until: new Date(resetsAt + 2000).toISOString() },
    { kind: 'done' },
  ]);
  expect(JSON.stringify(events)).not.toContain('metered');
});

test('a usage limit beyond --max-wait says when to come back', async () => {
  const { project } = await onSubscription(() => limitUntil(Date.now() + 7_200_000));
  expect(await cli(project, ...RUN, '--max-wait', '1h')).toMatchObject({
    code: 5,
    stdout: expect.stringMatching(/resets at \d{4}-/),
  });
});

test.each<[string, Move]>([
  ['a 429', { status: 429, type: 'rate_limit_error', message: 'Slow down' }],
  ['a 500', { status: 500, type: 'api_error', message: 'Oops' }],
  ['a 529', { status: 529, type: 'overloaded_error', message: 'Overloaded' }],
  ['a lost connection', { hangUp: true }],
])('%s is waited out, and costs no iteration', async (_name, fault) => {
  const { project } = await once(() => fault);
  expect(decisions(await cliJson(project, ...RUN, '-m', '1'))).toMatchObject([
    { kind: 'wait' },
    { kind: 'done' },
  ]);
});

test('no credit is an error after one call', async () => {
  const { project, conversations } = await once(() => ({
    status: 400,
    type: 'invalid_request_error',
    message: 'Your credit balance is too low to access the Anthropic API.',
  }));
  expect(await cli(project, ...RUN)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Add credit'),
  });
  expect(conversations).toHaveLength(1);
});

test('a context overflow is a fresh iteration, counted', async () => {
  const { project } = await once(() => ({
    status: 400,
    type: 'invalid_request_error',
    message: 'prompt is too long: 1200000 tokens > 1000000 maximum',
  }));
  expect((await cli(project, ...RUN)).stdout).toMatch(
    /ran out of context[^]*completed, unverified, after 2 iterations/,
  );
});

test('errors and limits that are only quoted change nothing', async () => {
  const quote = "API Error: 500. You've hit your 5-hour limit · resets 3pm";
  const { project } = await realClientIn(gitProject(), (it) => [
    bash(`echo "${quote}"`),
    claim(it),
    { say: quote },
  ]);
  expect(decisions(await cliJson(project, ...RUN))).toMatchObject([{ kind: 'done' }]);
});

test('the client is held to the cost cap within one attempt', async () => {
  const { project, conversations } = await realClientIn(gitProject(), () =>
    Array(100).fill(bash('true')),
  );
  const last = (await cliJson(project, ...RUN, '--max-cost', '0.02')).at(-1);
  expect(last).toMatchObject({
    outcome: 'limit',
    costUsd: expect.toSatisfy((cost: number) => cost >= 0.02 && cost < 0.04),
  });
  expect(conversations).toHaveLength(1);
});

const daemon = 'echo $$ > pid; exec sleep 100';

test('a background command does not keep the run waiting, or outlive it', async () => {
  const { project } = await realClientIn(gitProject(), (it) => [
    { tool: 'Bash', input: { command: daemon, run_in_background: true } },
    claim(it),
  ]);
  expect((await cli(project, ...RUN, '--allow', 'Bash')).code).toBe(0);
  expect(isAlive(Number(project.read('pid')))).toBe(false);
});

test('a tool that outlives a killed client is ended, and that call is priced by what it streamed', async () => {
  const { project } = await once(() => bash(`echo $PPID > client; ${daemon}`));
  const { ended } = start(project, [...RUN, '--allow', 'Bash']);
  const tool = Number(await until(() => project.exists('pid') && project.read('pid')));
  process.kill(Number(project.read('client')), 'SIGKILL');
  expect(await ended).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Cost +at least \$0\.0[12]/),
  });
  expect(isAlive(tool)).toBe(false);
});

test('a call that is interrupted still says what it cost', async () => {
  const { project } = await once(() => bash(daemon));
  const { child, ended } = start(project, [...RUN, '--allow', 'Bash', '--json']);
  const tool = Number(await until(() => project.exists('pid') && project.read('pid')));
  child.kill();
  expect((await ended).code).toBe(130);
  expect(await cliJson(project, 'show', 'task')).toMatchObject([
    { unpricedCalls: 0, iterations: 0, costUsd: expect.toSatisfy((cost: number) => cost > 0) },
  ]);
  expect(isAlive(tool)).toBe(false);
});

test("a report's costs, tokens and waits are those of the client's own stream", async () => {
  let resetsAt = 0;
  const { project } = await onSubscription(() =>
    limitUntil((resetsAt = Math.ceil(Date.now() / 1000) * 1000 + 2000)),
  );
  const tee = `#!/bin/bash\nset -o pipefail\n'${project.path('../bin/claude')}' "$@" | tee -a '${project.path('../stream')}'\n`;
  writeFileSync(project.path('../bin/teed'), tee, { mode: 0o755 });
  project.write({
    '.claude-iterate.json': JSON.stringify({ claude: { command: project.path('../bin/teed') } }),
  });
  expect((await cli(project, ...RUN)).code).toBe(0);

  type Usage = Record<'inputTokens' | 'outputTokens', number>;
  const stream = project
    .read('../stream')
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map(
      (line) =>
        JSON.parse(line) as {
          type: string;
          total_cost_usd: number;
          modelUsage: Record<string, Usage>;
          rate_limit_info?: { resetsAt?: number };
        },
    );
  const results = stream.filter(({ type }) => type === 'result');
  const { stdout } = await cli(project, 'report', 'task', '--out', '-');
  const { overview, entries } = JSON.parse(
    /id="report"[^>]*>(.*?)<\/script>/s.exec(stdout)?.[1] ?? '',
  ) as Report;
  const attempts = entries.filter((it) => it.kind === 'attempt').filter(({ number }) => number);
  const tokens = (usage: Usage[] = []) =>
    usage.map(({ inputTokens, outputTokens }) => [inputTokens, outputTokens]);

  expect(attempts.map(({ costUsd }) => costUsd)).toEqual(results.map((it) => it.total_cost_usd));
  expect(attempts.map(({ usage }) => tokens(usage))).toEqual(
    results.map((it) => tokens(Object.values(it.modelUsage))),
  );
  expect([overview.costUsd > 0, overview.costUsd]).toEqual([
    true,
    expect.closeTo(
      results.reduce((sum, it) => sum + it.total_cost_usd, 0),
      8,
    ),
  ]);
  expect(stream.flatMap((it) => it.rate_limit_info?.resetsAt ?? [])).toContain(resetsAt / 1000);
  const waits = entries.filter((it) => it.kind === 'wait');
  expect(
    waits.map(({ from, to = 0 }) => [from, to >= resetsAt, to <= (attempts[1]?.from ?? 0)]),
  ).toEqual([[attempts[0]?.to, true, true]]);
});
