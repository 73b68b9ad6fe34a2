import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '@ci/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRedactor } from '../src/index.js';
import { createRememberingRedactor } from '../src/internal.js';

test.each([
  'tokenType = "identifier"',
  'passwordLabel = "Password:"',
  'MAX_TOKENS = 10000000',
  'token = "string_literal"',
  'const token = nextBase64Token',
  'secret: Uint8Array',
  'password: "Password:"',
  'PASSWORD_FIELD = "current-password"',
  'apiKey = "ANTHROPIC_API_KEY"',
  'apiKey: process.env.API_KEY',
  'password=${DB_PASSWORD}',
  'token: "${{ secrets.GITHUB_TOKEN }}"',
  'tokenizer = "cl100k_base"',
  'tokenUrl = "https://example.com/oauth2/token"',
  'cache_key = "user_profile_v2"',
  'sort_key = 20240101',
  'if (password === confirmation) return',
  'secretName: database-credentials',
])('ordinary code is left alone: %s', (line) => {
  expect(createRedactor({})(line)).toBe(line);
});

test.each([
  ['password = "%s"', 'correct-horse-battery'],
  ['"apiKey": "%s",', 'q8Zr2LmX0vB7'],
  ['const accessToken: string = "%s";', 'a1b2c3d4e5f60718'],
  ['DB_PASSWORD=%s', 'hunter2hunter2'],
  ['SECRET_KEY_BASE: %s', '9f8e7d6c5b4a3210'],
  ['password: %s', 'only-in-a-file-2'],
  ['STRIPE_KEY=%s', 'x7Kq92mPzL04'],
])('a secret that is assigned is masked: %s', (line, secret) => {
  expect(createRedactor({})(line.replace('%s', secret))).toBe(line.replace('%s', '[redacted]'));
});

test.each([
  [{ PGPASSWORD: 'hunter2' }, 'hunter2'],
  [{ MYSQL_PWD: 'open sesame' }, 'open sesame'],
  [{ SSHPASS: 'open sesame' }, 'open sesame'],
  [{ REDISCLI_AUTH: 'open sesame' }, 'open sesame'],
  [{ DATABASE_URL: 'postgres://app:s3same-0pen@db/app' }, 's3same-0pen'],
  [{ SIGNING_KEY: 'the first long line\nthe second long line' }, 'the second long line'],
])('the secret in %j is masked where it is quoted', (env, secret) => {
  const places = { PWD: '/home/user/app', SSH_AUTH_SOCK: '/home/user/app' };
  expect(createRedactor({ ...env, ...places })(`${secret} /home/user/app`)).toBe(
    '[redacted] /home/user/app',
  );
});

test('a secret that was met once stays masked without its variable, and is not stored', () => {
  const folder = tempFolder();
  let count = 0;
  const secrets = fc.stringMatching(/^[a-zA-Z0-9é]{8,40}$/);
  fc.assert(
    fc.property(secrets, fc.nat(60), (secret, offset) => {
      const path = join(folder, String(count++));
      const text = `${'-'.repeat(offset)}${secret}. ${secret}`;
      const env = { MY_SECRET: secret, OTHER_SECRET: 'never met' };
      const masked = createRememberingRedactor(env, path)(text);
      expect(createRememberingRedactor({}, path)(`${text} never met`)).toBe(`${masked} never met`);
      expect(masked + readFileSync(path, 'utf8')).not.toContain(secret);
    }),
    { seed: 15 },
  );
});
