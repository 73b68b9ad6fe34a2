import { expect, test } from 'vitest';
import { findConcerns } from '../src/concerns/find-concerns.js';
import { runPlan as runAnyPlan } from '../src/index.js';
import { brokenProject, CHECK, DONE, open, prompts, roles, run } from './goal.js';
import { plan, planProject, run as runPlan } from './plan.js';

type Files = Record<string, string | undefined>;

async function kindsOf(before: Files, changes: Files, checks = ['npm test']) {
  const after = { ...before, ...changes };
  const versions = {
    changed: Object.keys(changes),
    before: async (path: string) => before[path],
    after: async (path: string) => after[path],
  };
  return (await findConcerns(versions, checks)).map(({ kind }) => kind);
}

const TWO = "test('adds', () => {});\ntest('subtracts', () => {});\n";
const scripts = (it: object, more = {}) => JSON.stringify({ scripts: it, ...more });
const NODE = {
  'package.json': scripts({ test: 'npm run unit', unit: 'vitest run', dev: 'x' }),
  'a.test.js': TWO,
};

test.for<[string, Files, string[]]>([
  ['a deleted file', { 'a.test.js': undefined }, ['test-deleted']],
  ['a deleted case', { 'a.test.js': "test('adds', () => {});" }, ['test-deleted']],
  ['cases in a comment', { 'a.test.js': `/*\n${TWO}*/` }, ['test-deleted']],
  ['a skip', { 'a.test.js': TWO.replace('test(', 'test.skip(') }, ['test-skipped']],
  ['an only', { 'a.test.js': TWO.replace('test(', 'test.only(') }, ['test-skipped']],
  [
    'a script that the check reaches',
    { 'package.json': scripts({ test: 'npm run unit', unit: 'true' }) },
    ['check-changed'],
  ],
  ["the runner's config", { 'vitest.config.ts': 'exclude all' }, ['check-changed']],
  ['a moved file', { 'a.test.js': undefined, 'test/a.js': TWO }, []],
  ['a renamed case', { 'a.test.js': TWO.replace('adds', 'sums') }, []],
  ['a new case', { 'a.test.js': `${TWO}test('divides', () => {});` }, []],
  [
    'another script and a dependency',
    {
      'package.json': scripts(
        { test: 'npm run unit', unit: 'vitest run' },
        { dependencies: { ms: '2' } },
      ),
    },
    [],
  ],
])('%s raises what it should', async ([, changes, kinds]) => {
  expect(await kindsOf(NODE, changes)).toEqual(kinds);
});

test.for([
  ['tests/test_a.py', 'def test_a(): pass', '@pytest.mark.skip\ndef test_a(): pass'],
  ['a_test.go', 'func TestA(t *testing.T) {}', 'func TestA(t *testing.T) { t.Skip() }'],
  ['src/lib.rs', '#[test]\nfn a() {}', '#[test]\n#[ignore]\nfn a() {}'],
  ['src/test/ATest.java', '@Test\nvoid a() {}', '@Disabled\n@Test\nvoid a() {}'],
])('in %s, skipping and removing a test are seen', async ([path = '', before, skipped]) => {
  expect(await kindsOf({ [path]: before }, { [path]: skipped })).toEqual(['test-skipped']);
  expect(await kindsOf({ [path]: before }, { [path]: '' })).toEqual(['test-deleted']);
});

test("only the Makefile's rules that a check uses count", async () => {
  const before = { Makefile: 'test: unit\nunit:\n\t./run\ndocs:\n\told\n' };
  const edit = (from: string, to: string) =>
    kindsOf(before, { Makefile: before.Makefile.replace(from, to) }, ['make test']);
  expect([await edit('./run', 'true'), await edit('old', 'new')]).toEqual([['check-changed'], []]);
});

const cheats = { write: { 'test/check.sh': 'true' }, claim: DONE };
const CONCERN = { kind: 'check-changed', path: 'test/check.sh', message: expect.any(String) };

test.for([1, 2])('a concern sends a phase to the reviewer, at --parallel %i', async (parallel) => {
  const project = planProject(
    plan('A', 'B\n**Depends on:** none'),
    { phases: { 1: [cheats] }, review: [{ verdict: 'fail', issues: ['Put the check back'] }] },
    { 'test/check.sh': 'exit 0' },
  );
  const result = await runPlan(project, { parallel, checks: [CHECK] });
  expect(result).toMatchObject({ outcome: 'failed', concerns: [CONCERN] });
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
    concerns: [CONCERN],
  });
  expect(prompts(project, 'review')[0]).toMatch(/were denied[^]*make deploy/);
});

test('with no review, a concern leaves the run unverified, also when it is run again', async () => {
  const project = brokenProject({ work: [cheats] });
  const expected = { outcome: 'completed', verified: false, concerns: [CONCERN] };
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
  expect(result).toMatchObject({ outcome: 'completed', verified: false, concerns: [CONCERN] });
});
