import { existsSync } from 'node:fs';
import type { TempProject, Turn } from '@ci/testkit';
import { describe, expect, test } from 'vitest';
import { brokenProject, CHECK, DONE, fixes, prompts, run as runGoal } from './goal.js';
import { BRANCH, builds, called, plan, planProject, run } from './plan.js';

const does = (sh: string): Turn => ({ sh, claim: DONE });
const linesOf = (project: TempProject, name: string) =>
  existsSync(project.path(`../home/${name}`))
    ? project.read(`../home/${name}`).trim().split('\n')
    : [];
const independent = (...phases: string[]) => plan(...phases.map((it) => `${it}\nDepends on: none`));
/** Runs a command the nth time that a check gets here. */
const onRun = (count: number, command: string) =>
  `echo >> ~/runs; [ $(wc -l < ~/runs) != ${count} ] || ${command}`;

describe('the order of checks', () => {
  test("a check sees what the one before it builds into the setup's folder", async () => {
    const project = planProject(
      independent('A', 'B'),
      { work: [does('echo TODO > src-$CLAUDE_ITERATE_STEP')] },
      { '.gitignore': 'dist', 'src-0': '' },
    );
    const checks = ['sleep 0.3; cat src-* > dist/all', '! grep -rq TODO dist'];
    const result = await run(project, {
      parallel: 2,
      setup: 'mkdir -p dist',
      checks,
      maxAttempts: 1,
    });
    expect([result.outcome, project.git('rev-parse', BRANCH)]).toEqual([
      'failed',
      project.git('rev-parse', 'main'),
    ]);
  });

  test("a phase's own checks run where the shared ones have run, and see nothing of another phase's", async () => {
    const own = (id: number) =>
      `P${id}\n**Check:** \`test -f p${id} -a -f deps/built && mkdir deps/own own\``;
    const project = planProject(plan(own(1), own(2), own(3)), {}, { '.gitignore': 'deps' });
    const checks = ['echo $CLAUDE_ITERATE_ATTEMPT >> ~/shared; touch deps/built'];
    const result = await run(project, {
      branch: true,
      setup: 'mkdir deps',
      checks,
      baseline: false,
      evidence: 'off',
    });
    expect([result.outcome, called(project)]).toEqual(['completed', '1 2 3']);
    // The final proof goes back to just after the shared check, and does not run that again.
    expect(linesOf(project, 'shared')).toHaveLength(3);
  });

  test("a check that changes one of the setup's files costs the next list a new setup", async () => {
    const own = (id: number) =>
      `P${id}\n**Check:** \`grep -q fresh deps/state && echo ${id} > deps/state\``;
    const project = planProject(plan(own(1), own(2)), {}, { '.gitignore': 'deps' });
    const result = await run(project, {
      branch: true,
      setup: 'mkdir deps; echo fresh > deps/state',
    });
    expect([result.outcome, called(project)]).toEqual(['completed', '1 2']);
  });

  test.each([false, true])(
    'a check that two phases share runs after the build of each (branch: %s)',
    async (branch) => {
      const own = (file: string) =>
        `${file}\n**Check:** \`cp ${file} dist\`\n**Check:** \`grep -q good dist\``;
      const work = [does('echo good > a'), does('echo good > b'), does('echo bad > b')];
      const project = planProject(
        plan(own('a'), own('b'), 'C\n**Check:** `true`'),
        { work },
        { '.gitignore': 'dist' },
      );
      const { outcome, reason } = await run(project, { branch, maxAttempts: 1 });
      expect([outcome, reason]).toEqual(['failed', expect.stringContaining('grep -q good dist')]);
    },
  );

  test('a check that fails on a setup of its own is not run again', async () => {
    const project = brokenProject({ work: [does('echo no > answer')] });
    const checks = ['true', `echo >> ~/runs; ${CHECK}`];
    await runGoal(project, {
      branch: true,
      setup: 'true',
      checks,
      baseline: false,
      maxIterations: 1,
    });
    expect(project.read('../home/runs')).toBe('\n');
  });
});

