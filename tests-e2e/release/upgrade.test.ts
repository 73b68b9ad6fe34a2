import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gitProject, isAlive, type TempProject, until } from '@ci/testkit';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { cliJson } from '../cli.js';
import { exec, REPOSITORY } from './exec.js';

/** The commit that released format 1. */
const RELEASE = '8cb3976';

const scratch = mkdtempSync(join(tmpdir(), 'iterate-upgrade-'));
const released = join(scratch, 'released');
const claim = { complete: true };

/** A copy of the source without its history cannot build the release, so there the tests are skipped. */
const hasRelease = spawnSync('git', ['cat-file', '-e', RELEASE], { cwd: REPOSITORY }).status === 0;

beforeAll(async () => {
  if (!hasRelease) return undefined;
  mkdirSync(released);
  await exec(REPOSITORY, ['git', 'archive', '--output', join(scratch, 'source.tar'), RELEASE]);
  await exec(released, ['tar', 'xf', '../source.tar']);
  // That release's own script installs what it needs, and builds no more than its CLI.
  await exec(released, ['npm', 'start', '--', '--version']);
  return () => rmSync(scratch, { recursive: true });
});

/** Starts the released CLI, and kills it once `isMidway`. Gives the agents that were at work. */
async function killReleased(project: TempProject, args: string[], isMidway: () => boolean) {
  const child = spawn(
    process.execPath,
    [join(released, 'apps/cli/dist/claude-iterate.cjs'), ...args],
    {
      cwd: project.root,
      env: project.env,
      stdio: 'ignore',
    },
  );
  onTestFinished(() => void child.kill());
  await until(isMidway);
  child.kill('SIGKILL');
  await once(child, 'exit');
  return project.calls().map(({ pid }) => pid);
}

const hasHung = (project: TempProject, ...steps: string[]) =>
  steps.every((step) => project.exists(`../hung-${step}`));
const hangs = (project: TempProject, write: Record<string, string>) => ({
  write,
  sh: `touch "${project.path('../hung-')}$CLAUDE_ITERATE_STEP"`,
  result: null,
  hang: true,
});

test.runIf(hasRelease)(
  'a goal that the release was killed in is finished with its checks, work and cost',
  async () => {
    const project = gitProject();
    project.script({ work: [{ write: { one: '' } }, hangs(project, { two: '' })] });
    const args = ['run', 'task', '--prompt', 'Count', '--check', 'ls one two three', '--no-delay'];
    const agents = await killReleased(project, args, () => hasHung(project, 'goal'));

    project.script({ work: [{ write: { three: '' }, claim }] });
    expect((await cliJson(project, 'resume', 'task')).at(-1)).toMatchObject({
      outcome: 'completed',
      verified: true,
      costUsd: 0.75,
    });
    expect(project.calls('work')).toMatchObject([
      { prompt: expect.stringContaining('ls one two three') },
    ]);
    expect(agents.filter(isAlive)).toEqual([]);
  },
);

test.runIf(hasRelease)(
  'a parallel plan that the release was killed in repeats no landed phase, and keeps work in progress',
  async () => {
    const phase = (id: number, needs: string, files: string) =>
      `## Phase ${id}: Part ${id}\n**Depends on:** ${needs}\n**Check:** \`ls ${files}\`\n\n`;
    const project = gitProject({
      'PLAN.md':
        phase(1, 'none', '1') + phase(2, 'Phase 1', '2 begun-2') + phase(3, 'Phase 1', '3 begun-3'),
    });
    const builds = { sh: 'echo built > "$CLAUDE_ITERATE_STEP"', claim };
    project.script({
      work: [builds],
      phases: { 2: [hangs(project, { 'begun-2': '' })], 3: [hangs(project, { 'begun-3': '' })] },
    });
    const args = ['plan', 'run', '--parallel', '2'];
    const agents = await killReleased(project, args, () => hasHung(project, '2', '3'));

    project.script({ work: [builds] });
    expect((await cliJson(project, ...args)).at(-1)).toMatchObject({ outcome: 'completed' });
    expect(
      project
        .calls('work')
        .map(({ step }) => step)
        .sort(),
    ).toEqual(['2', '3']);
    expect(project.git('ls-tree', '--name-only', 'claude-iterate/plan').split('\n')).toEqual([
      '1',
      '2',
      '3',
      'PLAN.md',
      'begun-2',
      'begun-3',
    ]);
    expect(agents.filter(isAlive)).toEqual([]);
  },
);

test.runIf(hasRelease)(
  'a pipeline that the release was killed in carries on from its artifacts',
  async () => {
    const project = gitProject({
      'flow.yaml': `steps:
  - id: first
    exec: { source: Write a note }
    output_artifacts: [{ name: note, path: output/note }]
  - id: second
    dependencies: [first]
    workspace: { mount: [{ source: ./, target: /src, mode: readwrite }] }
    memory: { inject_artifacts: [{ step: first, artifact: note }] }
    exec: { source: Copy the note }
`,
    });
    project.script({
      phases: { first: [{ write: { 'output/note': 'hello' } }], second: [hangs(project, {})] },
    });
    const args = ['pipeline', 'run', 'flow.yaml', '--workspace', '../runs', '--isolation', 'copy'];
    const agents = await killReleased(project, args, () => hasHung(project, 'second'));

    project.script({ work: [{ sh: 'cp artifacts/note src/note' }] });
    expect((await cliJson(project, 'resume', 'flow')).at(-1)).toMatchObject({
      outcome: 'completed',
    });
    expect(project.calls('work').map(({ step }) => step)).toEqual(['second']);
    expect(project.read('note')).toBe('hello');
    expect(agents.filter(isAlive)).toEqual([]);
  },
);

test.runIf(hasRelease)(
  "the release's library examples compile and run, unchanged, on today's packages",
  async () => {
    const output = await exec(REPOSITORY, ['npx', 'vitest', 'run', 'tests-e2e/libraries.test.ts'], {
      ...process.env,
      EXAMPLES_UNDER_TEST: released,
    });
    expect(output).toMatch(/Tests.*\d+ passed/);
  },
);
