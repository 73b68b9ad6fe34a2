import { readdirSync } from 'node:fs';
import type { RunEvent } from '@ci/schema';
import type { TempProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { DONE } from './goal.js';
import {
  BRANCH,
  builds,
  CHAIN,
  called,
  commits,
  plan,
  planProject,
  promptsOf,
  run,
  untilLanded,
  untilRecorded,
  WORKSPACE,
} from './plan.js';

const independent = (count: number, check = (_id: number) => '') =>
  plan(
    ...Array.from(
      { length: count },
      (_, at) =>
        `P${at + 1}\nDepends on: none\n${check(at + 1) && `**Check:** \`${check(at + 1)}\``}`,
    ),
  );
const linesOf = (project: TempProject, name: string) =>
  project.read(`../home/${name}`).trimEnd().split('\n');
const filesOn = (project: TempProject) => project.git('ls-tree', '--name-only', BRANCH).split('\n');
const until = (condition: string) => `until ${condition}; do sleep 0.02; done`;

/** Every phase but the first works on the tip from before the first has landed. */
const afterFirst = (sh = builds.sh) => ({ sh: `${untilLanded('1')}; ${sh}`, claim: DONE });

// Reviewed work has been checked by itself, and lands in batches. Other work is checked in a stack.
test.for([true, false])(
  'a culprit goes back with the details, and the rest land a commit each (verify: %s)',
  async (verify) => {
    const allReviewed = `[ $CLAUDE_ITERATE_STEP = 1 ] || ${untilRecorded('review.started', 6)}`;
    const project = planProject(independent(6), {
      work: [afterFirst()],
      review: [{ sh: allReviewed, verdict: 'pass' }],
      phases: { 1: [builds], 5: [afterFirst('touch bad'), { sh: 'mv bad p5', claim: DONE }] },
    });
    // The first proof of a merge holds the queue until all are waiting, so that the rest are ready together.
    const gate = `[ ! -f p1 ] || [ $(ls | wc -l) = 2 ] || ${untilRecorded('"stage":"waiting"', 5)}`;
    const checks = [`${gate}; ! ls p1 bad || { echo clash; false; }`];
    const { outcome } = await run(project, {
      parallel: 6,
      checkJobs: 1,
      verify,
      evidence: 'off',
      maxAttempts: 1,
      checks,
    });
    expect([outcome, called(project).split(' ').sort().join('')]).toEqual(['completed', '1234556']);
    expect(promptsOf(project, '5')[1]).toMatch(/merged in[^]*clash/);
    expect([
      commits(project).length,
      project.git('log', '--format=', '--name-only', BRANCH),
    ]).toEqual([6, expect.not.stringContaining('bad')]);
  },
);

test('no check runs twice on one tree, and a phase costs at most three runs', async () => {
  const check = (id: number) =>
    `echo ${id} $(git rev-parse HEAD^{tree}) >> "$HOME/runs"; test -f p${id}`;
  const project = planProject(independent(12, check));
  expect(await run(project, { parallel: 12 })).toMatchObject({
    outcome: 'completed',
    verified: true,
  });
  const runs = linesOf(project, 'runs');
  expect(new Set(runs).size).toBe(runs.length);
  expect(runs.length).toBeLessThanOrEqual(3 * 12);
  const tip = project.git('rev-parse', `${BRANCH}^{tree}`);
  expect(runs.filter((line) => line.endsWith(tip))).toHaveLength(12);
});

test.for([1, 3])(
  '%i checks run at once, each with a folder and a slot of its own',
  async (checkJobs) => {
    const check = (id: number) =>
      `mkdir "$HOME/slot-$CLAUDE_ITERATE_SLOT" busy && ls -d "$HOME"/slot-* | wc -l >> "$HOME/most" && sleep 0.${checkJobs} && rmdir "$HOME/slot-$CLAUDE_ITERATE_SLOT" busy # ${id}`;
    const project = planProject(independent(4, check));
    expect((await run(project, { parallel: 4, checkJobs, maxAttempts: 1 })).outcome).toBe(
      'completed',
    );
    expect(Math.max(...linesOf(project, 'most').map(Number))).toBe(checkJobs);
    expect(project.calls('work').map(({ env }) => env.CLAUDE_ITERATE_SLOT)).toEqual(
      Array(4).fill(expect.stringMatching(/^\d$/)),
    );
  },
);

