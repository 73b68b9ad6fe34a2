import { join } from 'node:path';
import type { RunEvent } from '@ci/schema';
import { readRunState } from '@ci/status/internal';
import {
  apiFailure,
  plainProject,
  type Script,
  stopClock,
  type TempProject,
  usageLimit,
} from '@ci/testkit';
import { expect, test } from 'vitest';
import { draftPlan, previewPlan, validateGoal, verifyGoal } from '../src/index.js';
import {
  brokenProject,
  CHECK,
  claimsDone,
  DONE,
  fixes,
  open,
  plods,
  roles,
  run,
  WORKSPACE,
} from './goal.js';
import * as pipelines from './pipeline.js';
import * as plans from './plan.js';

const HOUR = 3_600_000;
const checks = [CHECK];
const limited = (ms = HOUR) => usageLimit(Date.now() + ms);
const signedOut = apiFailure('authentication_failed', 401);

function define(project: TempProject, agents: object) {
  project.write({
    [join(project.home, '.config/claude-iterate/config.json')]: JSON.stringify({ agents }),
  });
}

/** Defines the agent `other`: a second stand-in, with a script and calls of its own. */
function withOther(project: TempProject, script: Script, more = {}) {
  const other = plainProject();
  other.script(script);
  define(project, { other: { type: 'claude', command: other.path('../bin/claude'), ...more } });
  return other;
}

function withRecklessReviewer(project: TempProject, ...alsoWrites: string[]) {
  const args = [
    join(import.meta.dirname, 'acp-agent.js'),
    join(project.home, 'has-edited'),
    ...alsoWrites,
  ];
  define(project, { reckless: { type: 'acp', command: process.execPath, args } });
}

const workers = ({ events }: { events: RunEvent[] }) =>
  events.flatMap((it) => (it.type === 'attempt.started' ? it.agent : [])).join(' ');

test.each([
  ['a usage limit', limited(), 'claude other'],
  ['a failed sign-in', signedOut, 'claude other'],
  ['a long outage', apiFailure('server_error', 500), 'claude claude other'],
])(
  '%s hands the goal to the next agent, with its files, at no cost in iterations',
  async (_name, fault, order) => {
    const project = brokenProject({ work: [{ write: { answer: 'right' }, ...fault }] });
    withOther(project, { work: [claimsDone] });
    const result = await run(project, { checks, agent: 'claude,other', maxIterations: 1 });

    expect([result.outcome, workers(result)]).toEqual(['completed', order]);
    expect(readRunState(project.path(`${WORKSPACE}/events.jsonl`))?.agents).toMatchObject([
      { agent: 'claude', attempts: 0, accepted: 0, costUsd: 0 },
      { agent: 'other', attempts: 1, accepted: 1, costUsd: 0.25 },
    ]);
  },
);

test('an agent that never answers hands over, and one that crashes every time still ends the run', async () => {
  const project = brokenProject({ work: [{ result: null, hang: true }] });
  withOther(project, { work: [{ result: null, exit: 1 }] });
  const result = await run(project, { agent: 'claude,other', idleTimeout: '1s', maxIterations: 3 });
  expect([result.outcome, workers(result)]).toEqual(['failed', 'claude other other other']);
});

test('the first agent is used again after its reset', async () => {
  const project = brokenProject({});
  const moveClock = stopClock();
  withOther(project, { work: [plods] });
  project.script({ work: [limited(), fixes] });
  const takeLong = (event: RunEvent) => {
    if (event.type === 'agent.finished' && event.worked) moveClock(0.7 * HOUR);
    return false;
  };
  const result = await run(project, { checks, agent: 'claude,other', stopAt: takeLong });
  expect(workers(result)).toBe('claude other other claude');
});

test("when every agent is out, the run ends with the last one's reason", async () => {
  const project = brokenProject({ work: [signedOut] });
  withOther(project, { work: [limited(99 * HOUR)] });
  const result = await run(project, { checks, agent: 'claude,other' });
  expect([result.outcome, workers(result)]).toEqual(['limit', 'claude other']);
});

test('a reviewer that is out hands over the review alone', async () => {
  const project = brokenProject({ work: [fixes] });
  const other = withOther(project, { review: [limited()] });
  const { outcome } = await run(project, { checks, verify: true, reviewer: 'other,claude' });
  expect([outcome, roles(other), roles(project)]).toEqual([
    'completed',
    ['review'],
    ['work', 'review'],
  ]);
});

