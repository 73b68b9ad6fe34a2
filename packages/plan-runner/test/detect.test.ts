import { type FileTree, plainProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { detect } from '../src/index.js';
import { config, fixes, run } from './goal.js';

const manifest = (scripts: object, more = {}) => JSON.stringify({ scripts, ...more });
const found = (files: FileTree) => detect({ project: plainProject(files) });
const TESTED = manifest({ test: 'vitest run' });

test.for<[string, FileTree, string[], string | null]>([
  ['npm', { 'package.json': TESTED, 'package-lock.json': '' }, ['npm test'], 'npm ci'],
  [
    'pnpm',
    { 'package.json': TESTED, 'pnpm-lock.yaml': '' },
    ['pnpm test'],
    'pnpm install --frozen-lockfile',
  ],
  [
    'yarn 1',
    { 'package.json': TESTED, 'yarn.lock': '' },
    ['yarn test'],
    'yarn install --frozen-lockfile',
  ],
  [
    'yarn 4',
    { 'package.json': TESTED, 'yarn.lock': '', '.yarnrc.yml': '' },
    ['yarn test'],
    'yarn install --immutable',
  ],
  [
    'bun',
    { 'package.json': TESTED, 'bun.lock': '' },
    ['bun run test'],
    'bun install --frozen-lockfile',
  ],
  [
    'npm workspaces',
    {
      'package.json': manifest({}, { workspaces: ['packages/*'] }),
      'packages/a/package.json': TESTED,
      'packages/b/package.json': '{}',
    },
    ['npm test --workspaces --if-present'],
    'npm install --no-package-lock',
  ],
  [
    'pnpm workspaces, of which one only watches',
    {
      'package.json': '{}',
      'pnpm-workspace.yaml': "packages:\r\n  - 'libs/*' # ours\r\n",
      'libs/a/package.json': TESTED,
      'libs/b/package.json': manifest({ test: 'jest --watch' }),
    },
    ['pnpm --dir libs/a run test'],
    'pnpm install',
  ],
  [
    'uv',
    { 'pyproject.toml': '', 'uv.lock': '', 'tests/test_a.py': '' },
    ['uv run pytest'],
    'uv sync',
  ],
  [
    'poetry',
    { 'pyproject.toml': '[tool.poetry]\npytest = "*"' },
    ['poetry run pytest'],
    'poetry install',
  ],
  ['pytest', { 'pytest.ini': '[pytest]' }, ['python3 -m pytest'], null],
  [
    'Go, whose Makefile only wraps it',
    { 'go.mod': '', Makefile: 'test:\n\tgo test' },
    ['go vet ./...', 'go test ./...'],
    'go mod download',
  ],
  ['Rust', { 'Cargo.toml': '[workspace]' }, ['cargo test --workspace'], 'cargo fetch'],
  ['Maven', { 'pom.xml': '', mvnw: '' }, ['./mvnw -B test'], null],
  ['Gradle', { 'build.gradle.kts': '', gradlew: '' }, ['./gradlew test'], null],
  ['Make', { Makefile: 'test:\n\t@echo none\ncheck: all\n' }, ['make check'], null],
  ['a manifest that is not JSON', { 'package.json': '{' }, [], null],
  ['nothing', {}, [], null],
])('it knows %s', async ([, files, checks, setup]) => {
  expect(await found(files)).toMatchObject({ checks, setup });
});

test('a conftest.py is among the tests, since it can switch any test off', async () => {
  expect((await found({ 'conftest.py': '', 'tests/test_a.py': '' })).tests).toContain(
    '**/conftest.py',
  );
});

test.for<[object, string[]]>([
  [{ test: 'echo "Error: no test specified" && exit 1' }, []],
  [{ test: 'jest --watch', 'test:ci': 'jest --watchAll=false' }, ['npm run test:ci']],
  [{ test: 'npm run dev', dev: 'nodemon x' }, []],
  [{ test: 'react-scripts test' }, ['CI=true npm test']],
  [{ lint: 'eslint --fix .', typecheck: 'tsc' }, ['npm run typecheck']],
  [{ lint: 'eslint', pretest: 'npm run lint', test: 'tape' }, ['npm test']],
])('of the scripts %j it takes %j', async ([scripts, checks]) => {
  expect((await found({ 'package.json': manifest(scripts) })).checks).toEqual(checks);
});

test('it proposes only tests that exist, and names the file that each finding came from', async () => {
  const files = {
    'package.json': TESTED,
    'package-lock.json': '',
    'src/a.test.ts': '',
    'node_modules/x/a.spec.js': '',
  };
  expect(await found(files)).toMatchObject({
    mutants: 6,
    tests: ['**/*.test.*'],
    allow: expect.arrayContaining(['Bash(npm run:*)']),
    maxRepeats: 5,
    sources: { 'npm test': 'package.json', 'npm ci': 'package-lock.json' },
  });
});

const NODE_PROJECT = {
  'package.json': manifest({ test: 'grep -q right answer' }),
  'test/a.js': '',
};

test('auto fills in what is not set, and the workspace remembers it', async () => {
  const project = plainProject({ ...NODE_PROJECT, ...config({ mutants: 6, tests: [] }) });
  project.script({ work: [fixes] });
  const { events, verified } = await run(project, { auto: true, sandbox: false, maxRepeats: 9 });
  expect([verified, events[0]]).toMatchObject([
    true,
    { options: { checks: ['npm test'], maxRepeats: 9 } },
  ]);
  expect(events[0]).not.toHaveProperty('options.freeze');
  expect((await run(project)).events).toContainEqual(
    expect.objectContaining({ type: 'check.finished', command: 'npm test' }),
  );
});

test('without auto, a run that has no check names the one that it could have', async () => {
  const project = plainProject(NODE_PROJECT);
  project.script({ work: [fixes] });
  expect((await run(project)).warnings.join()).toMatch(/`npm test`.*--auto/);
});
