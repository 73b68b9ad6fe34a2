import { execFileSync } from 'node:child_process';
import { plainProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { readJson, readText } from '../src/index.js';

const TEXT = 'café “déjà”\r\nvu';
const utf16 = () => Buffer.from(`\ufeff${TEXT}`, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a BOM', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16 LE', utf16()],
  ['UTF-16 BE', utf16().swap16()],
])('text saved as %s is read', (_encoding, bytes) => {
  expect(readText(plainProject({ a: bytes }).path('a'))).toBe(TEXT);
});

test.each([
  ['Windows-1251', Buffer.from('# Plan\r\n\r\n\xd4\xe0\xe7\xe0 1', 'latin1'), 3],
  ['Windows-1252', Buffer.from('caf\xe9', 'latin1'), 1],
  ['UTF-8 with a stray byte', Buffer.concat([Buffer.from('✅\na'), Buffer.from([0x92, 0x62])]), 2],
  ['UTF-16 that was cut short', utf16().subarray(0, -1), 2],
])('text saved as %s is refused, with its line and the remedy', (_encoding, bytes, line) => {
  expect(() => readText(plainProject({ a: bytes }).path('a'))).toThrow(
    expect.objectContaining({
      message: expect.stringContaining(`line ${line} cannot be decoded`),
      hint: expect.stringContaining('Save it as UTF-8'),
    }),
  );
});

test('a replacement character that was saved as UTF-8 is read', () => {
  expect(readText(plainProject({ a: 'a\ufffdb' }).path('a'))).toBe('a\ufffdb');
});

test('a missing file is undefined, and what is not text is refused', () => {
  const project = plainProject({
    binary: Buffer.from([1, 0, 2]),
    huge: Buffer.alloc(5 << 20, 'a'),
  });
  execFileSync('mkfifo', [project.path('pipe')]);
  expect(readText(project.path('none'))).toBeUndefined();
  expect(readText(project.path('binary/below'))).toBeUndefined();
  expect(() => readText(project.path('binary'))).toThrow('is not text');
  expect(() => readText(project.path('pipe'))).toThrow('is not a file');
  expect(() => readText(project.path('huge'))).toThrow('limit of 4 MiB');
});

test.each([
  ['{\r\n  "a": 1\r\n  "b": 2\r\n}', 'comma expected at line 3, column 3'],
  ['{\n  "a": 1,\n}', 'line 3'],
  ['{\n  // why\n  "a": 1\n}', 'comment token at line 2'],
  ['{"complete": tr', 'line 1'],
  ['  \n', 'it is empty'],
])('a mistake in %j is placed', (text, message) => {
  expect(() => readJson(plainProject({ a: text }).path('a'))).toThrow(message);
});
