import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { type TempProject, tempFolder } from '@ci/testkit';
import { describe, expect, onTestFinished, test } from 'vitest';
import { revertEdit } from '../src/integrate/revert-edit.js';
import { DONE } from './goal.js';
import { builds, called, plan, planProject, run, WORKSPACE } from './plan.js';

const until = (file: string) => `until [ -e ~/${file} ]; do sleep 0.02; done`;

test.for([1, 2])(
  'a baseline that holds a lock runs to its end, at --parallel %i',
  async (parallel) => {
    const project = planProject(plan('A'), {
      work: [{ sh: `${until('lock-0')}; ${builds.sh}`, claim: DONE }],
    });
    const lock = '~/lock-$CLAUDE_ITERATE_ATTEMPT';
    const checks = [`mkdir ${lock} && { [ -f p1 ] || sleep 1.5; } && rmdir ${lock}`];
    const { outcome } = await run(project, { branch: true, parallel, checks, evidence: 'off' });
    expect([outcome, readdirSync(project.home).filter((it) => it.startsWith('lock'))]).toEqual([
      'completed',
      [],
    ]);
  },
);

test('two runs side by side get different slots, which are free again afterwards', async () => {
  const meets = (own: string, other: string) =>
    planProject(plan('A'), {
      work: [{ sh: `touch ~/${own}; ${until(other)}; touch p1`, claim: DONE }],
    });
  const [one, other] = [meets('a', 'b'), meets('b', 'a')];
  other.env.HOME = one.home;
  await Promise.all([run(one), run(other)]);
  await run(other, { name: 'again' });
  const slots = [...one.calls('work'), ...other.calls('work')].map(
    ({ env }) => env.CLAUDE_ITERATE_SLOT,
  );
  expect(slots.map(String).sort()).toEqual(['0', '0', '1']);
});

describe('in place, a tick', () => {
  const TODO = '# TODO\n\n- [ ] First\n- [ ] Second\n';
  const options = { file: 'TODO.md', tick: true, verify: false, evidence: 'off' } as const;
  const edits = String.raw`{ echo Mine; sed 's/First$/First, and more/' TODO.md; } > ~/edited; cat ~/edited > TODO.md`;

  test('stays if a check fails only once after it', async () => {
    const project = planProject('', {}, { 'TODO.md': TODO });
    const checks = [String.raw`! grep -q '\[x' TODO.md || ! mkdir ~/failed`];
    expect((await run(project, { ...options, checks })).outcome).toBe('completed');
  });

  test("is taken back without the user's edit", async () => {
    const project = planProject('', {}, { 'TODO.md': TODO });
    const checks = [
      String.raw`! grep -q '\[x' TODO.md || { mkdir ~/edits && { ${edits}; }; false; }`,
    ];
    expect((await run(project, { ...options, checks })).outcome).toBe('blocked');
    expect(project.read('TODO.md')).toBe(`Mine\n${TODO.replace('First', 'First, and more')}`);
  });

  test('that the user has rewritten is left as they wrote it', () => {
    const edit = { before: '{"a": "pending", "b": 1}', after: '{"a": "done", "b": 1}' };
    expect(revertEdit('{"a": "done", "b": 22}', edit)).toBe('{"a": "pending", "b": 22}');
    expect(revertEdit('{"b": 1}', edit)).toBe('{"b": 1}');
  });
});

test("an agent's scratch code gets a suffix that no tool looks for, and the user's keeps its name", async () => {
  const working = '"$(dirname "$CLAUDE_ITERATE_STATUS_FILE")/working"';
  const sh = `cd ${working}; mkdir try; touch try/a.test.ts test_a.py package.json notes.md`;
  const project = planProject(plan('A'), { work: [{ sh: `(${sh})` }, builds] });
  await run(project, { maxAttempts: 1 });
  const [folder] = readdirSync(project.path(`${WORKSPACE}/steps`));
  const path = project.path(`${WORKSPACE}/steps/${folder}/working`);
  project.write({ [`${path}/mine.js`]: '' });
  await run(project);
  expect(readdirSync(path, { recursive: true, encoding: 'utf8' }).sort()).toEqual([
    'mine.js',
    'notes.md',
    'package.json.scratch',
    'test_a.py.scratch',
    'try',
    'try/a.test.ts.scratch',
  ]);
});

test("commit hooks work with a mktemp that ignores TMPDIR unless it is given a name, as Apple's does", async () => {
  const project = planProject(
    plan('A'),
    {},
    { '.claude-iterate.json': '{"commit": {"hooks": true}}' },
  );
  project.write({ '../bin/mktemp': '#!/bin/sh\n[ $# = 2 ] && exec /usr/bin/mktemp "$@"' });
  chmodSync(project.path('../bin/mktemp'), 0o755);
  expect((await run(project, { branch: true, maxAttempts: 1 })).outcome).toBe('completed');
});