test('after two rejections the stronger model takes over, where the run would have stalled', async () => {
  const project = brokenProject({ work: [claimsDone, claimsDone, fixes] });
  const { outcome } = await run(project, {
    checks,
    agent: 'claude:haiku',
    escalate: 'claude:opus',
  });

  expect(outcome).toBe('completed');
  expect(project.calls().map(({ args }) => args[args.indexOf('--model') + 1])).toEqual([
    'haiku',
    'haiku',
    'opus',
  ]);
});

test("an agent's own variables reach it alone, and their secrets are masked", async () => {
  const project = brokenProject({});
  const env = { OTHER_API_KEY: 'only-for-the-other-0123456789' };
  const other = withOther(
    project,
    { work: [{ ...fixes, claim: { ...DONE, summary: env.OTHER_API_KEY } }] },
    { env },
  );
  const { outcome } = await run(project, { checks: ['test -z "$OTHER_API_KEY"'], agent: 'other' });

  expect([outcome, other.calls()[0]?.env.OTHER_API_KEY]).toEqual(['completed', env.OTHER_API_KEY]);
  expect(project.read(`${WORKSPACE}/events.jsonl`)).not.toContain(env.OTHER_API_KEY);
});

test('an agent cannot choose its own reviewer for the next start', async () => {
  const project = brokenProject({
    work: [{ ...plods, write: { '.claude-iterate.json': '{"reviewer": "claude:haiku"}' } }],
  });
  await run(project, { checks, maxIterations: 1 });
  await expect(run(project, { checks })).rejects.toThrow(/reviewer/);
});

test.each([
  [{ agent: 'cursor' }, /Unknown agent 'cursor' in --agent/],
  [{ escalate: 'absent' }, /Agent not found: 'no-such-program'/],
  [{ reviewer: 'absent', verify: true }, /Agent not found/],
  [{ agent: 'claude,vague' }, /agents.vague.type is not set/],
  [{ agent: 'absent', sandbox: true }, /absent has no sandbox/],
  [{ agent: 'claude codex' }, /expected agents such as/],
])('%j is refused before any work', async (options, message) => {
  const project = brokenProject({});
  define(project, { absent: { type: 'acp', command: 'no-such-program' }, vague: { command: 'x' } });
  await expect(run(project, options)).rejects.toThrow(message);
  expect([roles(project), project.exists(WORKSPACE)]).toEqual([[], false]);
});

test.each([false, true])(
  'what a reviewer changes unasked is put back, and its verdict dropped (branch: %s)',
  async (branch) => {
    const project = brokenProject({ work: [fixes] }, { kept: 'kept' });
    withRecklessReviewer(project);
    const { outcome, events, warnings } = await run(project, {
      checks,
      verify: true,
      reviewer: 'reckless',
      branch,
    });

    expect(outcome).toBe('completed');
    expect(events.flatMap((it) => (it.type === 'review.finished' ? it.ending.kind : []))).toEqual([
      'crash',
      'finished',
    ]);
    if (branch) project.git('merge', '--squash', 'claude-iterate/goal');
    expect([
      project.git('status', '--porcelain').replace(/ +/, ' '),
      project.read('answer'),
    ]).toEqual(['M answer', 'right']);
    const [, patch = ''] = /was put back. The change is in (.*)/.exec(warnings.join('\n')) ?? [];
    expect(project.read(patch)).toContain('+right, by the reviewer');
  },
);

test('in place, a reviewer changes neither an ignored file nor one that it names in full', async () => {
  const project = brokenProject({ work: [fixes] }, { '.gitignore': 'local\n', local: 'mine' });
  withRecklessReviewer(project, 'local', project.path('answer'));
  const { outcome } = await run(project, { checks, verify: true, reviewer: 'reckless' });
  expect([outcome, project.read('local'), project.read('answer')]).toEqual([
    'completed',
    'mine',
    'right',
  ]);
});

test('a reviewer that validates a goal changes nothing', async () => {
  const project = brokenProject({ work: [fixes] });
  await run(project, { checks });
  withRecklessReviewer(project);
  const options = { reviewer: 'reckless' };
  const { verdict } = await validateGoal({
    project: open(project),
    name: 'goal',
    env: project.env,
    options,
  });
  expect([verdict, project.read('answer'), project.exists('planted')]).toEqual([
    'pass',
    'right',
    false,
  ]);
});

test("a pipeline's step begins again if its reviewer has changed its artifact", async () => {
  const project = pipelines.pipelineProject(
    [pipelines.prompt('one', pipelines.gives('answer'))],
    {},
    { work: [fixes] },
  );
  withRecklessReviewer(project);
  const { outcome, attempted, folder } = await pipelines.run(project, {
    verify: true,
    reviewer: 'reckless',
    isolation: 'copy',
  });
  expect([outcome, attempted, project.read(join(folder, 'one/answer'))]).toEqual([
    'completed',
    'one one',
    'right',
  ]);
});

