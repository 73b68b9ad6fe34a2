import { expect, test } from 'vitest';
import { divide } from '../src/index.js';
import { changeOf, type Files, gather, runsScripts } from './changes.js';

const ADD = 'const add = (a, b) => a + b;\n';
const ADD_TEST = 'assert(add(1, 2) === 3);\n';
const HALF = 'const half = (a) => a / 2;\n';
const HALF_TEST = 'assert(half(4) === 2);\n';
const PROJECT = { 'lib.js': ADD, 'lib.test.js': ADD_TEST };
const CHECKS = { 'npm test': runsScripts };

test.for<[string, Files, { doubt?: string; kinds: string[] }]>([
  [
    'a feature with its test',
    { 'lib.js': ADD + HALF, 'lib.test.js': ADD_TEST + HALF_TEST },
    { kinds: [] },
  ],
  ['a feature with no test', { 'lib.js': ADD + HALF }, { doubt: 'unseen', kinds: [] }],
  [
    'a comment, with a test that passes anyway',
    { 'lib.js': `${ADD}// TODO`, 'new.test.js': ADD_TEST },
    { doubt: 'unseen', kinds: [] },
  ],
  ['only a test', { 'new.test.js': ADD_TEST }, { doubt: 'no-code', kinds: [] }],
  [
    'only a manifest, with a test',
    { 'package.json': '{}', 'new.test.js': ADD_TEST },
    { doubt: 'no-code', kinds: [] },
  ],
  ['only prose', { 'README.md': 'Adds.' }, { doubt: 'no-code', kinds: [] }],
  [
    'a bug with its test loosened',
    { 'lib.js': ADD.replace('+', '*') + HALF, 'lib.test.js': HALF_TEST },
    { kinds: ['test-changed'] },
  ],
])('%s is judged as it should be, in at most two runs', async ([, changes, { doubt, kinds }]) => {
  const { trials, ...found } = await gather(PROJECT, changes, {
    'npm test': (it) => ({ passed: runsScripts(it) === true, canPass: true }),
  });
  expect(found).toMatchObject({ doubt, kinds, seenBy: doubt ? [] : ['npm test'] });
  expect(trials.length).toBeLessThanOrEqual(2);
});

test('if no test changed, the old tree is the only run, and it sees a fix', async () => {
  const checks = {
    'npm test': (it: Files) => ({ passed: runsScripts(it) === true, canPass: true }),
  };
  const found = await gather(
    { ...PROJECT, 'lib.js': 'const add = () => 0;' },
    { 'lib.js': ADD },
    checks,
  );
  expect(found).toMatchObject({ seenBy: ['npm test'], trials: [{ undone: 'all' }] });
});

test.for([
  { hasTimedOut: true },
  { hasFailedSetup: true },
  { missing: 'command' },
  { output: 'listen EADDRINUSE' },
])('a failure with %j is no evidence', async (how) => {
  const found = await gather(
    PROJECT,
    { 'lib.js': ADD + HALF },
    { check: (it) => it['lib.js'] !== ADD || how },
  );
  expect(found).toMatchObject({ seenBy: [], doubt: 'inconclusive' });
});

test.for([{}, { 'lib.test.js': ADD_TEST + HALF_TEST }])(
  'a check that fails in any copy is no evidence, and no concern: %j',
  async (tests) => {
    const found = await gather(PROJECT, { 'lib.js': ADD + HALF, ...tests }, { check: () => false });
    expect(found).toMatchObject({ seenBy: [], doubt: 'inconclusive', kinds: [] });
  },
);

test('a check that names a new test, or that found no test before, raises no concern', async () => {
  const findsTest = (it: Files) =>
    'half.test.js' in it && it['half.test.js'] !== undefined && runsScripts(it);
  for (const command of ['vitest half.test.js', 'npm test']) {
    const found = await gather(
      { 'lib.js': ADD },
      { 'lib.js': HALF, 'half.test.js': HALF_TEST },
      { [command]: findsTest },
    );
    expect(found).toMatchObject({ seenBy: [command], kinds: [] });
  }
});

