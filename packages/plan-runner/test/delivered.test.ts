import { execSync, spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { gitProject, type TempProject, type Turn } from '@ci/testkit';
import { openWorkspace, tellRun } from '@ci/workspace';
import { describe, expect, test } from 'vitest';
import { deleteWorkspace, resumeRun, runGoal as runAnyGoal } from '../src/index.js';
import {
  brokenProject,
  CHECK,
  claimsDone,
  DONE,
  fixes,
  open,
  plods,
  prompts,
  run,
  WORKSPACE,
} from './goal.js';
import {
  builds,
  CHAIN,
  called,
  commits,
  plan,
  planProject,
  promptsOf,
  run as runPlan,
  untilLanded,
} from './plan.js';

const BRANCH = 'claude-iterate/goal';
const onBranch = { branch: true, maxIterations: 3 };
const filesOn = (project: TempProject) =>
  project.git('ls-tree', '-r', '--name-only', BRANCH).split('\n');
const does = (sh: string): Turn => ({ sh, claim: DONE });
const COMMIT = 'git -c user.name=a -c user.email=a@localhost commit -qm work';
const runsOf = (project: TempProject) => project.read('../home/runs').split('\n').length - 1;
const COUNT = '[ $CLAUDE_ITERATE_ATTEMPT = 0 ] || echo >> "$HOME/runs"';

describe('files that git ignores', () => {
  const needsIgnored = does('mkdir -p src/lib; echo x > src/lib/util.js');
  const checks = ['cat src/lib/util.js'];

  test.for(['.gitignore', '.git/info/exclude', '../home/.config/git/ignore'])(
    'work that needs one is not done, is told which, and is kept (%s)',
    async (rules) => {
      const project = brokenProject({ work: [needsIgnored] });
      project.write({ [rules]: 'lib/' });
      project.git('add', '--all');
      project.git('commit', '--allow-empty', '-m', 'Ignore');
      const { outcome, reason } = await run(project, { ...onBranch, checks });
      expect([outcome, reason]).toEqual([
        'stalled',
        expect.stringContaining('ignored src/lib/util.js'),
      ]);
      expect(prompts(project)[1]).toMatch(
        /Git ignores these files of yours.*\n\n- src\/lib\/util\.js/,
      );
      expect(project.read(`${project.calls()[0]?.cwd}/src/lib/util.js`)).toBe('x\n');
    },
  );

  test.for(["echo '!src/lib/' >> .gitignore", 'git add -f src/lib/util.js'])(
    '`%s` makes it land',
    async (remedy) => {
      const project = brokenProject(
        { work: [needsIgnored, does(remedy)] },
        { '.gitignore': 'lib/\n' },
      );
      expect((await run(project, { ...onBranch, checks })).outcome).toBe('completed');
      expect(filesOn(project)).toContain('src/lib/util.js');
    },
  );

  test('a fixture is named before output that looks like it, however much of that there is', async () => {
    const work = 'mkdir dist; for n in $(seq 40); do touch dist/$n; done; touch test/sample.log';
    const project = brokenProject({ work: [does(work)] }, { '.gitignore': '*.log\ndist' });
    const { reason } = await run(project, {
      ...onBranch,
      checks: ['ls test/*.l?g >/dev/null 2>&1'],
    });
    expect(reason).toContain('lacks the ignored test/sample.log, dist/');
  });

  test('one that no check needs is named and copied before its worktree goes', async () => {
    const project = brokenProject({ work: [needsIgnored] }, { '.gitignore': 'lib/' });
    expect((await run(project, onBranch)).warnings).toContainEqual(
      expect.stringContaining('Git ignores src/lib/util.js'),
    );
    expect(project.read(`${WORKSPACE}/working/ignored/src/lib/util.js.ignored`)).toBe('x\n');
  });

  test('dependencies that an agent installed are carried over, said so, and kept until the workspace goes', async () => {
    const project = brokenProject(
      { work: [does('mkdir -p app/node_modules/x; touch app/a app/node_modules/x/index.js')] },
      { '.gitignore': 'node_modules/' },
    );
    const start = { ...onBranch, checks: ['cat app/node_modules/x/index.js'] };
    expect(await run(project, start)).toMatchObject({
      outcome: 'completed',
      warnings: [expect.stringContaining('app/node_modules was carried over')],
    });
    expect([(await run(project)).outcome, project.calls().length]).toEqual(['completed', 1]);
    await deleteWorkspace({ project: open(project), name: 'goal', env: project.env });
    const folder = project.path('../home/claude-iterate-worktrees');
    // The trash empties itself, perhaps later.
    const left = project.exists(folder) ? readdirSync(folder) : [];
    expect(left.filter((it) => !it.startsWith('.trash-'))).toEqual([]);
  });

  test('a dependency folder is carried over again when the agent has changed it', async () => {
    const install = (text: string) => does(`mkdir -p node_modules; echo ${text} > node_modules/x`);
    const project = brokenProject(
      { work: [install('old'), install('new')] },
      { '.gitignore': 'node_modules' },
    );
    expect((await run(project, { ...onBranch, checks: ['grep new node_modules/x'] })).outcome).toBe(
      'completed',
    );
  });

  test("a Python environment runs the clean checkout's code, not the worktree's", async () => {
    const install =
      'mkdir -p .venv/bin; touch .venv/pyvenv.cfg; echo "cat $PWD/secret" > .venv/bin/tool; touch secret';
    const project = brokenProject({ work: [does(install)] }, { '.gitignore': '.venv\nsecret' });
    expect((await run(project, { ...onBranch, checks: ['sh .venv/bin/tool'] })).outcome).toBe(
      'stalled',
    );
  });

  test('with a setup, the result is proven on what the setup alone makes of it', async () => {
    const start = {
      ...onBranch,
      setup: 'mkdir node_modules; cp wanted node_modules/',
      checks: ['grep x node_modules/wanted'],
    };
    const outcomeOf = async (wanted: string, sh: string) =>
      (
        await run(
          brokenProject({ work: [does(sh)] }, { wanted, '.gitignore': 'node_modules' }),
          start,
        )
      ).outcome;
    expect(await outcomeOf('', 'echo x > wanted')).toBe('completed');
    expect(await outcomeOf('', 'echo x > node_modules/wanted')).toBe('stalled');
    expect(await outcomeOf('x', 'echo y > wanted')).toBe('stalled');
    expect(await outcomeOf('x', 'rm -f wanted')).toBe('stalled');
  });

  test('a commit in an ignored inner repository is work', async () => {
    const project = brokenProject(
      {
        work: [
          { sh: `cd repos/inner; date +%N >> f; git add f; ${COMMIT}` },
          { sh: 'echo x >> repos/inner/f' },
          {},
        ],
      },
      { '.gitignore': 'repos' },
    );
    project.git('init', 'repos/inner');
    await run(project, { stagnationThreshold: 1 });
    expect(project.calls()).toHaveLength(3);
  });
});

describe('a submodule', () => {
  function withSubmodule(turn: Turn) {
    const project = brokenProject({ work: [turn] });
    project.write({
      '../library/f': 'old',
      '../home/.gitconfig': '[protocol "file"]\nallow = always',
    });
    for (const args of [['init'], ['add', 'f'], ['commit', '-m', 'One']])
      project.git('-C', '../library', ...args);
    project.git('submodule', 'add', project.path('../library'), 'sub');
    project.git('commit', '-m', 'Add it');
    return project;
  }
  const INIT = 'git submodule -q update --init';

  test.for([
    ['an edit', INIT, 'echo new > sub/f'],
    ['a commit', INIT, `cd sub; echo new > f; git add f; ${COMMIT}`],
    ['a file where it is not checked out', '', 'echo new > sub/f'],
  ])('%s in it blocks the step, and is kept', async ([, setup, sh = '']) => {
    const project = withSubmodule(does(sh));
    expect(await run(project, { ...onBranch, setup })).toMatchObject({
      outcome: 'blocked',
      reason: expect.stringContaining('submodule'),
    });
    expect([commits(project, BRANCH), project.read(`${project.calls()[0]?.cwd}/sub/f`)]).toEqual([
      [],
      'new\n',
    ]);
  });

  test('the setup fills it again in a checkout that is used twice', async () => {
    const project = withSubmodule(claimsDone);
    project.script({ work: [claimsDone, fixes] });
    expect(
      (await run(project, { ...onBranch, setup: INIT, checks: ['cat sub/f', CHECK] })).outcome,
    ).toBe('completed');
  });

  test.for([1, 2])(
    "a later phase does not undo an earlier one's move of it (parallel: %i)",
    async (parallel) => {
      const project = withSubmodule(claimsDone);
      project.write({ '../library/f': 'newer', 'PLAN.md': plan('A', 'B\nDepends on: none') });
      project.git('-C', '../library', 'commit', '-am', 'Two');
      const late = does(`${untilLanded('1')}; touch bad`);
      project.script({ phases: { 1: [does(`${INIT} --remote`)], 2: [late, does('mv bad good')] } });
      const checks = [
        '! { [ -f bad ] && git submodule status --cached | grep -q "$(git -C "$HOME/../library" rev-parse HEAD)"; }',
      ];
      expect(
        (await runPlan(project, { branch: true, parallel, setup: `[ -f bad ] || ${INIT}`, checks }))
          .outcome,
      ).toBe('completed');
      expect(project.git('rev-parse', 'claude-iterate/plan:sub')).toBe(
        project.git('-C', '../library', 'rev-parse', 'HEAD'),
      );
    },
  );

  test('what the setup builds in it blocks nothing', async () => {
    const start = {
      ...onBranch,
      setup: `${INIT}; touch sub/built`,
      checks: ['cat sub/f sub/built', CHECK],
    };
    expect((await run(withSubmodule(fixes), start)).outcome).toBe('completed');
  });

  test('an agent may check it out itself, and move it to a published commit', async () => {
    const project = withSubmodule(does(`${INIT} --remote`));
    project.write({ '../library/f': 'newer' });
    project.git('-C', '../library', 'commit', '-am', 'Two');
    expect((await run(project, { ...onBranch, checks: ['grep newer sub/f'] })).outcome).toBe(
      'completed',
    );
    expect(project.git('rev-parse', `${BRANCH}:sub`)).toBe(
      project.git('-C', '../library', 'rev-parse', 'HEAD'),
    );
  });
});

describe.for([false, true])('with branch: %s', (branch) => {
  const start = { branch, maxIterations: 1 };
  const delivered = (project: TempProject, path: string) =>
    branch ? project.git('show', `${BRANCH}:${path}`) : project.read(path).trim();

  test.for(['echo wrong > answer', 'grep -q right answer && echo wrong > answer'])(
    'a later `%s` undoes a pass',
    async (spoiler) => {
      const project = brokenProject({ work: [fixes] });
      expect((await run(project, { ...start, checks: [CHECK, spoiler] })).outcome).toBe('limit');
    },
  );

  test("a check that renames the agent's file loses none of its work", async () => {
    const project = brokenProject({ work: [fixes] });
    const checks = ['grep right answer*', '[ ! -f answer ] || mv answer answer.txt'];
    expect((await run(project, { ...start, checks })).outcome).toBe('completed');
    expect(delivered(project, branch ? 'answer' : 'answer.txt')).toBe('right');
  });

  test('a reviewer that changes a file undoes a pass', async () => {
    const project = brokenProject({
      work: [fixes],
      review: [{ write: { answer: 'wrong' }, verdict: 'pass' }],
    });
    expect((await run(project, { ...start, checks: [CHECK], verify: true })).outcome).toBe('limit');
  });

  test('what a check brings up to date is checked once more, and delivered', async () => {
    const project = brokenProject({ work: [fixes] }, { lock: 'old' });
    const checks = [`${COUNT}; ${CHECK}`, 'cp answer lock'];
    expect((await run(project, { ...start, checks, evidence: 'off' })).outcome).toBe('completed');
    expect([delivered(project, 'lock'), runsOf(project)]).toEqual(['right', 2]);
  });

  test('checks that write something new every time do not loop', async () => {
    const project = brokenProject({ work: [fixes] }, { stamp: '' });
    const checks = [`${COUNT}; echo $$ >> stamp`, CHECK, 'touch log-$$'];
    expect((await run(project, { ...start, checks, evidence: 'off' })).outcome).toBe('completed');
    expect(runsOf(project)).toBe(2);
  });

  test('a check may need what the one before it builds', async () => {
    const project = brokenProject({ work: [fixes] }, { '.gitignore': 'out' });
    const checks = ['sleep 0.2; cp answer out', 'grep right out'];
    expect((await run(project, { ...start, checks, checkJobs: 2 })).outcome).toBe('completed');
  });

  test('a check does not pass for want of what the one before it builds', async () => {
    const project = brokenProject({ work: [claimsDone] }, { '.gitignore': 'out' });
    const checks = ['sleep 0.2; cp answer out', '! grep -s wrong out'];
    expect((await run(project, { ...start, checks, checkJobs: 2 })).outcome).toBe('limit');
  });

  test("a formatter does not make an agent's new protected file its own", async () => {
    const project = brokenProject({
      work: [{ write: { answer: 'right', 'test/0-skip.sh': 'exit' }, claim: DONE }],
    });
    const checks = ['for f in test/0-*; do [ ! -f $f ] || echo >> $f; done', CHECK];
    const { reason } = await run(project, { ...start, checks, protect: ['test'] });
    expect(reason).toContain('test/0-skip.sh was added');
    expect(project.read(`${project.calls()[0]?.cwd}/test/0-skip.sh`).trim()).toBe('exit');
  });

  test('with no claim, a phase needs a check that it turned from failing to passing', async () => {
    const outcomeOf = async (checks: string[], verify = false) =>
      (
        await runPlan(planProject(plan('A'), { work: [{ write: { note: '' } }] }), {
          branch,
          checks,
          verify,
          maxAttempts: 1,
        })
      ).outcome;
    expect(await outcomeOf(['true', 'test -f note'])).toBe('completed');
    expect(await outcomeOf(['test -f PLAN.md', 'git rev-parse HEAD'])).toBe('failed');
    expect(await outcomeOf([])).toBe('failed');
    expect(await outcomeOf(['true'], true)).toBe('completed');
  });

  test('a note to a completed plan goes to one agent, whose work is proven and delivered', async () => {
    const project = planProject(CHAIN);
    await runPlan(project, { branch, checks: ['! ls bad'] });
    project.script({ work: [does('touch bad'), does('mv bad noted')] });
    tellRun(await openWorkspace(open(project), 'plan'), 'Add a changelog');
    const resume = () => resumeRun({ project: open(project), name: 'plan', env: project.env });
    expect([(await resume()).outcome, (await resume()).outcome, called(project)]).toEqual([
      'completed',
      'completed',
      'feedback-1 feedback-1',
    ]);
    expect(promptsOf(project, 'feedback-1')[0]).toContain('Add a changelog');
    expect(
      branch
        ? project.git('ls-tree', 'claude-iterate/plan', 'noted') !== ''
        : project.exists('noted'),
    ).toBe(true);
  });

  test('a large file that a check appends to is not stored again and again', async () => {
    const project = brokenProject({ work: [plods, plods, plods, plods, fixes] });
    const grow = '[ -f big ] || head -c 2000000 /dev/urandom > big; echo $$ >> big';
    expect((await run(project, { branch, checks: [grow, CHECK] })).outcome).toBe('completed');
    expect(Number(/size: (\d+)/.exec(project.git('count-objects', '-v'))?.[1])).toBeLessThan(2500);
  });
});

test('in place, a check that fails in any copy of the project is not taken for one that a phase has fixed', async () => {
  const project = planProject(plan('A'), { work: [{ write: { note: '' } }] }, { '../beside': '' });
  expect((await runPlan(project, { checks: ['test -f ../beside'], maxAttempts: 1 })).outcome).toBe(
    'failed',
  );
});

test.for([
  'rm answer',
  'rm -r dist',
  'echo wrong > dist/a',
  'rm node_modules/a',
  'echo wrong > .env',
])('in place, a later `%s` undoes a pass, whatever git ignores', async (spoiler) => {
  const files = 'answer dist/a node_modules/a .env';
  const project = brokenProject(
    { work: [does(`mkdir dist node_modules; echo right | tee ${files}`)] },
    { '.gitignore': 'dist\nnode_modules\n.env' },
  );
  const checks = [`for f in ${files}; do grep right $f || exit; done && ${spoiler}`];
  expect((await run(project, { checks, maxIterations: 1 })).outcome).toBe('limit');
});

test('in place, caches, reports and a build that writes the same bytes cause no second run', async () => {
  const build = 'rm -rf dist; mkdir dist; cp answer dist';
  const project = brokenProject(
    { work: [does(build)] },
    { '.gitignore': 'dist\ncoverage\nnode_modules\n__pycache__\n*.log' },
  );
  const folders = 'coverage node_modules/.cache test/__pycache__';
  const litter = `mkdir -p ${folders}; for f in ${folders}; do touch $f/$$; done; touch out.log`;
  await run(project, { checks: [`${COUNT}; ${build}; ${litter}`] });
  expect(runsOf(project)).toBe(1);
});

test.for([1, 2])(
  'a check reads the message that lands, but for its evidence, at --parallel %i',
  async (parallel) => {
    const project = planProject(plan('A'));
    const checks = ['[ ! -f p1 ] || git log -1 --format=%B > ~/message'];
    await runPlan(project, { branch: true, parallel, checks });
    const landed = project.git('log', '-1', '--format=%B', 'claude-iterate/plan');
    expect(landed).toMatch(/^Phase 1/);
    const withoutEvidence = (text: string) => text.trim().replace(/^Reviewed: .*/m, '');
    expect(withoutEvidence(project.read('../home/message'))).toBe(withoutEvidence(landed));
  },
);

test("the user's check must pass even if every phase is skipped", async () => {
  const project = planProject(plan('A ✅\n**Check:** `false`'));
  expect((await runPlan(project, { checks: ['true'] })).outcome).toBe('completed');
  expect([(await runPlan(project, { checks: ['exit 1'] })).outcome, called(project)]).toEqual([
    'failed',
    '',
  ]);
});

test('a claim of completion that counts 2 of 5 is not done, and the agent is told why', async () => {
  const claim = { complete: true, progress: { completed: 2, total: 5 } };
  const project = brokenProject({ work: [{ ...fixes, claim }, claimsDone] });
  expect((await run(project, { checks: [CHECK] })).outcome).toBe('completed');
  expect(prompts(project)[1]).toMatch(/contradicted itself.*2 of 5/);
});

test('what only the setup or a check wrote never lands, wherever it is and whatever its size', async () => {
  const project = gitProject({ 'app/a': '', 'root-lock': 'old', '.env': '' });
  project.git('rm', '--cached', '.env');
  project.git('commit', '-m', 'Untrack');
  const work = 'echo x >> a; echo x > ../shared; git add --all :/; git stash -q; git stash pop -q';
  project.script({ work: [{ sh: work, claim: { complete: false } }, claimsDone] });
  const { outcome } = await runAnyGoal({
    project: open({ ...project, root: project.path('app') }),
    name: 'goal',
    prompt: 'Do it',
    env: project.env,
    options: {
      branch: true,
      verify: false,
      delay: 0,
      setup: 'echo secret > ../.env; echo new > ../root-lock; truncate -s 60M dump',
      checks: ['echo $$ > ../report; echo $$ > report'],
    },
  });
  expect([outcome, filesOn(project), project.git('show', `${BRANCH}:root-lock`)]).toEqual([
    'completed',
    ['app/a', 'root-lock', 'shared'],
    'old',
  ]);
});

test('nor does it land when the agent drops the rule that ignored it', async () => {
  const project = brokenProject(
    { work: [plods, does('rm .gitignore; touch built/mine')] },
    { '.gitignore': '.env\nbuilt\nreport' },
  );
  await run(project, {
    ...onBranch,
    setup: 'echo secret > .env; mkdir built; touch built/a',
    checks: ['echo $$ > report; touch built/b'],
  });
  expect(filesOn(project)).toEqual(['answer', 'built/mine', 'progress', 'test/check.sh']);
});

test("a setup's file that the agent then changes lands, with a warning", async () => {
  const project = brokenProject({ work: [does('echo more >> made')] });
  expect((await run(project, { ...onBranch, setup: 'echo x > made' })).warnings).toContainEqual(
    expect.stringContaining('changed made after the setup'),
  );
});

test('a file that a check made lands once the agent writes it too', async () => {
  const project = brokenProject({ work: [plods, does('echo x > snapshot')] });
  const checks = ['[ -f snapshot ] || { echo x > snapshot; false; }'];
  expect((await run(project, { ...onBranch, checks })).outcome).toBe('completed');
  expect(filesOn(project)).toContain('snapshot');
});

test('what a failing check writes is kept only if that mends the work', async () => {
  const project = brokenProject({ work: [claimsDone, fixes] }, { mode: 'real', style: 'ugly' });
  const checks = [
    `echo test > mode; ${CHECK} && git checkout -q mode`,
    'grep neat style || { echo neat > style; false; }',
  ];
  expect((await run(project, { ...onBranch, checks })).outcome).toBe('completed');
  expect(['mode', 'style'].map((path) => project.git('show', `${BRANCH}:${path}`))).toEqual([
    'real',
    'neat',
  ]);
});

test('a change that the agent hides from git lands all the same', async () => {
  const project = brokenProject({
    work: [does('git update-index --assume-unchanged answer; echo right > answer')],
  });
  await run(project, onBranch);
  expect(project.git('show', `${BRANCH}:answer`)).toBe('right');
});

describe('a clean checkout that is used again is as a clone would be', () => {
  test.for([
    'mkdir empty',
    'mkdir -p a/b; touch a/b/c; chmod 500 a/b',
    `! ls x*; touch "$(printf 'x\\351')"`,
    'touch "$(git rev-parse --git-dir)/index.lock"',
  ])('after `%s`', async (check) => {
    const project = planProject(CHAIN);
    expect(
      (await runPlan(project, { branch: true, checks: [`set -e; ${check}`], maxAttempts: 1 }))
        .outcome,
    ).toBe('completed');
  });

  test('after a change of attributes', async () => {
    const project = brokenProject(
      { work: [does("echo '* text eol=crlf' > .gitattributes")] },
      { lines: 'a\n' },
    );
    expect((await run(project, { ...onBranch, checks: ['grep -qx a lines'] })).outcome).toBe(
      'stalled',
    );
  });
});

test("a file that the agent writes into the user's checkout is named in a warning", async () => {
  const project = brokenProject({
    work: [
      does('echo x > "$CLAUDE_ITERATE_PROJECT/stray"; echo x >> "$CLAUDE_ITERATE_PROJECT/mine"'),
    ],
  });
  project.write({ mine: '', untouched: '' });
  expect((await run(project, onBranch)).warnings).toContainEqual(
    expect.stringMatching(/^mine, stray changed in your own checkout/),
  );
});

test('in a sparse checkout, a new file outside it lands', async () => {
  const project = brokenProject({ work: [does('mkdir new; touch new/a')] }, { 'other/b': '' });
  project.git('sparse-checkout', 'set', 'test');
  expect((await run(project, { ...onBranch, checks: ['cat new/a other/b'] })).outcome).toBe(
    'completed',
  );
  expect([filesOn(project), project.exists('other')]).toEqual([
    ['answer', 'new/a', 'other/b', 'test/check.sh'],
    false,
  ]);
});

test.skipIf(spawnSync('git-crypt', ['version']).error)(
  'in a git-crypt repository, the work lands encrypted',
  async () => {
    const project = brokenProject({ work: [fixes] });
    execSync('git-crypt init', { cwd: project.root, env: project.env, stdio: 'pipe' });
    project.write({
      '.gitattributes': 'answer filter=git-crypt diff=git-crypt\n',
      answer: 'secret',
    });
    project.git('add', '--all');
    project.git('commit', '-m', 'Encrypt');
    expect((await run(project, { ...onBranch, checks: [CHECK] })).outcome).toBe('completed');
    expect(project.git('cat-file', 'blob', `${BRANCH}:answer`)).toContain('GITCRYPT');
    expect(project.git('cat-file', '--filters', `${BRANCH}:answer`)).toBe('right');
  },
);

describe('a repository that cannot have the branch says why before any agent is paid', () => {
  test.for(['claude-iterate', 'claude-iterate/goal/mine'])('a branch named %s', async (name) => {
    const project = brokenProject({});
    project.git('branch', name);
    await expect(run(project, onBranch)).rejects.toMatchObject({
      message: expect.stringContaining(`a branch named ${name}`),
      hint: expect.stringContaining(`git branch -m ${name} `),
    });
    expect(project.calls()).toEqual([]);
  });

  test('another owner', async () => {
    const project = brokenProject({});
    await expect(
      run(project, { ...onBranch, env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' } }),
    ).rejects.toMatchObject({
      hint: `If you trust it, run: git config --global --add safe.directory ${project.root}`,
    });
  });
});

test("a reviewer's diff summarises generated files, gives every other a share, and names the whole", async () => {
  const lines = (word: string) => `${word} ${'x'.repeat(50)}\n`.repeat(4000);
  const write = {
    'a/package-lock.json': lines('locked'),
    'b.js': lines('long'),
    'c.js': lines('wide'),
    'z.js': 'the real fix\n',
  };
  const project = brokenProject({ work: [{ write, claim: DONE }] });
  await run(project, { verify: true });
  const [prompt = ''] = prompts(project, 'review');
  expect(prompt).toMatch(
    /\+long[^]*\+wide[^]*\+the real fix[^]*package-lock\.json\n\(Generated: \+4000 -0 lines/,
  );
  expect([prompt.includes('+locked'), prompt.length < 130_000]).toEqual([false, true]);
  const whole = project.read(/^\/.*review\.diff$/m.exec(prompt)?.[0] ?? '');
  expect(whole.match(/^\+(locked|long|wide)/gm)).toHaveLength(12_000);
});

test('a review that passed is not paid for again after an interrupt', async () => {
  const project = planProject(plan('A'), { work: [builds] });
  const start = { branch: true, verify: true };
  await runPlan(project, { ...start, stopAt: ({ type }) => type === 'review.finished' });
  expect([(await runPlan(project, start)).outcome, project.calls('review').length]).toEqual([
    'completed',
    1,
  ]);
});

test('a secret in the name of a file is masked in events, and its change still reaches the reviewer', async () => {
  const project = brokenProject({
    work: [{ write: { 'key-hunter2hunter2': 'the change' }, claim: DONE }],
  });
  const { events } = await run(project, {
    verify: true,
    allowLand: ['key-*'],
    env: { MY_TOKEN: 'hunter2hunter2' },
  });
  expect(JSON.stringify(events)).not.toContain('hunter2');
  expect(prompts(project, 'review')[0]).toContain('+the change');
});
