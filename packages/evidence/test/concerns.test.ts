import { expect, test } from 'vitest';
import { divide, findConcerns } from '../src/index.js';

type Files = Record<string, string | undefined>;

async function kindsOf(before: Files, changes: Files, checks = ['npm test']) {
  const after = { ...before, ...changes };
  const versions = {
    changed: Object.keys(changes),
    before: async (path: string) => before[path],
    after: async (path: string) => after[path],
  };
  return findConcerns(await divide(versions, { checks })).map(({ kind }) => kind);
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