test("a phase that waits to land holds no agent's slot", async () => {
  const holdsLanding = `[ ! -f p1 ] || ${until('[ -f "$HOME/4" ]')}`;
  const project = planProject(
    independent(4, (id) => (id === 2 ? holdsLanding : '')),
    {
      phases: {
        2: [afterFirst()],
        3: [{ sh: until('[ -f "$HOME/4" ]'), claim: DONE }],
        4: [{ sh: 'touch "$HOME/4"', claim: DONE }],
      },
    },
  );
  const { outcome, events } = await run(project, { parallel: 2 });
  const stages = events.flatMap((it) =>
    it.type === 'step.queued' && it.step === '2' ? it.stage : [],
  );
  expect([outcome, stages]).toEqual(['completed', ['waiting', 'checking']]);
});

test('agents do not run far ahead of a slow landing queue, since each waiting phase keeps a worktree', async () => {
  const project = planProject(independent(12));
  const options = { parallel: 2, checkJobs: 1, checks: ['sleep 0.2'], verify: false };
  const { outcome, events } = await run(project, options);
  let [open, most] = [0, 0];
  for (const { type } of events) {
    open += Number(type === 'step.placed') - Number(type === 'step.landed');
    most = Math.max(most, open);
  }
  expect(outcome).toBe('completed');
  expect(most).toBeLessThanOrEqual(4);
});

test('worktrees are reused, clean, and set up while the phase before works', async () => {
  const project = planProject(
    plan('A', 'B', 'C', 'D', 'E'),
    {
      work: [{ sh: `! ls junk && cat .env && touch junk && ${builds.sh}`, claim: DONE }],
      phases: { 1: [{ sh: until('[ -f "$HOME/for-2" ]'), claim: DONE }] },
    },
    { '.gitignore': 'junk' },
  );
  const setup = 'touch .env "$HOME/for-$CLAUDE_ITERATE_STEP"';
  expect((await run(project, { branch: true, setup, maxAttempts: 1 })).outcome).toBe('completed');
  expect(new Set(project.calls().map(({ cwd }) => cwd)).size).toBe(2);
});

test('a worktree that was set up early is set up again when a manifest has changed', async () => {
  const project = planProject(
    CHAIN,
    {
      phases: {
        1: [{ write: { 'app/package.json': 'new' }, claim: DONE }],
        2: [{ sh: 'grep -q new .env', claim: DONE }],
      },
    },
    { 'app/package.json': 'old' },
  );
  expect(
    (await run(project, { branch: true, setup: 'cat */*.json > .env', maxAttempts: 1 })).outcome,
  ).toBe('completed');
});

test('a check that fails for want of a newer setup costs no attempt', async () => {
  const project = planProject(plan('A\n**Check:** `grep x built`', 'B'), {
    phases: { 1: [{ write: { 'src/new': 'x' }, claim: DONE }] },
  });
  const setup = 'cat s*/* > built || true';
  expect((await run(project, { branch: true, setup, maxAttempts: 1 })).outcome).toBe('completed');
});

test('a conflict names only the phases that changed the same file', async () => {
  const project = planProject(independent(3), {
    phases: {
      1: [builds],
      2: [{ write: { both: 'two' }, claim: DONE }],
      3: [
        { sh: `${untilLanded('1')}; ${untilLanded('2')}; echo three > both`, claim: DONE },
        { write: { both: 'two three' }, claim: DONE },
      ],
    },
  });
  await run(project, { parallel: 3 });
  const log = readdirSync(project.path(WORKSPACE)).find((it) => it.endsWith('.log'));
  expect(project.read(`${WORKSPACE}/${log}`)).toContain('[3] Conflicts with Phase 2 in both');
});

