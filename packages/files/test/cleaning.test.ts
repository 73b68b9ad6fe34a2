import { expect, test } from 'vitest';
import { createRedactor, oneLine, printable } from '../src/index.js';

test('the values of secret variables are masked, and ordinary ones are not', () => {
  const redact = createRedactor({
    DB_PASSWORD: 'hunter2hunter2',
    SHORT_TOKEN: 'true',
    KEYBOARD: 'dvorak-left',
    TOKEN_FILE: '/run/token',
  });
  expect(redact('hunter2hunter2 true dvorak-left /run/token')).toBe(
    '[redacted] true dvorak-left /run/token',
  );
});

test.each([
  ['sk-ant-', `api03-${'aB3'.repeat(31)}AA`],
  ['ghp_', 'a'.repeat(36)],
  ['AKIA', 'ABCDEFGHIJKLMNOP'],
  ['Authorization: Bearer ', 'abcdefghijklmnop.qrs'],
  ['postgres://me:', 'opensesame@db'],
  ['-----BEGIN RSA PRIVATE KEY-----\n', 'MIIEowIBAAKCAQEA'],
])('a secret that begins with %j is masked by its shape', (lead, secret) => {
  const masked = createRedactor({})(`see ${lead}${secret}`);
  expect(masked).toContain('[redacted]');
  expect(masked).not.toContain(secret);
});

test('text cannot steer a terminal', () => {
  const hostile = 'a\x1b[2J\x1b]0;title\x07b\x9b1m\x08\u202ec\r\nd\te';
  expect(printable(hostile)).toBe('abc\nd\te');
  expect(oneLine(hostile)).toBe('abc d e');
});
