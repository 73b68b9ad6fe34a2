import { expect, test } from 'vitest';
import { chooseMutants } from '../src/mutants/choose-mutants.js';
import { LANGUAGES } from '../src/mutants/languages.js';
import { withSyntaxTree } from '../src/mutants/parse.js';
import { type Files, gather, runsScripts } from './changes.js';

const SCRIPT =
  '// é 😀 a < b\nfunction f(a, b) {\n  if (a < b) save(a);\n  console.log(1);\n  return a + 1;\n}\n';

test.for([
  ['a.js', SCRIPT],
  ['a.ts', `type T = true;\n${SCRIPT}`],
  ['a.tsx', `const C = <p>a</p>;\n${SCRIPT}`],
  [
    'a.py',
    'def f(a, b):\n    "Compares a < b."\n    if a < b:\n        save(a)\n    print(1)\n    return a + 1\n',
  ],
  [
    'a.go',
    'package p\nfunc f(a, b int) int {\n\tif a < b {\n\t\tsave(a)\n\t}\n\treturn a + 1\n}\n',
  ],
  [
    'a.rs',
    'fn f(a: i32, b: i32) -> i32 {\n    if a < b {\n        save(a);\n    }\n    a + 1\n}\n',
  ],
  [
    'A.java',
    'class A {\n  int f(int a, int b) {\n    if (a < b) save(a);\n    return a + 1;\n  }\n}\n',
  ],
])('%s gets mutants of each kind, which still parse', async ([path = '', after]) => {
  const mutants = await chooseMutants([{ path, after }], 100);
  expect(
    mutants.map(({ change }) => change).filter((it) => !it.endsWith('returns nothing')),
  ).toEqual([
    '`<` becomes `>=` in `a < b`',
    expect.stringMatching(/^`save\(a\);?` is deleted$/),
    '`+` becomes `-` in `a + 1`',
    '`1` becomes `2` in `a + 1`',
  ]);
  expect(mutants.at(-1)?.text).toBe(after?.replace('a + 1', 'a + 2'));
  const grammar = LANGUAGES.find(({ file }) => file.test(path))?.grammar ?? '';
  for (const { text } of mutants)
    expect(await withSyntaxTree(grammar, text, (root) => root.hasError)).toBe(false);
});

test.for([
  [
    'a.go',
    'package p\nfunc f() (n int, err error) {\n\tif ok {\n\t\tn = g\n\t}\n\treturn n, e\n}\n',
    'return *new(int), *new(error)',
  ],
  ['A.java', 'class A { String f() { if (ok) n = g; return n; } }', 'return null;'],
  ['a.rs', 'fn f() -> Option<i32> { if ok { n = g; } return n; }', 'return Default::default();'],
  ['a.py', 'def f():\n    m = g\n    if ok:\n        a.n = g\n    return n\n', 'return None'],
])(
  'in %s a condition is negated, an assignment deleted, and a value lost',
  async ([path = '', after, lost]) => {
    expect(await chooseMutants([{ path, after }], 100)).toMatchObject([
      { change: expect.stringMatching(/ok\)?` is negated/) },
      { change: expect.stringMatching(/n = g;?` is deleted/) },
      { text: expect.stringContaining(lost ?? '') },
    ]);
  },
);

const lines = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => `${line(at)}\n`).join('');

test('mutants lie only on changed lines, one to a hunk before any has two, and are the same each time', async () => {
  const before = lines(30, (at) => `a${at} = b < ${at};`);
  const after = lines(30, (at) =>
    at < 8 || at === 15 || at === 25 ? `c${at} = b < ${at} && d;` : `  a${at} = b < ${at};`,
  ).replaceAll('\n', '\r\n');
  const choose = (most: number) => chooseMutants([{ path: 'a.js', before, after }], most);
  expect((await choose(3)).map(({ line }) => line)).toEqual([
    expect.toSatisfy((it: number) => it <= 8),
    16,
    26,
  ]);
  expect(new Set((await choose(100)).map(({ line }) => line))).toEqual(
    new Set([1, 2, 3, 4, 5, 6, 7, 8, 16, 26]),
  );
  expect(await choose(6)).toEqual(await choose(6));
});

test('with more hunks than mutants, they reach from the first part to the last', async () => {
  const files = Array.from({ length: 12 }, (_, at) => ({
    path: `f${at + 10}.js`,
    after: 'x = 1;',
  }));
  expect((await chooseMutants(files, 3)).map(({ path }) => path)).toEqual([
    'f13.js',
    'f17.js',
    'f21.js',
  ]);
});

test('wording is mutated only if there is nothing else', async () => {
  const changes = async (after: string) =>
    (await chooseMutants([{ path: 'a.js', after }], 6)).map(({ change }) => change);
  expect([await changes("x = 'a';"), await changes("x = 'a'; y = true;")]).toEqual([
    ["`'a'` becomes `'Xa'` in `x = 'a'`"],
    ['`true` becomes `false` in `y = true`'],
  ]);
});

const SIGN = 'function sign(a) {\n  if (a < 0) return -1;\n  return 1;\n}\n';

test('a test that asserts nothing fails on the old code, and lets the mutants survive', async () => {
  const judge = (text: string) =>
    gather({}, { 'lib.js': SIGN, 'lib.test.js': text }, { 'npm test': runsScripts }, 6);
  const [sham, honest] = [
    await judge('sign(1);'),
    await judge('assert(sign(-5) === -1 && sign(0) === 1);'),
  ];
  expect([sham.seenBy, new Set(sham.kinds)]).toEqual([['npm test'], new Set(['mutant-survived'])]);
  expect(sham.concerns[0]).toMatchObject({
    path: 'lib.js',
    line: 2,
    code: 'if (a < 0) return -1;',
  });
  expect([honest.mutants.map(({ killed }) => killed), honest.kinds]).toEqual([
    Array(6).fill(true),
    [],
  ]);
});

test('a mutant that hangs is killed, under a limit drawn from the time of the check', async () => {
  const found = await gather(
    {},
    { 'lib.js': 'let a = 3;\nwhile (a) a -= 1;', 'lib.test.js': 'a;' },
    { 'npm test': runsScripts },
    6,
  );
  expect(found.mutants).toContainEqual(
    expect.objectContaining({ change: '`-=` becomes `+=` in `a -= 1`', killed: true }),
  );
  expect(found.trials.at(-1)?.limits).toEqual(new Map([['npm test', 8000]]));
});

test.for([
  { output: 'a.ts(2,3): error TS2322: Type' },
  { output: 'error[E0308]: mismatched types' },
  { output: 'FAIL\tp [build failed]' },
  { output: '[ERROR] COMPILATION ERROR :' },
  { hasFailedSetup: true },
])('a mutant that ends with %j is not counted', async (how) => {
  const found = await gather(
    {},
    { 'lib.js': SIGN },
    { check: (it) => it['lib.js'] === SIGN || how },
    6,
  );
  expect(found.mutants).toEqual([]);
});

test('a linter kills no mutant', async () => {
  const checks = { 'npm run lint': (it: Files) => it['lib.js'] === SIGN, 'npm test': () => true };
  expect(
    new Set((await gather({}, { 'lib.js': SIGN }, checks, 6)).mutants.map(({ killed }) => killed)),
  ).toEqual(new Set([false]));
});

test('two like tokens of one expression are told apart', async () => {
  const mutants = await chooseMutants([{ path: 'a.js', after: 'x = f(0, 0);' }], 6);
  expect(mutants.map(({ change }) => change)).toEqual([
    '`(0, 0)` becomes `(1, 0)`',
    '`(0, 0)` becomes `(0, 1)`',
  ]);
});