const mountArguments = (folder: string) => ['-t', 'tmpfs', '-o', 'size=8m', 'tmpfs', folder];
const mayMount =
  process.getuid?.() === 0 &&
  spawnSync('unshare', ['-m', 'mount', ...mountArguments('/mnt')]).status === 0;

describe.runIf(mayMount)('a full disk is an error, and costs no second agent', () => {
  /** Puts a folder on a small disk of its own. */
  function shrink(folder: string) {
    const saved = tempFolder();
    mkdirSync(folder, { recursive: true });
    execFileSync('cp', ['-a', `${folder}/.`, saved]);
    execFileSync('mount', mountArguments(folder));
    onTestFinished(() => void execFileSync('umount', ['--lazy', folder]));
    execFileSync('cp', ['-a', `${saved}/.`, folder]);
  }
  const fill = (folder: string) => `{ mkdir ~/filled && cat /dev/zero > ${folder}/filler; true; }`;
  const claims = `echo '{"complete": true}' > "$CLAUDE_ITERATE_STATUS_FILE"`;

  test.for([
    ['under the worktrees, as an agent ends', '../home/claude-iterate-worktrees', true, 'agent'],
    ['under the worktrees, during a check', '../home/claude-iterate-worktrees', true, 'check'],
    ['under .git, on a branch', '.git', true, 'agent'],
    ['under .git, in place', '.git', false, 'agent'],
    ['under the whole project', '.', false, 'agent'],
  ] as const)('%s', async ([, name, branch, who]) => {
    const project: TempProject = planProject(plan('A'), {}, { '.gitignore': 'filler\nout' });
    const folder = project.path(name);
    project.script({
      work: [{ sh: `${builds.sh}; ${claims}; ${who === 'agent' ? fill(folder) : ':'}` }],
    });
    shrink(folder);
    const checks = [`test -f p1 && ${fill(folder)} && head -c 99999 /dev/zero > out`];
    const options = { branch, checks, baseline: false, maxAttempts: 3 };
    expect(await run(project, options)).toMatchObject({
      outcome: 'error',
      reason: expect.stringMatching(/is full|no space left/i),
    });
    rmSync(`${folder}/filler`);
    expect(await run(project, options)).toMatchObject({ outcome: 'completed', costUsd: 0.25 });
    expect(called(project)).toBe('1');
  });

  test('even if git does not say so', async () => {
    const project = planProject(plan('A'));
    const fails = "[ ! -e ~/filled ] || { echo 'fatal: I/O error' >&2; exit 128; }";
    project.write({ '../first/git': `#!/bin/sh\n${fails}\nPATH=\${PATH#*:} exec git "$@"` });
    chmodSync(project.path('../first/git'), 0o755);
    project.env.PATH = `${project.path('../first')}:${project.env.PATH}`;
    const sh = `cat /dev/zero > ${project.path('.git/filler')}; mkdir ~/filled`;
    project.script({ work: [{ sh }] });
    shrink(project.path('.git'));
    expect((await run(project, { branch: true })).reason).toContain('.git is full');
  });
});

test("commit hooks include those in the user's config, if git has such", async ({ skip }) => {
  const project = planProject(
    plan('A'),
    {},
    { '.claude-iterate.json': '{"commit": {"hooks": true}}' },
  );
  project.git('config', 'hook.lint.event', 'pre-commit');
  project.git('config', 'hook.lint.command', 'touch ~/hooked');
  project.git('commit', '--allow-empty', '--message', 'Hooked');
  skip(!project.exists('../home/hooked'));
  rmSync(project.path('../home/hooked'));
  await run(project, { branch: true });
  expect(project.exists('../home/hooked')).toBe(true);
});

test("a setup's error is not crowded out by the notices after it", async () => {
  const setup = 'echo "no such host"; for it in 1 2 3 4 5; do echo "npm notice $it"; done; false';
  const { reason } = await run(planProject(plan('A')), { branch: true, setup });
  expect(reason).toMatch(/\(exit 1\): no such host$/);
});

test('scratch code that a hidden check needs keeps its name', async () => {
  const path = '"$(dirname "$CLAUDE_ITERATE_STATUS_FILE")/working/out.js"';
  const project = planProject(plan('A'), {
    work: [{ ...builds, sh: `${builds.sh}; touch ${path}` }],
  });
  const hiddenChecks = ['ls "$CLAUDE_ITERATE_WORKSPACE"/steps/*/working/out.js'];
  expect((await run(project, { hiddenChecks, maxAttempts: 1 })).outcome).toBe('completed');
});
