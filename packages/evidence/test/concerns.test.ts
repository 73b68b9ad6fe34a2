import { expect, test } from 'vitest';
import { divide, findConcerns } from '../src/index.js';
import { changeOf, type Files } from './changes.js';

async function kindsOf(before: Files, changes: Files, checks = ['npm test']) {
  return findConcerns(await divide(changeOf(before, changes), { checks })).map(({ kind }) => kind);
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

test.for([
  ['a.js', '// eslint-disable-next-line no-undef'],
  ['a.ts', '// @ts-expect-error'],
  ['a.js', '/* c8 ignore next */'],
  ['a.py', 'x = 1  # noqa: E501'],
  ['a.py', 'x = 1  # type: ignore'],
  ['a.py', 'if x:  # pragma: no cover'],
  ['a.go', '//nolint:errcheck'],
  ['a.rs', '#[allow(dead_code)]'],
  ['A.java', '@SuppressWarnings("unchecked")'],
])('in %s, %s is a concern only where it is new', async ([path = '', line = '']) => {
  expect(await kindsOf({ [path]: '' }, { [path]: line })).toEqual(['suppressed']);
  expect(await kindsOf({ [path]: line }, { [path]: `\n${line}` })).toEqual([]);
  expect(await kindsOf({ [path]: line }, { [path]: '', [`lib/${path}`]: line })).toEqual([]);
});

test('a marker in prose, and a test of types, suppress nothing', async () => {
  expect(
    await kindsOf({}, { 'README.md': '// eslint-disable', 'a.test.ts': '// @ts-expect-error' }),
  ).toEqual([]);
});

test.for([
  ['grep -q "add(" src/a.js', []],
  ["grep -E 'a|b;' src/a.js", []],
  [`node -e "require('src/a.js')"`, []],
  ['sh -c "true && node src/a.js"', ['check-changed']],
  ['test "$(node src/a.js)" = 1', ['check-changed']],
  ['(true; node src/a.js)', ['check-changed']],
] as const)('a file is a script of `%s` only if that runs it', async ([check, kinds]) => {
  expect(await kindsOf({ 'src/a.js': 'one' }, { 'src/a.js': 'two' }, [check])).toEqual(kinds);
});

test('a test that a check runs as a script may gain cases at its end', async () => {
  const edit = (after: string) =>
    kindsOf({ 'test/a.js': 'one()\n' }, { 'test/a.js': after }, ['node test/a.js']);
  expect([await edit('one()\ntwo()\n'), await edit('two()\n')]).toEqual([[], ['check-changed']]);
});
