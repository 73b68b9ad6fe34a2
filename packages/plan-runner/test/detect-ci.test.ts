import { type FileTree, gitProject, plainProject } from '@ci/testkit';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { detect } from '../src/index.js';
import { DONE, run } from './goal.js';

const MANIFEST = {
  'package.json': JSON.stringify({
    scripts: { test: 'vitest run', build: 'tsc', lint: 'dead', ship: 'npm publish' },
  }),
  'package-lock.json': '',
};
const found = (files: FileTree) => detect({ project: plainProject({ ...MANIFEST, ...files }) });
const reasons = ({ leftOut }: Awaited<ReturnType<typeof found>>) =>
  Object.fromEntries(leftOut.map(({ command, reason }) => [command, reason]));
const steps = (...list: (string | object)[]) =>
  list.map((it) => (typeof it === 'string' ? { run: it } : it));
const workflow = (jobs: object, on: unknown = 'pull_request', name = 'ci') => ({
  [`.github/workflows/${name}.yml`]: stringify({ on, jobs }),
});
const job = (...list: (string | object)[]) => workflow({ test: { steps: steps(...list) } });

describe('GitHub Actions', () => {
  test("the checks and the setup are CI's, in its order, and not the manifest's", async () => {
    const files = job({ uses: 'actions/checkout@v4' }, 'npm ci', 'npm run build\nnpm test');
    expect(await found(files)).toMatchObject({
      checks: ['npm run build', 'npm test'],
      setup: 'npm ci',
      sources: { 'npm run build': '.github/workflows/ci.yml' },
      leftOut: [],
    });
  });

  test.for<[unknown, boolean]>([
    [['push', 'pull_request'], true],
    ['push', true],
    [{ push: { branches: ['main'] } }, false],
    [{ push: { tags: ['v*'] } }, false],
    [{ pull_request: { types: ['closed'] } }, false],
    [{ schedule: [{ cron: '0 0 * * *' }] }, false],
  ])('a workflow on %j is read: %s', async ([on, isRead]) => {
    const { checks } = await found(workflow({ a: { steps: steps('node gate.js') } }, on));
    expect(checks.includes('node gate.js')).toBe(isRead);
  });

  test('it says which steps it leaves out, and why', async () => {
    const detection = await found(
      workflow({
        test: {
          steps: steps(
            'npm test',
            { run: 'node live.js', env: { API_KEY: '${{ secrets.API_KEY }}' } },
            { run: 'node flaky.js', 'continue-on-error': true },
            'npm run ship',
          ),
        },
        store: { services: { db: { image: 'postgres' } }, steps: steps('node db.js') },
        site: { environment: 'production', steps: steps('node site.js') },
        windows: { 'runs-on': 'windows-latest', steps: steps('node win.js') },
        onMain: { if: "github.ref == 'refs/heads/main'", steps: steps('node main.js') },
      }),
    );
    expect([detection.checks, reasons(detection)]).toEqual([
      ['npm test'],
      {
        'node live.js': 'needs a secret',
        'node flaky.js': 'may fail in CI',
        'npm run ship': 'publishes or deploys',
        'node db.js': 'needs a service',
        'node site.js': 'publishes or deploys',
        'node win.js': 'is for another platform or toolchain',
      },
    ]);
  });

  test.for([
    'node a.js ${{ github.event.pull_request.title }}',
    'node a.js "${{ steps.find.outputs.files }}"',
    "node a.js ${{ hashFiles('x') }}",
    'node a.js ${{ not an expression',
    'node a.js $GITHUB_SHA',
    { run: 'node a.js $TITLE', env: { TITLE: '${{ github.head_ref }}' } },
    { run: 'node a.js', 'working-directory': '${{ needs.find.outputs.folder }}' },
  ])('%j never becomes a command', async (step) => {
    const { checks, setup, leftOut } = await found(job('npm test', step));
    expect([checks, setup, leftOut]).toMatchObject([
      ['npm test'],
      'npm ci',
      [{ reason: expect.stringContaining('only CI can resolve') }],
    ]);
  });

  test('a matrix of tasks gives each task, and one of versions gives one run', async () => {
    const { checks } = await found(
      workflow({
        gates: {
          strategy: { matrix: { task: ['build', 'lint'] } },
          steps: steps('npm run ${{ matrix.task }}'),
        },
        test: {
          strategy: { matrix: { node: [20, 22], os: ['ubuntu-latest', 'windows-latest'] } },
          'runs-on': '${{ matrix.os }}',
          steps: steps('npm test', { if: "matrix.os == 'windows-latest'", run: 'node win.js' }),
        },
      }),
    );
    expect(checks).toEqual(['npm run build', 'npm run lint', 'npm test']);
  });

  test('a step keeps its folder and its variables, as text', async () => {
    const step = { run: 'npm test', 'working-directory': 'web', env: { MODE: 'a; b', CI: true } };
    expect((await found({ ...job(step), 'web/package.json': '{}' })).checks).toEqual([
      "cd web && MODE='a; b' npm test",
    ]);
  });

  test("the project's own actions and workflows are followed", async () => {
    const shared = { steps: steps({ uses: './.github/install' }, 'npm run ${{ inputs.task }}') };
    const detection = await found({
      ...workflow({ call: { uses: './.github/workflows/shared.yml', with: { task: 'test' } } }),
      ...workflow({ shared }, 'workflow_call', 'shared'),
      '.github/install/action.yml': stringify({ runs: { steps: steps('npm ci --no-audit') } }),
    });
    expect(detection).toMatchObject({ checks: ['npm run test'], setup: 'npm ci --no-audit' });
  });

  test('the manifest gives the tests that CI lacks, and all if its file cannot be read', async () => {
    expect((await found(job('npm run build'))).checks).toEqual(['npm run build', 'npm test']);
    expect(await found({ '.github/workflows/ci.yml': 'on: [' })).toEqual({
      ...(await found({})),
      leftOut: [expect.objectContaining({ reason: 'is not valid YAML' })],
    });
  });

  test('a file with a byte order mark and CRLF is read as a clean one', async () => {
    const path = '.github/workflows/ci.yml';
    const text = job('npm run build\nnpm test')[path] ?? '';
    expect((await found({ [path]: `\ufeff${text.replaceAll('\n', '\r\n')}` })).checks).toEqual([
      'npm run build',
      'npm test',
    ]);
  });
});

