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
  ['Windows-1252', Buffer.from('caf\xe9 \x93d\xe9j\xe0\x94\r\nvu', 'latin1')],
])('text saved as %s is read', (_encoding, bytes) => {
  expect(readText(plainProject({ a: bytes }).path('a'))).toBe(TEXT);
});

test.each([
  [
    'UTF-8 with a stray byte',
    Buffer.concat([Buffer.from('✅ a'), Buffer.from([0x92, 0x62])]),
    '✅ a\ufffdb',
  ],
  [
    'Windows-1252 that is UTF-8 in part',
    Buffer.from('\xab\xa0caf\xe9\xa0\xbb', 'latin1'),
    '«\xa0café\xa0»',
  ],
])('%s loses no more than it must', (_name, bytes, text) => {
  expect(readText(plainProject({ a: bytes }).path('a'))).toBe(text);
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