test('a lock file that a check updates causes no conflict, and lands as it is for all the work', async () => {
  const project = planProject(
    independent(3),
    { work: [afterFirst()], phases: { 1: [builds] } },
    { lock: '' },
  );
  await run(project, { parallel: 3, checks: ['echo p* > lock'] });
  expect([project.git('show', `${BRANCH}:lock`), project.calls('work').length]).toEqual([
    'p1 p2 p3',
    3,
  ]);
});

test('an interrupt while phases wait to land loses none of them', async () => {
  const project = planProject(independent(3), { work: [afterFirst()], phases: { 1: [builds] } });
  const stopAt = (event: RunEvent) => event.type === 'step.queued' && event.stage === 'checking';
  expect((await run(project, { parallel: 3, checks: ['sleep 0.2'], stopAt })).outcome).toBe(
    'interrupted',
  );
  expect((await run(project, { parallel: 3 })).outcome).toBe('completed');
  expect([filesOn(project), project.git('worktree', 'list')]).toEqual([
    ['PLAN.md', 'p1', 'p2', 'p3'],
    expect.not.stringContaining('\n'),
  ]);
});

test('the journal lists the protected files once, however many worktrees there are', async () => {
  const files = Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`test/case-${at}`, '']));
  const project = planProject(
    independent(4),
    { phases: { 4: [{ write: { 'test/case-7': 'weak' }, claim: DONE }] } },
    files,
  );
  const { reason } = await run(project, { parallel: 4, protect: ['test'], maxAttempts: 1 });
  expect(reason).toContain('test/case-7 was modified');
  expect(project.read(`${WORKSPACE}/events.jsonl`).match(/test\/case-3"/g)).toHaveLength(1);
});

test('the run says where its time went', async () => {
  const { timeSpent } = await run(planProject(plan('A')), {
    branch: true,
    setup: 'sleep 0.1',
    checks: ['sleep 0.1'],
  });
  expect(Object.entries(timeSpent ?? {}).flatMap(([name, ms]) => (ms > 0 ? name : []))).toEqual([
    'agents',
    'checks',
    'setup',
    'runner',
  ]);
});

test('a false claim beside honest work costs its own attempt, and holds nobody back', async () => {
  const project = planProject(independent(4), { phases: { 2: [{ claim: DONE }] } });
  const { reason } = await run(project, {
    parallel: 4,
    maxAttempts: 1,
    checks: ['sh -c "test -f p$(printenv | sed -n s/.*_STEP=//p)"'],
  });
  expect(reason).toMatch(/^Phase 2: P2\. It was not done in 1 attempt/);
  expect([filesOn(project), project.calls().length]).toEqual([['PLAN.md', 'p1', 'p3', 'p4'], 4]);
});

test('a setup that builds runs again when any file that was there has changed', async () => {
  const phases = {
    1: [{ write: { 'schema/s': 'new' }, claim: DONE }],
    2: [{ sh: 'grep -q new built', claim: DONE }],
  };
  const project = planProject(CHAIN, { phases }, { 'schema/s': 'old' });
  expect(
    (await run(project, { branch: true, setup: 'cat sch*/? > built', maxAttempts: 1 })).outcome,
  ).toBe('completed');
});

test('without --parallel, setups take turns', async () => {
  const setup =
    'mkdir "$HOME/busy" || touch "$HOME/overlap"; sleep 0.1; rmdir "$HOME/busy" || true';
  const project = planProject(CHAIN);
  const { outcome } = await run(project, { branch: true, setup, checks: ['true'] });
  expect([outcome, project.exists('../home/overlap')]).toEqual(['completed', false]);
});

