import { describe, expect, test } from 'vitest';
import { judgeResult, judgeTry } from '../src/model/gain-rule.js';
import { readNumber } from '../src/model/read-number.js';

/** A small generator with a seed, so that every run of these tests sees the same numbers. */
function randomFrom(seed: number) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return (((mixed ^ (mixed >>> 15)) >>> 0) + 0.5) / 2 ** 32;
  };
}

const gauss = (random: () => number) =>
  Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());

type Machine = (value: number, random: () => number, count: number) => number;

/** Each machine turns a tree's true number into what the run with that count reads. */
const MACHINES = {
  'noise of 5%': (value, random) => value * (1 + 0.05 * gauss(random)),
  'noise, and a drift of 20%': (value, random, count) =>
    value * (1 + 0.05 * gauss(random)) * (1 + 0.2 * Math.sin(count / 40)),
  'noise, and one run in 20 up to three times as slow': (value, random) =>
    value * (1 + 0.05 * gauss(random)) * (random() < 0.05 ? 1.5 + 1.5 * random() : 1),
  'a coarse timer': (value, random) => 10 * Math.round((value * (1 + 0.05 * gauss(random))) / 10),
} satisfies Record<string, Machine>;

function bench(machine: Machine, seed: number, judge = judgeTry) {
  const random = randomFrom(seed);
  let count = 0;
  return (after: number, direction: 'minimize' | 'maximize' = 'minimize', hasVaried = true) => {
    const pairs: number[][] = [];
    for (;;) {
      const answer = judge(pairs, { direction, hasVaried });
      if ('verdict' in answer) return { ...answer, runs: 2 * pairs.length };
      const read = (value: number) => machine(value, random, count++);
      pairs.push(random() < 0.5 ? [read(100), read(after)] : [read(after), read(100)].reverse());
    }
  };
}

const times = <Item>(length: number, make: () => Item) => Array.from({ length }, make);
const shareOf = (flags: boolean[]) => flags.filter(Boolean).length / flags.length;

describe.for(Object.entries(MACHINES))('with %s', ([, machine]) => {
  test('at most 5% of nights with 100 tries and no real gain keep anything', () => {
    const compare = bench(machine, 1);
    const nights = times(Number(process.env.NIGHTS ?? 100), () =>
      times(100, () => compare(100).verdict).includes('gain'),
    );
    expect(shareOf(nights)).toBeLessThanOrEqual(0.05);
  });

  test.for([
    [90, 'minimize'],
    [110, 'maximize'],
  ] as const)(
    'a true gain of ten per cent, to %i, is kept 99 times in 100',
    ([after, direction]) => {
      const compare = bench(machine, 2);
      expect(
        shareOf(times(2000, () => compare(after, direction).verdict === 'gain')),
      ).toBeGreaterThanOrEqual(0.99);
    },
  );

  test('a clear loss stops early', () => {
    const compare = bench(machine, 3);
    const results = times(200, () => compare(150));
    expect(
      shareOf(results.map(({ verdict, runs }) => verdict === 'loss' && runs <= 10)),
    ).toBeGreaterThan(0.9);
  });
});

test('the closing interval holds the true change about 95 times in 100', () => {
  const compare = bench(MACHINES['noise of 5%'], 4, judgeResult);
  const holds = times(2000, () => compare(80).interval ?? []).map(
    ([low = 0, high = 0]) => low <= -20 && -20 <= high,
  );
  expect(shareOf(holds)).toBeCloseTo(0.95, 1);
});

test('a number that never varies costs six runs for a gain, however small, and two otherwise', () => {
  const compare = bench((value) => value, 5);
  expect([99.99, 100, 101].map((it) => compare(it, 'minimize', false))).toMatchObject([
    { verdict: 'gain', before: 100, after: 99.99, runs: 6 },
    { verdict: 'none', runs: 2 },
    { verdict: 'loss', runs: 2 },
  ]);
});

test('equal pairs are not taken for exact once the number has been seen to vary', () => {
  const pairs = times(3, () => [12, 11]);
  expect(judgeTry(pairs, { direction: 'minimize', hasVaried: true })).toEqual({ isSwapped: true });
});

test.for([
  ['42', 42],
  ['took 3 runs\nmean: 12.5ms\n\n', 12.5],
  ['12.5 p95', 12.5],
  ['All files | 87.5% \r\n', 87.5],
  ['\x1b[32m1,234,567 bytes\x1b[0m', 1234567],
  ['1, 2, 3,', 3],
  ['loss=-1.5e-3', -0.0015],
  ['\u22127', -7],
  ['50%\r100%\rsize .5', 0.5],
  ['range 10-20', 20],
  ['It is 7.', 7],
])('the number in %j is %d', ([output, value]) => {
  expect(readNumber(output as string)).toBe(value);
});

test.for([
  ['', 'has no number'],
  ['42\ndone', 'has no number'],
  ['NaN', 'has no number'],
  ['12,5 ms', 'printed 12,5,'],
  ['0,125', 'printed 0,125,'],
  ['version 1.2.3', 'printed 1.2.3,'],
  ['1e999', 'printed 1e999,'],
])('%j has no number that can be trusted', ([output = '', problem = '']) => {
  expect(readNumber(output)).toEqual({ problem: expect.stringContaining(problem) });
});
