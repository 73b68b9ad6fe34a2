import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent, AgentResult } from '@ci/agent';
import type { RunOptions } from '@ci/schema';
import { readProgress } from '@ci/status';
import { gitProject } from '@ci/testkit';
import { openWorkspace, tellRun } from '@ci/workspace';
import { expect, test } from 'vitest';
import { type Host, runGoal } from '../src/index.js';
import { open, WORKSPACE } from './goal.js';

const FINISHED: AgentResult = { ending: { kind: 'finished' }, costUsd: 0, text: '', denials: [] };

const claims: Agent['run'] = async ({ env }) => {
  writeFileSync(env.CLAUDE_ITERATE_STATUS_FILE ?? '', '{"complete": true}');
  return FINISHED;
};
const waits: Agent['run'] = (_, { signal }) => sleep(60_000, FINISHED, { signal });

function start(
  run: Agent['run'],
  options: RunOptions = {},
  host: Partial<Host> = {},
  project = gitProject(),
) {
  const request = {
    project: open(project),
    env: project.env,
    name: 'goal',
    prompt: 'Do it',
    agent: { run },
  };
  return runGoal({
    ...request,
    ...host,
    options: { verify: false, delay: 0, retryDelay: 0, ...options },
  });
}

test.for([
  [{ timeout: '50ms', maxAttempts: 2 }, 'failed', 'timed out'],
  [{ maxTime: '2s' }, 'limit', 'time cap'],
] as const)(
  'with %j, an agent that throws on its signal ends as %s',
  async ([options, outcome, reason]) => {
    expect(await start(waits, options)).toMatchObject({
      outcome,
      reason: expect.stringContaining(reason),
    });
  },
);

test('it is restarted by a note, and interrupted by the host', async () => {
  const project = gitProject();
  const stop = new AbortController();
  const run: Agent['run'] = async (request, context) => {
    if (request.prompt.includes('Think again')) stop.abort();
    else tellRun(await openWorkspace(open(project), 'goal'), 'Think again', { now: true });
    return waits(request, context);
  };
  expect(await start(run, {}, { signal: stop.signal }, project)).toMatchObject({
    outcome: 'interrupted',
  });
});

test('an agent that throws, or gives no ending, ends the run and says where', async () => {
  expect(await start(() => Promise.reject(new Error('Boom')))).toMatchObject({
    outcome: 'error',
    reason: expect.stringContaining('Boom'),
    hint: expect.stringContaining('custom-agents.test.ts'),
  });
  expect(await start(async () => ({}) as AgentResult)).toMatchObject({
    outcome: 'error',
    reason: expect.stringContaining('not valid'),
  });
});

test('a cost that is no number is unknown, and leaves the journal whole', async () => {
  const project = gitProject();
  await start(
    async (...args) => ({ ...(await claims(...args)), costUsd: Number.NaN }),
    {},
    {},
    project,
  );
  expect(await start(claims, {}, {}, project)).toMatchObject({ outcome: 'completed' });
  expect(readProgress(project.path(`${WORKSPACE}/events.jsonl`))).toMatchObject({
    costUsd: 0,
    unpricedCalls: 1,
  });
});

test('a listener that throws is warned of once, and the run goes on', async () => {
  const warnings: string[] = [];
  const onEvent: Host['onEvent'] = (event) => {
    if (event.type === 'warning' && event.message.includes('Boom')) warnings.push(event.message);
    throw new Error('Boom');
  };
  expect(await start(claims, {}, { onEvent })).toMatchObject({ outcome: 'completed' });
  expect(warnings).toHaveLength(1);
});

test('an option that is misspelt is refused, not ignored', async () => {
  await expect(start(claims, { check: ['false'] } as RunOptions)).rejects.toMatchObject({
    code: 'INVALID_OPTION',
    message: expect.stringContaining('check: there is no such option'),
  });
});
