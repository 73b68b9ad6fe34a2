import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { gitVersion } from '@ci/git/internal';

const test = (
  name: string,
  ...assertions: string[]
): string => `import assert from 'node:assert/strict';
import { ${name} } from '../${name}.js';

${assertions.map((it) => `assert.deepEqual(${it});\n`).join('')}`;

const FILES = {
  'package.json': '{ "type": "module" }\n',
  'PLAN.md': `# A small statistics library

One function a file. The tests in test/ say what each must do.

## Phase 1: Fix sum
**Check:** \`node test/sum.js\`

It subtracts, and it throws on an empty list.

## Phase 2: Add median
**Depends on:** none
**Check:** \`node test/median.js\`

## Phase 3: Add range
**Depends on:** none
**Check:** \`node test/range.js\`

## Phase 4: Add describe
**Depends on:** Phases 1-3
**Check:** \`node test/describe.js\`

It gives all three figures in one object.
`,
  'sum.js': `export function sum(numbers) {
  return numbers.reduce((total, number) => total - number);
}
`,
  'test/sum.js': test('sum', 'sum([1, 2, 3]), 6', 'sum([]), 0'),
  'test/median.js': test('median', 'median([30, 4, 10]), 10', 'median([1, 2]), 1.5'),
  'test/range.js': test('range', 'range([4, 1, 9]), 8'),
  'test/describe.js': test('describe', 'describe([1, 2, 6]), { sum: 9, median: 2, range: 5 }'),
};

/** Creates a git project with a plan of four phases, and returns its folder. */
export async function createDemoProject(): Promise<string> {
  await gitVersion(tmpdir(), process.env);
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'claude-iterate-demo-')));
  mkdirSync(join(root, 'test'));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(root, name), text);
  const git = (...args: string[]): Buffer =>
    execFileSync('git', args, { cwd: root, env: demoEnv(root), stdio: 'pipe' });
  git('init');
  git('add', '.');
  git(
    '-c',
    'user.name=demo',
    '-c',
    'user.email=demo@localhost',
    'commit',
    '-m',
    'Add the plan and its tests',
  );
  return root;
}

/** An environment in which neither the user's own config nor their git config applies. */
export function demoEnv(root: string): NodeJS.ProcessEnv {
  return {
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: join(root, '.git', 'no-home'),
    GIT_CONFIG_NOSYSTEM: '1',
  };
}