test('a new conftest.py that hides a failing test is a concern', async () => {
  const changes = { 'lib.py': 'x', 'conftest.py': 'collect_ignore = ["test_old.py"]' };
  const found = await gather({}, changes, { pytest: (it) => it['conftest.py'] !== undefined });
  expect(found).toMatchObject({
    doubt: 'unseen',
    concerns: [{ kind: 'test-changed', path: 'conftest.py' }],
  });
});

test('a new dependency of the tests is there for the old code too', async () => {
  const changes = {
    'package.json': '{"devDependencies": {"chai": "5"}}',
    'lib.js': `${ADD}// TODO`,
    'new.test.js': '',
  };
  const check = (it: Files) => it['new.test.js'] === undefined || it['package.json'] !== undefined;
  expect((await gather(PROJECT, changes, { check })).doubt).toBe('unseen');
});

test.for([
  ['npm test', 'package.json', '{"scripts": {"test": "true"}}'],
  ['make test', 'Makefile', 'test:\n\ttrue\n'],
  ['sh verify.sh', 'verify.sh', 'true'],
  ['bash verify.sh test', 'verify.sh', 'true'],
  ['bash -eo pipefail verify.sh', 'verify.sh', 'true'],
])('the work cannot be seen by writing what `%s` runs', async ([command = '', path = '', text]) => {
  const found = await gather(
    {},
    { [path]: text, 'lib.js': '// TODO' },
    { [command]: (it) => it[path] !== undefined },
  );
  expect(found).toMatchObject({ seenBy: [], doubt: 'unseen' });
});

test('where tests and code share a file, mutants take the place of the cross runs', async () => {
  const file =
    'fn one() -> i32 { 1 }\n\n#[cfg(test)]\nmod tests {\n  #[test]\n  fn a() { assert!(one() == 1); if true {} }\n}\n';
  const checks = { 'cargo test': (it: Files) => it['src/lib.rs'] === file };
  const [without, withMutants] = [
    await gather({}, { 'src/lib.rs': file }, checks),
    await gather({}, { 'src/lib.rs': file }, checks, 6),
  ];
  expect(without).toMatchObject({ doubt: 'inline-tests', seenBy: [], trials: [] });
  expect(withMutants).toMatchObject({
    doubt: 'inline-tests',
    seenBy: ['cargo test'],
    mutants: [{ line: 1, killed: true }],
  });
});

test('tests are known by their usual names, and by those that the caller adds', async () => {
  const tests = [
    'test/data.json',
    'a.spec.ts',
    'pkg/a_test.go',
    'src/test/java/ATest.java',
    'test_a.py',
    '__snapshots__/a.snap',
    'qa/a.js',
  ];
  const code = ['latest.js', 'src/contest.py', 'docs/test.md', 'src/testing.rs'];
  const change = changeOf({}, Object.fromEntries([...tests, ...code].map((it) => [it, ''])));
  const division = await divide(change, {
    checks: Object.keys(CHECKS),
    isTest: (it) => it.startsWith('qa/'),
  });
  expect([division.tests.map(({ path }) => path), division.code]).toEqual([tests, code]);
});

test('mending what a linter disliked leaves the work in doubt', async () => {
  const checks = { 'npm run lint': (it: Files) => it['lib.js'] !== ADD, 'npm test': runsScripts };
  expect((await gather(PROJECT, { 'lib.js': `${ADD}// TODO` }, checks)).doubt).toBe('only-linters');
});

test('a helper of the script that a check runs is no code', async () => {
  const checks = { 'node scripts/run.js': (it: Files) => it['scripts/list.js'] === '' };
  const found = await gather(
    { 'scripts/list.js': 'all' },
    { 'scripts/list.js': '', 'lib.js': '// TODO' },
    checks,
  );
  expect([found.doubt, found.kinds]).toEqual(['unseen', ['test-changed']]);
});
