import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { gitVersion } from '@ci/sandbox';

const FILES = {
  'package.json': '{ "type": "module" }\n',
  'sum.js': `export function sum(numbers) {
  return numbers.reduce((total, number) => total - number);
}
`,
  'sum.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sum } from './sum.js';

test('adds numbers', () => assert.equal(sum([1, 2, 3]), 6));
test('an empty list adds up to zero', () => assert.equal(sum([]), 0));
`,
};

/** Makes a git project whose `sum` has two bugs, and gives its folder. */
export async function createDemoProject(): Promise<string> {
  await gitVersion(tmpdir(), process.env);
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'claude-iterate-demo-')));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(root, name), text);
  const git = (...args: string[]): Buffer =>
    execFileSync('git', args, { cwd: root, env: demoEnv(root), stdio: 'pipe' });
  git('init');
  git('add', '.');
  git('-c', 'user.name=demo', '-c', 'user.email=demo@localhost', 'commit', '-m', 'Add sum');
  return root;
}

/** An environment in which neither the user's config nor their git's applies. */
export function demoEnv(root: string): NodeJS.ProcessEnv {
  return {
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: join(root, '.git', 'no-home'),
    GIT_CONFIG_NOSYSTEM: '1',
  };
}