describe.for([false, true])('a shared check that names the step, with branch: %s', (branch) => {
  const checks = ['test -f p$CLAUDE_ITERATE_STEP'];

  test('runs for every phase in the final proof', async () => {
    const deletes = does(`${builds.sh}; rm p2`);
    const project = planProject(plan('A', 'B', 'C'), { phases: { 3: [deletes] } });
    const { outcome } = await run(project, { branch, checks });
    expect([outcome, called(project)]).toEqual(['completed', '1 2 3 2']);
    expect(branch ? project.git('show', `${BRANCH}:p2`) : project.read('p2')).toContain('built');
  });
});

describe('what a checkout keeps from one tree to the next', () => {
  test.for(['node_modules/client', 'node_modules/.cache/client'])(
    'is not what a check generated into %s',
    async (client) => {
      const generates = `mkdir -p node_modules/.cache; [ ! -f schema ] || cp schema ${client}; test -f ${client}`;
      const installs = 'mkdir -p node_modules/left-pad; echo 1 > node_modules/left-pad/index.js';
      const project = planProject(
        plan('A', 'B'),
        { phases: { 1: [does(`${installs}; touch p1`)], 2: [does('rm -f schema')] } },
        { '.gitignore': 'node_modules', schema: 'v1' },
      );
      const { outcome } = await run(project, { branch: true, checks: [generates], maxAttempts: 1 });
      expect([outcome, project.git('show', `${BRANCH}:schema`)]).toEqual(['failed', 'v1']);
    },
  );

  test('is a setup that only installed, until a manifest changes', async () => {
    const project = planProject(
      plan('A', 'B', 'C', 'D'),
      { phases: { 3: [does('echo {} > package.json')] } },
      { '.gitignore': 'node_modules' },
    );
    const setup = 'mkdir node_modules; case $PWD in */check*) echo $(ls) >> ~/setups;; esac';
    await run(project, { branch: true, setup, checks: ['true'], baseline: false, evidence: 'off' });
    expect(linesOf(project, 'setups').map((it) => it.match(/p\d|package/g)?.join() ?? '')).toEqual([
      '',
      'p1,p2,package',
      'p1,p2,p4,package',
    ]);
  });

  test('never costs an agent: work that fails on a reused setup gets one of its own', async () => {
    const project = planProject(
      plan('A\n**Check:** `grep -q v2 node_modules/client`', 'B'),
      { phases: { 1: [does('echo v2 > schema')] } },
      {
        '.gitignore': 'node_modules',
        schema: 'v1',
        'setup.sh': 'mkdir node_modules; cp schema node_modules/client',
      },
    );
    const { outcome } = await run(project, { branch: true, setup: 'sh setup.sh' });
    expect([outcome, called(project)]).toEqual(['completed', '1 2']);
  });
});