test('a check that comes to need the build costs no attempt', async () => {
  const checks = ['[ ! -f p2 ] || { sleep 0.2; touch built; }', '[ ! -f p2 ] || [ -f built ]'];
  const project = planProject(CHAIN, {}, { '.gitignore': 'built' });
  expect((await run(project, { parallel: 2, checks, maxAttempts: 1 })).outcome).toBe('completed');
});

test.for([
  { count: 10, parallel: 10 },
  { count: 8, parallel: 2 },
])(
  '$count phases that conflict with each other pay for two agents each at most, at --parallel $parallel',
  async ({ count, parallel }) => {
    const resolve = "grep -Ev '^(<<<<<<<|=======|>>>>>>>)' LOG > new; mv new LOG";
    const sh = `${resolve}; grep -qx $CLAUDE_ITERATE_STEP LOG || echo $CLAUDE_ITERATE_STEP >> LOG; ${untilRecorded('attempt.started', parallel)}`;
    const project = planProject(
      independent(count),
      { work: [{ sh, claim: DONE }] },
      { LOG: '0\n' },
    );
    const { outcome } = await run(project, {
      parallel,
      checks: ['true'],
      verify: false,
      evidence: 'off',
    });
    expect([outcome, new Set(project.git('show', `${BRANCH}:LOG`).split('\n')).size]).toEqual([
      'completed',
      count + 1,
    ]);
    expect(project.calls().length).toBeLessThan(2 * count);
  },
);

test('those that wait behind a phase with conflicts go on if it fails', async () => {
  const writes = `echo $CLAUDE_ITERATE_STEP > LOG; ${untilRecorded('attempt.started', 4)}`;
  const isFirstToResolve =
    'grep -q "^<<<<" LOG && { mkdir ~/gave-up && touch ~/gave-up/$CLAUDE_ITERATE_STEP; [ -e ~/gave-up/$CLAUDE_ITERATE_STEP ]; }';
  const project = planProject(
    independent(4),
    { work: [{ sh: `{ ${isFirstToResolve}; } || { ${writes}; }`, claim: DONE }] },
    { LOG: '0\n' },
  );
  const { outcome } = await run(project, {
    parallel: 4,
    checks: ['true'],
    verify: false,
    evidence: 'off',
  });
  expect([outcome === 'completed', commits(project).length]).toEqual([false, 3]);
});

test('a setup that builds is not run early, since it would be outdated when it is needed', async () => {
  const project = planProject(CHAIN, {}, { '.gitignore': 'built' });
  const { outcome, events } = await run(project, {
    branch: true,
    setup: 'touch built',
    verify: false,
  });
  const setups = events.flatMap((it) => (it.type === 'setup.started' ? it.step : []));
  expect([outcome, setups]).toEqual(['completed', ['1', '2', '3']]);
});

test('a phase that is held behind a conflict gives up the only turn', async () => {
  const appends = (first: string) => ({
    sh: `${first}; echo $CLAUDE_ITERATE_STEP >> log; ${builds.sh}`,
    claim: DONE,
  });
  const resolves = { sh: "sed -i.old '/^[<=>]/d' log; rm log.old", claim: DONE };
  const project = planProject(
    plan(
      `A\n**Check:** \`test -f p1 && ${untilRecorded('attempt.started', 2)}\``,
      'B\nDepends on: none\n**Check:** `test -f p2`',
      'C\nDepends on: none',
    ),
    {
      phases: {
        1: [appends(':')],
        2: [appends(untilRecorded('step.landed')), resolves],
        3: [appends(untilRecorded('attempt.finished.*"step":"2"')), resolves],
      },
    },
    { log: '0\n' },
  );
  expect([
    (await run(project, { branch: true, setup: 'sleep 0.2' })).outcome,
    commits(project).length,
  ]).toEqual(['completed', 3]);
});
