import type { RunOptions } from '@ci/schema';
import { RUN_OPTION_ROWS, takes } from '@ci/schema/internal';
import { gitProject, type TempProject } from '@ci/testkit';
import { createWorkspace, openWorkspace } from '@ci/workspace';
import { describe, expect, test } from 'vitest';
import { prepareRun, preview, type RunOrder, run } from '../src/index.js';
import { brokenProject, CHECK, config, fixes, open, plods, run as runGoal } from './goal.js';
import { command, pipelineProject } from './pipeline.js';
import { CHAIN } from './plan.js';

const ORDERS = {
  goal: { kind: 'goal', name: 'goal', prompt: 'Do it' },
  plan: { kind: 'plan' },
  pipeline: { kind: 'pipeline', file: 'flow.yaml', root: '../runs' },
} as const;

/** A value for each setting that some kind of run does not take. */
const SET: RunOptions = {
  auto: true,
  checks: ['true'],
  hiddenChecks: ['true'],
  baseline: true,
  evidence: 'off',
  mutants: 6,
  tests: ['qa'],
  protect: ['PLAN.md'],
  freeze: ['PLAN.md'],
  sandbox: true,
  allowHosts: ['example.com'],
  allowEnv: ['A_KEY'],
  allowRead: ['~/.aws'],
  base: 'main',
  sync: true,
  fresh: true,
  skipPassing: true,
  minimize: 'echo 1',
  maximize: 'echo 1',
  target: 1,
  branch: true,
  pr: true,
  setup: 'true',
  parallel: 2,
  ahead: true,
  independent: true,
  reading: 1,
  tick: true,
  isolation: 'copy',
  mode: 'iterative',
  maxIterations: 7,
  delay: 7,
  stagnationThreshold: 7,
  queue: 'redis://127.0.0.1:1',
  remote: 'origin',
  lease: '7s',
};

const projectWith = (settings: object = {}) =>
  gitProject({
    'PLAN.md': CHAIN,
    'flow.yaml': JSON.stringify({ steps: [command('a', 'true')] }),
    ...config(settings),
  });
const prepare = (project: TempProject, order: RunOrder, options?: RunOptions) =>
  prepareRun({ ...order, options, project: open(project), env: project.env });

describe.for(['goal', 'plan', 'pipeline'] as const)('a %s', (kind) => {
  const others = RUN_OPTION_ROWS.filter(([key]) => !takes(kind, key)).map(([key]) => key);

  test("refuses each option of another kind's, by name", async () => {
    const project = projectWith();
    for (const key of others)
      await expect(prepare(project, ORDERS[kind], { [key]: SET[key] })).rejects.toThrow(
        `is not for a ${kind}`,
      );
  });

  test('runs with a config that has settings for what only another kind has', async () => {
    const project = projectWith({ parallel: 3, ahead: true, independent: true, isolation: 'copy' });
    const { settings } = await prepare(project, ORDERS[kind]);
    expect(settings.parallel.value).toBe(kind === 'goal' ? 1 : 3);
  });
});

test.for([
  'auto',
  'checks',
  'hiddenChecks',
  'protect',
  'freeze',
  'sandbox',
  'branch',
  'pr',
  'setup',
] as const)("a pipeline refuses the config's %s, until that is turned off", async (key) => {
  const project = projectWith({ [key]: SET[key] });
  await expect(prepare(project, ORDERS.pipeline)).rejects.toMatchObject({
    message: `A pipeline cannot obey ${key} (project config)`,
    hint: expect.stringMatching(/add --no-[\w-]+$/),
  });
  const off = RUN_OPTION_ROWS.find(([it]) => it === key)?.[1].flag?.off;
  const { outcome } = await run(await prepare(project, ORDERS.pipeline, { [key]: off }));
  const resumed = await prepare(project, { name: 'flow' });
  expect([outcome, resumed.order.kind]).toEqual(['completed', 'pipeline']);
});

test('each setting has its value and its source', async () => {
  const project = projectWith({ timeout: '60m', maxAttempts: 4, auto: true });
  project.write({
    '../home/.config/claude-iterate/config.json': '{"maxWait": "1h", "maxAttempts": 9}',
    'package.json': '{"scripts": {"test": "node --test"}}',
  });
  await createWorkspace(open(project), 'goal', { config: { maxCost: 3 } });
  expect((await prepare(project, ORDERS.goal, { sandbox: false })).settings).toMatchObject({
    idleTimeout: { value: '10m', source: 'default' },
    checks: { value: ['npm test'], source: 'detected' },
    maxWait: { value: '1h', source: 'user' },
    timeout: { value: '60m', source: 'project' },
    maxAttempts: { value: 4, source: 'project' },
    maxCost: { value: 3, source: 'workspace' },
    sandbox: { value: false, source: 'option' },
  });
});