test('under a cost cap, an agent that does not report its usage is ended', async () => {
  const project = brokenProject({});
  withRecklessReviewer(project);
  const { reason, chargedUsd } = await run(project, { agent: 'reckless:gpt-4.1', maxCost: 5 });
  expect([reason, chargedUsd]).toEqual([expect.stringContaining('--max-cost cannot be kept'), 5]);
});

test('a draft and a verification go to the next agent, if the first is out', async () => {
  const project = brokenProject({ work: [fixes] });
  await run(project, { checks });
  project.script({ work: [limited()], review: [limited()] });
  withOther(project, { work: [{ say: plans.CHAIN }] });
  const request = { project: open(project), env: project.env };

  expect(
    (await draftPlan({ ...request, goal: 'Do it', agents: ['claude', 'other'] })).steps,
  ).toHaveLength(3);
  expect(
    await verifyGoal({ ...request, name: 'goal', options: { reviewer: 'claude,other' } }),
  ).toMatchObject({ verdict: 'pass' });
});

const MIXED = plans.plan('One\n**Agent:** other', 'Two\n**Agent:** other', 'Three\nDo it.');

test("a wait for one phase's agent holds back only the phases that have the same", async () => {
  const project = plans.planProject(MIXED);
  const other = withOther(project, { work: [limited()] });
  const { events } = await plans.run(project, {
    independent: true,
    branch: true,
    stopAt: plans.after('3'),
  });

  expect([plans.called(other), plans.commits(project)]).toEqual(['1', ['Phase 3: Three']]);
  expect(events).toContainEqual(
    expect.objectContaining({ type: 'step.held', step: '2', agent: 'other' }),
  );
});

test("one phase's agent being out for good does not end the night for the others", async () => {
  const project = plans.planProject(MIXED);
  withOther(project, { work: [limited(99 * HOUR)] });
  const { outcome } = await plans.run(project, { independent: true });
  expect([outcome, plans.statuses(project)]).toEqual(['limit', 'limit limit completed']);
});

test.each([
  ['**Agent:** codex', ['codex']],
  ['- **Agent**: `Codex:gpt-5`, claude', ['codex:gpt-5', 'claude']],
  ['**Depends on:** none | **Agent:** gemini | **Size:** S', ['gemini']],
  ['Agent: opencode.', ['opencode']],
  ['**Agent:** Claude Code', undefined],
  ['**Agent:** general-purpose', undefined],
  ['**Agent:** tester', undefined],
  ['**Agent:** whoever is free (not Codex)', undefined],
  ['```\n**Agent:** codex\n```', undefined],
])('the line %j gives a phase the agents %j', async (line, agents) => {
  const project = plans.planProject(
    plans.plan(`One\n${line}`),
    {},
    { '.claude/agents/tester.md': '' },
  );
  expect((await previewPlan({ project: open(project) })).steps[0]?.agents).toEqual(agents);
});

test('a phase that names an unknown agent is refused, with its line', async () => {
  const project = plans.planProject(plans.plan('One', 'Two\n**Agent:** codx'));
  await expect(plans.run(project)).rejects.toThrow("Unknown agent 'codx' in Phase 2 (PLAN.md:4)");
  expect(plans.called(project)).toBe('');
});

function personaProject(persona: object) {
  const flow = {
    personas: { writer: persona },
    steps: [pipelines.prompt('one', { persona: 'writer' })],
  };
  return pipelines.pipelineProject([], { 'flow.yaml': JSON.stringify(flow) });
}

test("a persona's adapter names its agent", async () => {
  const project = personaProject({ adapter: 'other', model: 'small' });
  const other = withOther(project, { work: [claimsDone] });
  expect((await pipelines.run(project, { isolation: 'copy' })).outcome).toBe('completed');
  expect([roles(project), other.calls()[0]?.args]).toEqual([
    [],
    expect.arrayContaining(['--model', 'small']),
  ]);
});

test.each([
  [{ adapter: 'codex', permissions: { deny: ['Bash(rm:*)'] } }, /codex cannot be held to the rule/],
  [{ adapter: 'opencode', hooks: { PreToolUse: [{ command: 'true' }] } }, /cannot run the hooks/],
])('a persona that its agent cannot be held to is refused: %j', async (persona, message) => {
  await expect(pipelines.run(personaProject(persona))).rejects.toThrow(message);
});