describe('checks that write files', () => {
  test.for([
    ['a timestamp', `${CHECK} && echo $$ > stamp`],
    ['the very file that holds the work', `${CHECK} && echo $$ >> answer`],
  ])(
    'in place, a stash during the second run of a check that writes %s is seen',
    async ([, check]) => {
      const project = brokenProject({ work: [fixes] }, { stamp: '' });
      const checks = [
        `${check} && { ${onRun(2, 'git -c user.name=a -c user.email=a@localhost stash')}; }`,
      ];
      const { outcome } = await runGoal(project, { checks, baseline: false, maxIterations: 1 });
      expect([outcome, project.read('answer')]).toEqual(['limit', 'wrong']);
    },
  );

  test('in place, a check may replace its report by one of another name every time', async () => {
    const project = brokenProject({ work: [fixes] });
    const checks = [`${CHECK} && rm -f report-* && touch "$(mktemp -u report-XXXXXX)"`];
    expect((await runGoal(project, { checks, maxIterations: 1 })).outcome).toBe('completed');
  });

  test('the lock file that passed lands, though the setup appends to it too', async () => {
    const project = brokenProject({ work: [fixes] }, { lock: 'old\n' });
    const start = { branch: true, setup: 'echo installed >> lock', checks: ['cp answer lock'] };
    expect((await runGoal(project, start)).outcome).toBe('completed');
    expect(project.git('show', 'claude-iterate/goal:lock')).toBe('right');
  });

  test('what the setup adds to any other file stays out, though a check rewrites that file', async () => {
    const project = brokenProject({ work: [fixes] }, { '.npmrc': 'a = b\n' });
    const checks = ['sed "s/ = /=/" .npmrc > ~/new; cp ~/new .npmrc', CHECK];
    const start = { branch: true, setup: 'echo "key = private" >> .npmrc', checks };
    expect((await runGoal(project, start)).outcome).toBe('completed');
    expect(project.git('show', 'claude-iterate/goal:.npmrc')).toBe('a = b');
  });

  test('what a hidden check writes stays out, though several lists go on from it', async () => {
    const files = { results: '', '.claude-iterate.json': '{"commit": {"hooks": true}}' };
    const project = planProject(independent('A', 'B', 'C', 'D'), {}, files);
    const hiddenChecks = ['echo answer > results', 'test -f p$CLAUDE_ITERATE_STEP'];
    const start = { parallel: 4, checkJobs: 1, checks: ['sleep 0.3'], hiddenChecks };
    expect((await run(project, start)).outcome).toBe('completed');
    expect(project.git('show', `${BRANCH}:results`)).toBe('');
  });

  test("a retry does not pass on what the first try did to the setup's files", async () => {
    const project = brokenProject({ work: [fixes] }, { '.gitignore': 'dist' });
    const checks = [
      'touch dist/built',
      'test -f dist/built && echo >> ~/tries; grep -q 1 dist/state || ! echo 1 > dist/state',
    ];
    const start = {
      branch: true,
      setup: 'mkdir dist; echo 0 > dist/state',
      checks,
      checkRetries: 1,
    };
    const { outcome } = await runGoal(project, { ...start, baseline: false, maxIterations: 1 });
    expect([outcome, project.read('../home/tries')]).toEqual(['limit', '\n\n']);
  });

  test("nothing that a check writes reaches the agent's worktree", async () => {
    const work = [
      { sh: 'echo 1 > notes', claim: { complete: false } },
      does('test ! -e left && echo right > answer'),
    ];
    const project = brokenProject({ work });
    const { outcome } = await runGoal(project, {
      branch: true,
      checks: [`touch left; ${CHECK}`],
      maxIterations: 2,
    });
    expect([outcome, prompts(project)[1]]).toEqual([
      'completed',
      expect.stringContaining('expected right'),
    ]);
  });
});

describe("a commit to the run's branch during the final proof", () => {
  const commits = (change: string) =>
    `(git clone -q -b ${BRANCH} "$CLAUDE_ITERATE_PROJECT" ~/clone && cd ~/clone && ${change} && git add . && git -c user.name=a -c user.email=a@localhost commit -qm Mine && git push -q)`;

  async function startAgain(change: string) {
    const project = planProject(plan('A'));
    await run(project, { branch: true, checks: ['test -f p1'] });
    project.script({ work: [does('true')] });
    const checks = [`test -f p1 && { ${onRun(1, commits(change))}; }`];
    return { project, ...(await run(project, { checks, maxAttempts: 1 })) };
  }

  test('is proven too', async () => {
    const { project, outcome, warnings } = await startAgain('touch mine');
    expect([outcome, warnings]).toEqual([
      'completed',
      expect.stringContaining('It checks them too'),
    ]);
    expect(project.read('../home/runs')).toBe('\n\n');
  });

  test('keeps the run from completing if it fails', async () => {
    expect((await startAgain('rm p1')).outcome).toBe('failed');
  });
});