describe('a setting that equals its default is obeyed', () => {
  test('parallel, on workers', async () => {
    const onWorkers = { queue: 'redis://127.0.0.1:1', remote: 'origin' };
    const parallelWith = async (settings: object) =>
      (await prepare(projectWith(settings), ORDERS.plan, onWorkers)).settings.parallel.value;
    expect([await parallelWith({}), await parallelWith({ parallel: 1 })]).toEqual([16, 1]);
  });

  test('timeout, in a pipeline', async () => {
    async function timeoutWith(settings: object) {
      const project = pipelineProject([{ id: 'a', exec: { source: 'Do it' } }], config(settings));
      let timeoutMs = 0;
      const agent = {
        async run(request: { timeoutMs: number }) {
          ({ timeoutMs } = request);
          return { ending: { kind: 'finished' as const }, costUsd: 0, text: '', denials: [] };
        },
      };
      await run(
        await prepareRun({ ...ORDERS.pipeline, project: open(project), env: project.env, agent }),
      );
      return timeoutMs / 60_000;
    }
    expect([await timeoutWith({}), await timeoutWith({ timeout: '60m' })]).toEqual([30, 60]);
  });
});

test('a run that began in place is refused a pr that the config has gained since', async () => {
  const project = brokenProject({ work: [plods, fixes] });
  await runGoal(project, { maxIterations: 1 });
  project.write(config({ pr: true }));
  await expect(runGoal(project)).rejects.toThrow('cannot obey pr (project config)');
  expect((await runGoal(project, { pr: false, maxIterations: 5 })).outcome).toBe('completed');
});

test("a program that lends no forge is refused the config's pr, before anything is written", async () => {
  const project = brokenProject({ work: [fixes] }, config({ pr: true }));
  await expect(runGoal(project)).rejects.toThrow('The setting pr (project) needs a forge');
  expect([project.exists('claude-iterate'), project.calls()]).toEqual([false, []]);
  expect((await runGoal(project, { pr: false })).outcome).toBe('completed');
});

test('--allow-host is refused without the sandbox', async () => {
  await expect(
    prepare(projectWith(), ORDERS.goal, { allowHosts: ['example.com'] }),
  ).rejects.toThrow('limits nothing');
});

describe('a workspace remembers its agents', () => {
  const settings = {
    model: 'opus',
    agents: { other: { type: 'claude' }, claude: { model: 'sonnet' } },
  };
  const start = { checks: [CHECK], maxIterations: 1 };
  const agentsOf = async (project: TempProject, options?: RunOptions) =>
    (await preview(await prepare(project, { kind: 'goal', name: 'goal' }, options))).agents;

  test("and keeps the config's model from an agent that it was not meant for", async () => {
    const project = brokenProject({ work: [plods] }, config(settings));
    await runGoal(project, {
      ...start,
      agent: 'other',
      reviewer: 'claude',
      escalate: 'claude:opus',
    });
    expect(await agentsOf(project)).toEqual({
      work: ['other'],
      review: ['claude:sonnet'],
      escalate: ['claude:opus'],
    });
    expect(await agentsOf(project, { reviewer: [], escalate: [] })).toEqual({
      work: ['other'],
      review: ['other'],
      escalate: [],
    });
  });

  test('and their model, until another agent is named', async () => {
    const project = brokenProject({ work: [plods] }, config(settings));
    await runGoal(project, { ...start, model: 'haiku' });
    expect((await agentsOf(project))?.work).toEqual(['claude:haiku']);
    await runGoal(project, { ...start, agent: 'other' });
    expect((await agentsOf(project))?.work).toEqual(['other']);
  });

  test("and which of the config's agents their model was for", async () => {
    const project = brokenProject({ work: [plods] }, config({ ...settings, agent: 'other' }));
    await runGoal(project, { ...start, model: 'haiku' });
    expect((await agentsOf(project, { agent: 'other' }))?.work).toEqual(['other:haiku']);
    expect((await agentsOf(project, { agent: 'claude' }))?.work).toEqual(['claude:sonnet']);
    project.write(config(settings));
    expect((await agentsOf(project))?.work).toEqual(['claude:sonnet']);
  });
});

test('a config that a program gives is refused if a key is no setting', async () => {
  const project = projectWith();
  const misspelt = { check: ['npm test'] } as object;
  const refusal = {
    code: 'UNKNOWN_KEY',
    message: 'Unknown config key: check',
    hint: expect.stringContaining('Did you mean checks?'),
  };
  await expect(createWorkspace(open(project), 'goal', { config: misspelt })).rejects.toMatchObject(
    refusal,
  );
  await createWorkspace(open(project), 'goal');
  await expect(
    (await openWorkspace(open(project), 'goal')).updateConfig(misspelt),
  ).rejects.toMatchObject(refusal);
});

test('a plan that was saved as Windows-1251 is refused, with the line and the remedy', async () => {
  const project = gitProject({
    'PLAN.md': Buffer.from('## Phase 1: A\n\xd1\xe4\xe5\xeb\xe0\xe9\n', 'latin1'),
  });
  await expect(prepare(project, ORDERS.plan)).rejects.toMatchObject({
    message: expect.stringContaining('PLAN.md is not UTF-8: line 2'),
    hint: expect.stringContaining('Save it as UTF-8'),
  });
});

test('a prepared run is good for one start', async () => {
  const project = brokenProject({ work: [fixes] });
  await createWorkspace(open(project), 'goal', { instructions: 'Do it' });
  const prepared = await prepare(project, ORDERS.goal, { verify: false });
  expect((await run(prepared)).outcome).toBe('completed');
  await expect(run(prepared)).rejects.toMatchObject({ code: 'OUTDATED' });
});
