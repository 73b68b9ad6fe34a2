import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gitProject, tempFolder } from '@ci/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRedactor } from '../src/index.js';
import { mayBindLocally, Secrets } from '../src/internal.js';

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
  'postgres://${user}:${pass}@${host}',
  'postgres://postgres:postgres@localhost/test',
  'cache_key = "user:42:profile"',
  "expect(pem).toContain('-----BEGIN PRIVATE KEY-----');\nexpect(rest).toBe(theOtherHalfOfTheFile);",
  `-----BEGIN CERTIFICATE-----\n${'MIIDdzCCAl+gAwIBAgIEbG9uZ2VyIHRleHQ'.padEnd(64, 'Zq')}\n-----END CERTIFICATE-----`,
  'password: req.body.password,',
  'connect(user=user, password=db_password)',
  'password = getpass.getpass()',
  'password: Optional[str] = None',
  'bypass = "everything-here"',
  '✓ make-the-tests-pass: completed after 2 iterations',
  'reset-password: interrupted',
  'It asks for a password: something that nobody has.',
  'public_key = "MCowBQYDK2VwAyEAq8Zr2LmX0vB7k3Jd9Wp1Tz5N"',
  `export const ROOT_CERTIFICATE = "-----BEGIN PGP PUBLIC KEY BLOCK-----\n\n${'mQINBGPL0BUBEADmW5Nd'.padEnd(64, 'Zq')}\n`,
  'PWD=/home/user/project',
  'Authorization: `Bearer ${token}`',
  'commit 444f103c0ffee444f103c0ffee444f103c0ffee44',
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
  ['DB_PASSWORD=%s', 'Tr0ub4dor&3!xQ'],
  ['DB_PASS=%s', 'swordfish'],
  ['  password: %s', 'correct-horse-battery'],
  ['Server=db;User Id=sa;Password=%s;Encrypt=true', 'My$ecret!pw'],
  ['aws_secret_access_key = %s', 'q8Zr2LmX0vB7/K7MDENG/bPxRfiCYq8Zr2LmX0vB'],
  ['cookie %s.', ['eyJhbGciOiJIUzI1NiJ9', 'eyJzdWIiOiIxMjM0In0', 'c2lnbmF0dXJlLWhlcmU'].join('.')],
  ['Authorization: Basic %s', 'YWxhZGRpbjpvcGVuc2VzYW1l'],
  ['redis://:%s@cache:6379', 'opensesame'],
  ['sent with %s', `SG.${'aB3'.repeat(7)}a.${'cD4'.repeat(14)}c`],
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
      const masked = new Secrets(env, path).redact(text);
      expect(new Secrets({}, path).redact(`${text} never met`)).toBe(`${masked} never met`);
      expect(masked + readFileSync(path, 'utf8')).not.toContain(secret);
    }),
    { seed: 15 },
  );
});

const base64 = (text: string) => Buffer.from(text).toString('base64');
const ENCODINGS: Record<string, (secret: string) => string> = {
  url: encodeURIComponent,
  'lower-case url': (it) => encodeURIComponent(it).replace(/%../g, (code) => code.toLowerCase()),
  form: (it) => new URLSearchParams({ a: it }).toString().slice(2),
  json: (it) => JSON.stringify(it).slice(1, -1),
  'ascii json': (it) =>
    JSON.stringify(it)
      .slice(1, -1)
      .replace(/[^ -~]|[&<>]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .replaceAll('/', '\\/'),
  base64: (it) => base64(`${it}\n`),
  'base64 after a name': (it) => base64(`u:${it}`),
  'wrapped base64': (it) => base64(`${'x'.repeat(52)}${it}`).replace(/.{76}/g, '$&\n'),
  base64url: (it) => Buffer.from(it).toString('base64url'),
};

test.each(Object.entries(ENCODINGS))(
  'a known value is masked as %s, also once its variable is gone',
  (_, encode) => {
    const folder = tempFolder();
    let count = 0;
    fc.assert(
      fc.property(fc.stringMatching(/^q[a-zA-Z0-9é€&"\\/%+ ?~]{10,60}7$/), (secret) => {
        const path = join(folder, String(count++));
        const text = `before ${encode(secret)} after`;
        const masked = new Secrets({ SHOP_API_KEY: secret }, path).redact(text);
        expect(masked).toMatch(
          /^before (eHh4)*\S{0,4}\[redacted\](\n(\[redacted\])?)*\S{0,5}\n?\S{0,4} after$/,
        );
        expect(new Secrets({}, path).redact(text)).toBe(masked);
      }),
      { seed: 31, numRuns: 60 },
    );
  },
);

test('a private key is masked line by line, even if only a part of it is there', () => {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
  const lines = String(privateKey.export({ type: 'pkcs8', format: 'pem' })).split('\n');
  for (const part of [lines, lines.slice(0, 3), lines.slice(4, 8), lines.slice(9)]) {
    const masked = createRedactor({})(part.join('\n')).split('\n');
    expect(masked.filter((line) => !/^(-----.*|\[redacted\]|)$/.test(line))).toEqual([]);
    expect(masked).toHaveLength(part.length);
  }
});

test('values are learned from every env file that git does not track, however it was saved', () => {
  const project = gitProject({
    '.gitignore': '.env\n.env.local\nlocal/\n',
    '.env.test': 'A_TOKEN=tracked-value-1',
    'app/index.js': '',
  });
  project.write({
    '.env':
      '\ufeffexport A_KEY="first value 1"\r\n  \n# A note\rDB_PASS=ab#second-2 # why\r\nPOSTGRES_PASSWORD=postgres\r\nPORT=30003000',
    'app/.env.local': "DATABASE_URL='postgres://app:third%403@db/app'",
    'local/prod.env': Buffer.from('\ufeffB_SECRET=fourth-4', 'utf16le'),
    'app/.env.example': 'C_SECRET=of-a-template',
    'app/.env/pyvenv.cfg': '',
  });
  const { redact } = new Secrets(project.env).learnEnvFiles(project.path('app'));
  const harmless = 'postgres 30003000 tracked-value-1 of-a-template';
  expect(redact(`first value 1, ab#second-2, third@3, fourth-4, ${harmless}`)).toBe(
    `[redacted], [redacted], [redacted], [redacted], ${harmless}`,
  );
});

test("on macOS the sandbox reaches the user's localhost only if that is allowed", () => {
  expect([[], ['example.com'], ['localhost']].map((it) => mayBindLocally(it, false))).toEqual([
    false,
    false,
    true,
  ]);
  expect(mayBindLocally([], true)).toBe(true);
});

test('a setting that is only about secrets is no secret', () => {
  const env = {
    TOKEN_URL: 'https://auth.example.com/oauth/token',
    ACCESS_TOKEN_EXPIRES_MS: '86400000',
    PASSWORD_HASH_ALGORITHM: 'argon2id',
    SORT_KEY: 'created_at',
  };
  const text = Object.values(env).join(' ');
  expect(createRedactor(env)(text)).toBe(text);
});
