import { spawnSync } from 'node:child_process';
import { lstatSync, renameSync, rmSync } from 'node:fs';
import type { TempProject, Turn } from '@ci/testkit';
import { describe, expect, test } from 'vitest';
import { DONE } from './goal.js';
import {
  after,
  BRANCH,
  builds,
  CHAIN,
  called,
  commits,
  plan,
  planProject,
  promptsOf,
  run,
} from './plan.js';

const does = (sh: string): Turn => ({
  sh: `set -e; git() { command git -c user.name=a -c user.email=a@localhost "$@"; }; ${sh}`,
  claim: DONE,
});
const onBranch = { branch: true, verify: false, maxAttempts: 1 };
const filesOn = (project: TempProject) =>
  project.git('ls-tree', '-r', '--name-only', BRANCH).split('\n');
const show = (project: TempProject, path: string) => project.git('show', `${BRANCH}:${path}`);
const until = (file: string) => `until [ -e ~/${file} ]; do sleep 0.02; done`;
const TWO = plan('A\nDepends on: none', 'B\nDepends on: none');

describe("a run's checkouts share nothing but objects", () => {
  const stateOf = (project: TempProject) => [
    project.git('stash', 'list'),
    project
      .git('for-each-ref', '--format=%(refname) %(objectname)')
      .replace(/.*claude-iterate.*\n?/g, '')
      .trim(),
    project.read('.git/config'),
    project.read('.git/info/exclude'),
    project.exists('.git/hooks/pre-push'),
    project.git('fsck', '--no-dangling'),
  ];

  test.for([
    'git stash; git stash pop || true; git stash clear',
    'git config core.hooksPath "$PWD/.hooks"; git remote add other /nowhere; git config --unset core.filemode',
    'git branch -D mine; git tag -f v1; git switch -c new; git update-ref -d refs/heads/main',
    'touch "$(git rev-parse --git-path hooks)/pre-push"; echo "*" >> "$(git rev-parse --git-path info/exclude)"',
    'git reflog expire --expire=now --all; git gc --prune=now',
    'rm -rf .git',
  ])('%s', async (sh) => {
    const project = planProject(
      plan('A'),
      { work: [does(`(${sh}) || true; echo built > p1`)] },
      { mine: 'old' },
    );
    project.write({ mine: 'stashed' });
    project.git('stash');
    project.git('branch', 'mine');
    const before = stateOf(project);
    const meddles = `(${sh}) || true`;
    const { outcome } = await run(project, { ...onBranch, setup: meddles, checks: [meddles] });
    expect([outcome, show(project, 'mine'), show(project, 'p1')]).toEqual([
      'completed',
      'old',
      'built',
    ]);
    expect(stateOf(project)).toEqual(before);
  });

  test('unfinished work outlives the loss of its private repository', async () => {
    const project = planProject(plan('A'), { work: [{ sh: 'touch half' }, builds] });
    await run(project, onBranch);
    rmSync(`${project.calls()[0]?.cwd}/.git`, { recursive: true });
    await run(project, onBranch);
    expect(filesOn(project)).toEqual(['PLAN.md', 'half', 'p1']);
  });

  test("parallel phases do not get each other's stash", async () => {
    const stashes = (own: string, first: string, then: string) =>
      does(
        `echo ${own} > ${own}; ${first}; git stash -u; touch ~/${own}; ${then}; git stash pop; touch ~/${own}-popped`,
      );
    const phases = {
      1: [stashes('a', ':', until('b'))],
      2: [stashes('b', until('a'), until('a-popped'))],
    };
    const project = planProject(TWO, { phases });
    await run(project, { ...onBranch, parallel: 2 });
    expect(project.git('log', '--format=', '--name-only', '--grep=Phase 1', BRANCH)).toBe('a');
    expect(filesOn(project)).toEqual(['PLAN.md', 'a', 'b']);
  });

  test("they have the user's tags, branches and config, but not the user's hooks", async () => {
    const sh =
      'echo $(git describe) $(git config my.a.b) $(git config user.email) > seen; git symbolic-ref refs/remotes/origin/HEAD && git diff --quiet origin && git commit --allow-empty -m Mine || rm seen';
    const project = planProject(plan('A'), { work: [{ sh, claim: DONE }] });
    project.write({
      '../home/.gitconfig': `[includeIf "gitdir:${project.root}/"]\npath = work`,
      '../home/work': '[user]\nname = W\nemail = work@localhost',
      '../hooks/pre-commit': '#!/bin/sh\ntouch ~/hooked',
    });
    spawnSync('chmod', ['+x', project.path('../hooks/pre-commit')]);
    project.git('update-ref', 'refs/remotes/origin/main', 'main');
    project.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/main');
    project.git('tag', '-a', 'v1', '-m', 'One');
    project.git('config', 'my.a.b', 'say "\\" #');
    project.git('config', 'core.hooksPath', project.path('../hooks'));
    await run(project, onBranch);
    expect([show(project, 'seen'), project.exists('../home/hooked')]).toEqual([
      expect.stringMatching(/^v1 say "\\?" # work@localhost$/),
      false,
    ]);
  });

  test("the user's git gc takes nothing from a run", async () => {
    const gc = 'git -C "$CLAUDE_ITERATE_PROJECT" gc --quiet --prune=now';
    const project = planProject(CHAIN, {
      work: [does(`echo $$ > p$CLAUDE_ITERATE_STEP; git add -A; git commit -qm Mine; ${gc}`)],
    });
    const { outcome } = await run(project, {
      ...onBranch,
      evidence: 'off',
      baseline: false,
      checks: [`${gc}; git log -p >/dev/null`],
    });
    expect([outcome, commits(project).length, project.git('fsck', '--no-dangling')]).toEqual([
      'completed',
      3,
      '',
    ]);
  });

  test.for(['--depth=1', '--filter=blob:none'])('in a clone made with %s', async (flag) => {
    const project = planProject(
      plan('A'),
      { work: [does('git log -p > ~/log; echo new > file; git commit -qam Mine')] },
      { file: 'first' },
    );
    project.write({ file: 'second' });
    project.git('commit', '-am', 'Second');
    project.git('config', 'uploadpack.allowFilter', 'true');
    project.git('clone', flag, `file://${project.root}`, '../clone');
    renameSync(project.root, project.path('../origin'));
    renameSync(project.path('../clone'), project.root);
    project.git('remote', 'set-url', 'origin', `file://${project.path('../origin')}`);
    await run(project, { ...onBranch, checks: ['git log -p >/dev/null'] });
    expect([show(project, 'file'), project.read('../home/log').includes('first')]).toEqual([
      'new',
      flag !== '--depth=1',
    ]);
  });

  test.skipIf(spawnSync('git-lfs', ['version']).error)(
    'a file under Git LFS that the agent has committed is in the store of the user',
    async () => {
      const project = planProject(plan('A'), {
        work: [
          does('git status; cat old.bin old.bin > new.bin; git add new.bin; git commit -qm Mine'),
        ],
      });
      project.git('lfs', 'install', '--local');
      project.write({
        '.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text',
        'old.bin': 'x',
      });
      project.git('add', '--all');
      project.git('commit', '-m', 'Large');
      await run(project, { ...onBranch, checks: ['grep xx new.bin'] });
      expect(show(project, 'new.bin')).toContain('oid sha256:');
      project.git('merge', BRANCH);
      expect(project.read('new.bin')).toBe('xx');
    },
  );
});

describe('earlier work stays', () => {
  test.for([
    'git reset --hard main',
    'git checkout main',
    'git reset --soft main',
    'git checkout --orphan new; git rm -rf .; git checkout main -- .; git commit -m Anew',
    'git reset --hard HEAD~; git commit --allow-empty -m Other',
    'git sparse-checkout set --no-cone p2',
  ])('after %s', async (sh) => {
    const project = planProject(plan('A', 'B'), {
      phases: { 2: [does(`${sh}; echo built > p2`)] },
    });
    expect((await run(project, onBranch)).outcome).toBe('completed');
    expect(filesOn(project)).toEqual(['PLAN.md', 'p1', 'p2']);
  });

  test('after a reset to a branch whose whole history the user has rewritten', async () => {
    const project = planProject(plan('A', 'B'), {
      phases: { 2: [does('git reset --hard main; touch p2')] },
    });
    await run(project, { ...onBranch, stopAt: after('1') });
    project.git('commit', '--amend', '--message', 'Rewritten');
    await run(project, onBranch);
    expect(filesOn(project)).toEqual(['PLAN.md', 'p1', 'p2']);
  });

  test('and goes back to the agent if it conflicts with the new work', async () => {
    const phases = { 2: [does('git reset --hard main; echo other > p1'), does('echo both > p1')] };
    const project = planProject(plan('A', 'B'), { phases });
    await run(project, { ...onBranch, maxAttempts: 2 });
    expect([show(project, 'p1'), promptsOf(project, '2')[1]]).toEqual([
      'both',
      expect.stringMatching(/could not merge[^]*- p1/),
    ]);
  });

  test.for([
    'git rm p1 other; git commit --amend --allow-empty -m Less; touch other',
    'git reset main; rm p1',
  ])('but not what the agent deletes, as in %s', async (sh) => {
    const project = planProject(plan('A', 'B'), {
      phases: { 1: [does('touch p1 other')], 2: [does(sh)] },
    });
    await run(project, onBranch);
    expect(filesOn(project)).toEqual(['PLAN.md', 'other']);
  });

  test('but not what the agent takes out of the index, and has git ignore', async () => {
    const project = planProject(plan('A', 'B'), {
      phases: { 2: [does('git rm --cached p1; echo p1 > .gitignore')] },
    });
    await run(project, onBranch);
    expect(filesOn(project)).toEqual(['.gitignore', 'PLAN.md']);
  });
});

describe('links', () => {
  const files = { '.gitignore': 'node_modules/\ndata/\n', 'src/a': 'a' };

  test.for([':', 'git add -A; git commit -m Mine'])(
    "a link to the user's dependencies does not land (%s)",
    async (then) => {
      const project = planProject(
        plan('A'),
        { work: [does(`ln -s "$CLAUDE_ITERATE_PROJECT/node_modules" .; touch p1; ${then}`)] },
        files,
      );
      project.write({ 'node_modules/dep': 'mine' });
      const { outcome, warnings } = await run(project, {
        ...onBranch,
        checks: ['grep mine node_modules/dep'],
      });
      project.git('merge', BRANCH);
      expect([
        outcome,
        project.exists('p1'),
        lstatSync(project.path('node_modules')).isDirectory(),
      ]).toEqual(['completed', true, true]);
      expect(warnings).toContain('The commit leaves out node_modules');
    },
  );

  test('one that takes the place of a folder brings in nothing that it leads to', async () => {
    const project = planProject(
      plan('A'),
      { work: [does('rm -r src; ln -s "$CLAUDE_ITERATE_PROJECT/src" .')] },
      files,
    );
    project.write({ 'src/a': 'uncommitted' });
    expect([(await run(project, onBranch)).reason, show(project, 'src/a')]).toEqual([
      '1 phase done',
      'a',
    ]);
  });

  test('only those land that stay within the repository, or that were there', async () => {
    const made = [
      'a src/near',
      '../src src/up',
      '../../x src/far',
      '"$PWD/src" own',
      'src/up/.. top',
      'top/.. beyond',
      'src node_modules',
      'src data',
    ];
    const sh = `${made.map((it) => `ln -s ${it}`).join('; ')}; mv null moved`;
    const project = planProject(plan('A'), { work: [does(sh)] }, files);
    spawnSync('ln', ['-s', '/dev/null', project.path('null')]);
    project.git('add', 'null');
    project.git('commit', '-m', 'A link');
    await run(project, onBranch);
    expect(filesOn(project)).toEqual([
      '.gitignore',
      'PLAN.md',
      'moved',
      'src/a',
      'src/near',
      'src/up',
      'top',
    ]);
  });
});

describe("the run's branch", () => {
  test('says what has landed once git clean has removed the workspace', async () => {
    const project = planProject(CHAIN);
    await run(project, { ...onBranch, stopAt: after('2') });
    project.git('clean', '-fdx');
    const { outcome, warnings } = await run(project, onBranch);
    expect([outcome, called(project), commits(project).length]).toEqual(['completed', '1 2 3', 3]);
    expect(warnings).toContain(`Carrying on from ${BRANCH}, where 2 steps landed already`);
  });

  test('is taken up again after git clean if nothing had landed', async () => {
    const project = planProject(plan('A'), { work: [{ exit: 1 }, builds] });
    await run(project, onBranch);
    project.git('clean', '-fdx');
    expect((await run(project, onBranch)).outcome).toBe('completed');
  });

  test.for([`rebase --exec false main ${BRANCH}`, `switch ${BRANCH}`])(
    "is not moved during the user's git %s",
    async (command) => {
      const user = does(`touch p2; git -C "$CLAUDE_ITERATE_PROJECT" ${command} || true`);
      const project = planProject(plan('A', 'B'), { phases: { 2: [user] } });
      const { outcome, reason } = await run(project, onBranch);
      expect([outcome, reason, commits(project).length]).toEqual([
        'error',
        expect.stringContaining('or being rebased'),
        1,
      ]);
      await expect(run(project, onBranch)).rejects.toThrow('or being rebased');
      if (command.startsWith('rebase')) project.git('rebase', '--continue');
      project.git('switch', 'main');
      expect([(await run(project, onBranch)).outcome, called(project)]).toEqual([
        'completed',
        '1 2',
      ]);
    },
  );
});

test.for(['mv button.js Button.js', 'git mv button.js Button.js'])(
  'with core.ignorecase, the new name lands after %s',
  async (sh) => {
    const files = { 'button.js': 'a', 'src/a': 'a', '.gitignore': '*.log' };
    const project = planProject(
      plan('A'),
      { work: [does(`${sh}; mv src Src; touch A.LOG`)] },
      files,
    );
    project.git('config', 'core.ignorecase', 'true');
    const { outcome } = await run(project, { ...onBranch, checks: ['ls | grep Button.js'] });
    expect([outcome, filesOn(project)]).toEqual([
      'completed',
      ['.gitignore', 'Button.js', 'PLAN.md', 'Src/a'],
    ]);
  },
);