test("GitLab's jobs for a merge request are taken in the order of their stages", async () => {
  const detection = await found({
    'ci/base.yml': '.node:\n  before_script: [npm ci]\n.gate:\n  script: [node gate.js]\n',
    '.gitlab-ci.yml': `
include: [{ local: /ci/base.yml }]
unit: { extends: .node, script: [npm test, !reference [.gate, script]] }
compile:
  stage: build
  script: npm run build
  rules: [{ if: '$CI_PIPELINE_SOURCE == "merge_request_event"' }]
nightly: { script: node slow.js, rules: [{ if: '$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH' }] }
byHand: { script: node hand.js, when: manual }
store: { services: [postgres], script: node db.js }
stamp: { script: node stamp.js $CI_COMMIT_SHA }
site: { stage: deploy, script: node site.js }
`,
  });
  expect([detection.checks, detection.setup, reasons(detection)]).toEqual([
    ['npm run build', 'npm test', 'node gate.js'],
    'npm ci',
    {
      'node db.js': 'needs a service',
      'node stamp.js $CI_COMMIT_SHA': expect.stringContaining('only CI can resolve'),
      'node site.js': 'publishes or deploys',
    },
  ]);
});

test('detect runs nothing', async () => {
  const project = plainProject(job('node -e "$(touch ran)"', 'sh gate.sh'));
  project.write({ 'gate.sh': 'touch ran' });
  const { checks } = await detect({ project, env: project.env, sandbox: false });
  expect([checks.includes('sh gate.sh'), project.exists('ran')]).toEqual([true, false]);
});

describe('a detected check that no work can move', () => {
  const start = async (lint: string, prompt = 'Add a greeting') => {
    const project = gitProject({
      'package.json': JSON.stringify({ scripts: { lint } }),
      'lint.sh': 'echo No configuration was found; exit 2',
    });
    project.script({ work: [{ sh: 'echo hello >> greeting', claim: DONE }] });
    const options = { prompt, auto: true, sandbox: false, maxIterations: 3 };
    return { ...(await run(project, options)), agents: project.calls('work').length };
  };

  test.for(['no-such-linter .', 'sh lint.sh'])(
    '%s blocks the run after one agent, and the flag is named',
    async (lint) => {
      expect(await start(lint)).toMatchObject({
        outcome: 'blocked',
        agents: 1,
        hint: expect.stringContaining('--check'),
      });
    },
  );

  test('unless the task is to mend it', async () => {
    expect((await start('sh lint.sh', 'Make the lint pass')).agents).toBe(3);
  });
});
