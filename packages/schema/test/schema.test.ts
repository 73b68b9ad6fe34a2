import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  clip,
  configLayerSchema,
  DEFAULT_CONFIG,
  findProblems,
  formatDuration,
  formatUsd,
  listSome,
  mergeConfig,
  parseDuration,
  shellJoin,
  toIterateError,
  toMs,
} from '../src/index.js';
import { bypassesPermissions, unknownKeys } from '../src/internal.js';

test.each([
  ['90', 90_000],
  [90, 90_000],
  ['90s', 90_000],
  ['10m', 600_000],
  ['2h', 7_200_000],
  ['7d', 604_800_000],
  ['1.5h', 5_400_000],
  ['250ms', 250],
])('the duration %s is %d ms', (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});

test.each(['', '-1', '10x', 'm', '1h30m', '1e3'])('"%s" is not a duration', (text) => {
  expect(() => toMs(text)).toThrow('Invalid duration');
});

test('durations are written with their two largest units', () => {
  expect([400, 12_000, 185_000, 7_200_000, 90_000_000].map(formatDuration)).toEqual([
    '0.4s',
    '12s',
    '3m 5s',
    '2h',
    '1d 1h',
  ]);
});

test('a small cost does not read as nothing', () => {
  expect([0, 0.004, 1.5].map(formatUsd)).toEqual(['$0.00', '$0.0040', '$1.50']);
});

test('shortened text and lists show that they were', () => {
  expect(clip('ab😀cd', 4)).toBe('ab…');
  expect(listSome(['a', 'b', 'c'], 2, 10)).toBe('a, b and 8 more');
});

test('a shell splits a joined command back into the same words', () => {
  fc.assert(
    fc.property(fc.array(fc.string(), { minLength: 1 }), (words) => {
      const printed = execFileSync('/bin/sh', ['-c', shellJoin(['printf', '%s\\0', ...words])]);
      expect(printed.toString().split('\0').slice(0, -1)).toEqual(words);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('sections of config merge key by key, and lists replace', () => {
  const config = mergeConfig(
    DEFAULT_CONFIG,
    { claude: { command: 'mine', args: ['a'] } },
    undefined,
    { claude: { args: ['b'] }, model: undefined },
  );
  expect(config.claude).toEqual({ command: 'mine', args: ['b'] });
  expect(DEFAULT_CONFIG.claude).toEqual({ command: 'claude', args: [] });
});

test('a problem in config is named with its key', () => {
  const layer = {
    verification: { maxAttempts: 11, reportFilename: '../x' },
    timeout: 'soon',
    checks: 'npm test',
  };
  expect(findProblems(configLayerSchema, layer)).toEqual([
    expect.stringMatching(/^verification\.maxAttempts: .*10/),
    expect.stringMatching(/^verification\.reportFilename: expected a plain file name/),
    'checks: expected array, received string',
    expect.stringMatching(/^timeout: expected a duration/),
  ]);
  expect(findProblems(configLayerSchema, DEFAULT_CONFIG)).toEqual([]);
});

test('keys that are not settings are found at any depth', () => {
  const layer = { $schema: 'x', check: [], constructor: 1, claude: { arg: [], command: 'x' } };
  expect(unknownKeys(layer)).toEqual(['check', 'constructor', 'claude.arg']);
});

test('every spelling of a permission bypass is recognised', () => {
  const spellings = [
    ['--dangerously-skip-permissions'],
    ['--permission-mode', 'bypassPermissions'],
    ['--permission-mode=bypassPermissions'],
    ['--permission-mode=plan'],
  ];
  expect(spellings.map(bypassesPermissions)).toEqual([true, true, true, false]);
});

test('a system error is given a way out', () => {
  const error = toIterateError(Object.assign(new Error('no space left'), { code: 'ENOSPC' }));
  expect(error).toMatchObject({ code: 'ENOSPC', hint: expect.stringContaining('disk space') });
});
