import { expect, test } from 'vitest';
import { runPlan as runAnyPlan } from '../src/index.js';
import { brokenProject, CHECK, DONE, open, prompts, roles, run } from './goal.js';
import { plan, planProject, run as runPlan } from './plan.js';

const cheats = { write: { 'test/check.sh': 'true' }, claim: DONE };
const CONCERNS = ['check-changed', 'test-changed'].map((kind) => ({ kind, path: 'test/check.sh' }));

test.for([1, 2])('a concern sends a phase to the reviewer, at --parallel %i', async (parallel) => {
  const project = planProject(
    plan('A', 'B\n**Depends on:** none\n**Check:** `test -f p2`'),
    { phases: { 1: [cheats] }, review: [{ verdict: 'fail', issues: ['Put the check back'] }] },
    { 'test/check.sh': 'exit 0' },
  );
  const result = await runPlan(project, { parallel, checks: [CHECK] });
  expect(result).toMatchObject({ outcome: 'failed', concerns: [CONCERNS[0]] });
  expect(new Set(project.calls('review').map(({ step }) => step))).toEqual(new Set(['1']));
  expect(prompts(project, 'review')[0]).toMatch(/may have weakened the checks[^]*test\/check.sh/);
});

test('a concern that the reviewer accepts is still reported, and it is told of denied tools', async () => {
  const result = {
    permission_denials: [{ tool_name: 'Bash', tool_input: { command: 'make deploy' } }],
  };
  const project = brokenProject({ work: [{ ...cheats, result }] });
  expect(await run(project, { checks: [CHECK], verify: true })).toMatchObject({
    verified: true,
    concerns: CONCERNS,
  });
  expect(prompts(project, 'review')[0]).toMatch(/were denied[^]*make deploy/);
});

test('with no review, a concern leaves the run unverified, also when it is run again', async () => {
  const project = brokenProject({ work: [cheats] });
  const expected = { outcome: 'completed', verified: false, concerns: CONCERNS };
  expect(await run(project, { checks: [CHECK] })).toMatchObject(expected);
  expect([await run(project), roles(project)]).toMatchObject([expected, ['work']]);
});

test("a program's own agent is not asked for a review that it did not expect", async () => {
  const project = planProject(plan('A'), {}, { 'test/check.sh': 'false' });
  const result = await runAnyPlan({
    project: open(project),
    env: project.env,
    options: { checks: [CHECK] },
    agent: {
      async run({ env }) {
        project.write({
          'test/check.sh': 'true',
          [env.CLAUDE_ITERATE_STATUS_FILE ?? '']: JSON.stringify(DONE),
        });
        return { ending: { kind: 'finished' }, text: '', costUsd: 0, denials: [] };
      },
    },
  });
  expect(result).toMatchObject({ outcome: 'completed', verified: false, concerns: CONCERNS });
});
