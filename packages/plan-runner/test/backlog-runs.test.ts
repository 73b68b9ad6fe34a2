import { existsSync } from 'node:fs';
import { gitProject, SHOP } from '@ci/testkit';
import { describe, expect, test } from 'vitest';
import { previewPlan, resumeRun, undoRun } from '../src/index.js';
import { DONE, open } from './goal.js';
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
  statuses,
} from './plan.js';

const TODO = '- [ ] Cart\n- [ ] Till\n- [ ] Receipt\n';
const edit = (from: string, to: string) => `perl -0pi -e 's/${from}/${to}/g' PLAN.md`;
const tickAll = edit('\\[ \\]', '[x]');

describe('--tick', () => {
  test('in place, it marks what is proven and nothing else', async () => {
    const project = planProject(TODO, { phases: { 2: [{ claim: DONE }] } });
    const checks = ['test -f "p$CLAUDE_ITERATE_STEP"'];
    expect(await run(project, { tick: true, checks, maxAttempts: 1 })).toMatchObject({
      outcome: 'failed',
    });
    expect(project.read('PLAN.md')).toBe('- [x] Cart\n- [ ] Till\n- [ ] Receipt\n');

    project.script({ work: [builds] });
    const again = await run(project, { tick: true });
    expect(again).toMatchObject({ outcome: 'completed', reason: '3 phases done', warnings: '' });
    expect(project.read('PLAN.md')).toBe(TODO.replaceAll('[ ]', '[x]'));
  });

  test('a task that the user has unticked is pointed out, and one that is added again runs', async () => {
    const project = planProject('- [ ] Update\n- [ ] Till\n');
    await run(project, { tick: true });
    project.write({ 'PLAN.md': '- [ ] Update\n- [x] Update\n- [ ] Till\n' });
    expect((await run(project, { tick: true })).warnings).toMatch(
      /Till is done, and has lost its mark.*--redo 3/,
    );
    expect([called(project), project.read('PLAN.md')]).toEqual([
      '1 2 1',
      '- [x] Update\n- [x] Update\n- [ ] Till\n',
    ]);
  });

  test('it marks what an earlier start finished without it', async () => {
    const project = planProject('- [ ] Cart\n');
    await run(project);
    await run(project, { tick: true });
    expect([called(project), project.read('PLAN.md')]).toEqual(['1', '- [x] Cart\n']);
  });

  test('an undo takes the ticks back with the work', async () => {
    const project = planProject(TODO);
    await run(project, { tick: true });
    await undoRun({ project: open(project), name: 'plan', env: project.env, to: '1' });
    expect(project.read('PLAN.md')).toBe('- [x] Cart\n- [ ] Till\n- [ ] Receipt\n');
  });

  test('a ticked step that a later one breaks is not skipped by the next start', async () => {
    const text = '- [ ] Cart\n  **Check:** `test -f p1`\n- [ ] Till\n';
    const phases = { 1: [builds, { claim: DONE }], 2: [{ sh: 'rm p1; touch p2', claim: DONE }] };
    const project = planProject(text, { phases });
    for (const _start of [1, 2])
      expect((await run(project, { tick: true, maxAttempts: 1 })).outcome).not.toBe('completed');
  });

  test("on a branch, each tick is in its step's commit, and neighbours do not conflict", async () => {
    const work = [{ sh: `${builds.sh}; ${tickAll}`, claim: DONE }];
    const project = planProject(TODO, { work });
    const result = await run(project, {
      tick: true,
      independent: true,
      parallel: 3,
      checks: ['true'],
    });
    expect(result.outcome).toBe('completed');
    expect(project.calls('work')).toHaveLength(3);
    for (const back of [0, 1, 2])
      expect(
        project.git('diff', '--numstat', `${BRANCH}~${back + 1}`, `${BRANCH}~${back}`),
      ).toMatch(/^1\t1\tPLAN.md\n1\t0\tp\d\s*$/);
    expect(project.read('PLAN.md')).toBe(TODO);
  });

  test('a check that the tick itself breaks ends the step', async () => {
    const project = planProject('- [ ] Cart\n');
    const checks = ['! grep -q x PLAN.md'];
    expect(await run(project, { tick: true, branch: true, checks })).toMatchObject({
      outcome: 'blocked',
      needs: { tick: false },
    });
    expect(commits(project)).toEqual([]);
    expect((await run(project)).outcome).toBe('completed');
  });

  test('in place, such a tick is taken back, and costs no later step an attempt', async () => {
    const project = planProject(TODO);
    const options = { tick: true, checks: ['! grep -q x PLAN.md'] };
    expect(await run(project, options)).toMatchObject({
      outcome: 'blocked',
      needs: { tick: false },
    });
    expect([called(project), project.read('PLAN.md')]).toEqual(['1', TODO]);
    expect((await run(project, { ...options, tick: false })).outcome).toBe('completed');
  });

  test('what cannot be ticked is refused before any work', async () => {
    const project = planProject(TODO, {}, {});
    project.write({ 'NEW.md': TODO });
    await expect(run(project, { file: 'NEW.md', tick: true, branch: true })).rejects.toThrow(
      'lacks that file',
    );
    await expect(run(project, { tick: true, protect: ['*.md'] })).rejects.toThrow('protected');
    expect(called(project)).toBe('');
  });
});

describe('an agent cannot finish by editing the file', () => {
  test.for([
    ['checklist', tickAll],
    ['checklist', edit('- \\[ \\] Receipt', '')],
    ['Task Master', edit('"pending"', '"cancelled"')],
    ['Ralph', edit('false', 'true')],
    ['Beads', edit('"open"', '"closed"')],
    ['Markdown phases', edit('Till', 'Till (out of scope)')],
  ] as const)('%s: %s', async ([format, sh]) => {
    const project = planProject(SHOP[format], { work: [{ sh, claim: DONE }] });
    expect((await run(project, { checks: ['false'], maxAttempts: 1 })).outcome).toBe('failed');
    await expect(run(project)).rejects.toMatchObject({
      hint: expect.stringContaining('--accept-changes') as string,
    });
  });

  test.for([tickAll, edit('- \\[ \\] Till', '')])('on a branch, %s does not land', async (sh) => {
    const project = planProject('- [ ] Cart\n- [ ] Till\n', {
      work: [{ sh: `${builds.sh}; ${sh}`, claim: DONE }],
    });
    const options = { branch: true, checks: ['! test -f p2'], maxAttempts: 1 };
    expect((await run(project, options)).warnings).toContain(
      'The edit of PLAN.md by Task 1: Cart does not land',
    );
    project.git('merge', BRANCH);
    expect((await run(project, options)).outcome).not.toBe('completed');
  });

  test("the boxes that it ticks in phases prove nothing, and the user's ticks count", async () => {
    const text = plan('A\n- [ ] One', 'B\n- [ ] Two', 'C\n- [ ] Three');
    const sh = edit('\\[ \\] (One|Two)', '[x] $1');
    const project = planProject(text, { work: [{ sh, claim: DONE }] });
    await run(project, { checks: ['test -f p1'], maxAttempts: 1 });
    project.write({ 'PLAN.md': text.replaceAll('[ ]', '[x]') });
    project.script({ work: [builds] });
    const { warnings } = await run(project);
    expect(statuses(project)).toBe('completed completed skipped');
    expect(warnings).toMatch(/Running Phase 1, Phase 2 in spite of/);
  });
});

test.each([false, true])(
  'shared checks do not verify a phase that changed no file (on a branch: %s)',
  async (branch) => {
    const project = planProject(plan('Docs\nWrite docs.'), { work: [{ claim: DONE }] });
    const options = { checks: ['true'], branch, verify: false };
    const result = await run(project, options);
    const reason =
      '1 check passed. Unverified: no code was changed for a check to see, and there was no review';
    expect(result.events.filter(({ type }) => type === 'step.finished')).toMatchObject([
      { reason },
    ]);
    expect(result).toMatchObject({
      outcome: 'completed',
      verified: false,
      hint: expect.stringMatching(
        /^No check or reviewer saw the work of Phase 1: Docs\. .* --redo 1 --verify\.$/,
      ),
    });
    expect(project.git('log', '--branches', '--format=%B').includes('Unverified: no code')).toBe(
      branch,
    );
    expect((await run(project, options)).verified).toBe(false);

    const reviewed = await run(project, { checks: ['true'], branch, redo: '1', verify: true });
    expect(reviewed).toMatchObject({ outcome: 'completed', verified: true, hint: undefined });
  },
);

test('a phase that changed no file goes to the reviewer, though it has a check of its own', async () => {
  const project = planProject(plan('Docs\nWrite docs.\n**Check:** `true`'), {
    work: [{ claim: DONE }],
  });
  expect(await run(project)).toMatchObject({ verified: true, evidence: [{ level: 'reviewed' }] });
});

test('--redo runs one step again, whether it was done or is marked so', async () => {
  const project = planProject(SHOP.checklist);
  await run(project);
  await run(project, { redo: '2' });
  await run(project, { redo: 'Task 1' });
  expect(called(project)).toBe('2 3 2 1');
  await expect(run(project, { redo: '9' })).rejects.toMatchObject({
    hint: 'Give --redo one of: 1, 2, 3',
  });
});

test('--parallel says when it can do nothing, and --independent is the remedy', async () => {
  const project = planProject(`${CHAIN}\n## Phase 4: End\nDepends on: Phase 1`);
  const preview = (options: object, file?: string) =>
    previewPlan({ project: open(project), file, options });
  project.write({ 'CHAIN.md': CHAIN });
  expect((await preview({ parallel: 2 }, 'CHAIN.md')).warnings.join()).toMatch(
    /--parallel does nothing.*--independent.*draft --from CHAIN.md/,
  );
  const { steps, warnings } = await preview({ parallel: 2, independent: true });
  expect(steps.map(({ dependsOn }) => dependsOn)).toEqual([[], [], [], ['1']]);
  expect(warnings.join()).not.toContain('--parallel');
});

describe('in place, a failed phase', () => {
  const text = plan('A', 'B', 'C');
  const phases = { 2: [{ sh: 'touch broken', claim: DONE }] };

  test.for([true, false])(
    'that breaks a shared check stops the run, with baseline %s',
    async (baseline) => {
      const project = planProject(text, { phases });
      const result = await run(project, {
        independent: true,
        baseline,
        checks: ['! test -e broken'],
      });
      expect(result).toMatchObject({
        outcome: 'failed',
        hint: expect.stringContaining('claude-iterate undo plan --to 1') as string,
      });
      expect(statuses(project)).toBe('completed failed pending');
      await undoRun({ project: open(project), name: 'plan', env: project.env, to: '1' });
      expect(['p1', 'broken'].map((file) => existsSync(project.path(file)))).toEqual([true, false]);
    },
  );

  test('that never claimed, and so was never checked, is caught too', async () => {
    const project = planProject(text, {
      phases: { 1: [{ sh: 'touch broken', exit: 1, result: null }] },
    });
    const options = {
      independent: true,
      baseline: false,
      maxAttempts: 1,
      checks: ['! test -e broken'],
    };
    expect((await run(project, options)).hint).toContain('undo plan --to start');
    expect(called(project)).toBe('1');
  });

  test('that fails only its own check holds back no other', async () => {
    const project = planProject(plan('A\n**Check:** `false`', 'B'));
    await run(project, { independent: true, checks: ['true'] });
    expect(statuses(project)).toBe('failed completed');
  });
});

test('with no PLAN.md, the backlogs in their usual places are listed', async () => {
  const project = gitProject({
    '.taskmaster/tasks/tasks.json': SHOP['Task Master'],
    'TODO.md': TODO,
    'ROADMAP.md': 'Prose.',
  });
  await expect(run(project)).rejects.toThrow(
    /these:\n.*tasks.json: Task Master, 2 of 3 open\n.*TODO.md: checklist, 3 of 3 open$/,
  );
});

describe('--each', () => {
  const each = { glob: 'src/**/*.js', prompt: 'Add types to {{file}}.' };
  const resume = (project: ReturnType<typeof gitProject>) =>
    resumeRun({ project: open(project), name: 'plan', env: project.env });

  test('any name stays text, in the prompt and as one word in checks', async () => {
    const names = [
      'a.js',
      'a b.js',
      "it's.js",
      '$(touch pwned).js',
      '`touch pwned`.js',
      '$&"\\.js',
      'new\nline.js',
      '-é*.js',
    ];
    const project = gitProject({
      ...Object.fromEntries(names.map((it) => [it, 'x'])),
      '.gitignore': 'built.js',
      'built.js': '',
    });
    project.script({ work: [builds] });
    const checks = ['test -f {{file}}', `cat "{{file}}" '{{ file }}'`];
    const result = await run(project, { each: { glob: '*.js', prompt: 'Type {{file}}!' }, checks });
    expect(result).toMatchObject({ outcome: 'completed', reason: `${names.length} phases done` });
    expect(existsSync(project.path('pwned'))).toBe(false);
    for (const [at, name] of names.toSorted().entries())
      expect(promptsOf(project, String(at + 1))[0]).toContain(`Type ${name}!`);
  });

  test("a later start keeps the list, whatever the agents add or move, and takes in the user's new files", async () => {
    const project = gitProject({ 'src/a.js': 'a', 'src/b.js': 'b' });
    project.script({
      work: [builds],
      phases: { 1: [{ sh: 'mv src/b.js src/moved.js', claim: DONE }] },
    });
    await run(project, { name: 'plan', each, checks: ['test -f {{file}}'], stopAt: after('1') });
    project.write({ 'src/0.js': 'new' });
    expect(await resume(project)).toMatchObject({
      outcome: 'failed',
      reason: expect.stringContaining('src/b.js') as string,
    });
    expect(statuses(project)).toBe('completed failed completed');
  });

  test('an agent cannot shorten the list', async () => {
    const project = gitProject({ 'src/a.js': 'a', 'src/b.js': 'b' });
    const sh = `perl -0pi -e 's/b.js/a.js/' claude-iterate/workspaces/plan/.each.json; rm src/b.js`;
    project.script({ work: [{ sh, claim: DONE }] });
    await run(project, { name: 'plan', each, stopAt: after('1') });
    await expect(resume(project)).rejects.toThrow('list of files');
  });

  test.for([
    [{ each: { ...each, glob: '*.rs' } }, 'matches no file'],
    [{ each: { ...each, prompt: ' ' } }, 'prompt is empty'],
    [{ each, file: 'PLAN.md' }, 'not both'],
    [{ each, checks: ["sh -c 'cat {{file}}'"] }, 'another shell'],
    [{ each, tick: true }, '--each has none'],
    [{ each, hiddenChecks: ['test -f {{file}}'] }, 'hidden check'],
  ])('%j is refused', async ([start, message]) => {
    await expect(run(gitProject({ 'src/a b.js': '' }), start as object)).rejects.toThrow(message);
  });
});

test('an ambiguous plan pays no agent until a reading is chosen, which the workspace then keeps', async () => {
  const design = '## Design\n### Phase 1: Input\n### Phase 2: Lookup\n';
  const project = planProject(
    `${design}## Phasing\n**Phase 1: Prototype**\n\n**Phase 2: Release**\n`,
  );
  await expect(run(project)).rejects.toMatchObject({ code: 'AMBIGUOUS_PLAN' });
  expect(project.calls()).toEqual([]);
  expect((await run(project, { reading: 2, tick: true })).outcome).toBe('completed');
  expect(project.read('PLAN.md')).toMatch(/Lookup\n[^]*Prototype\*\* ✅[^]*Release\*\* ✅/);

  project.write({ 'PLAN.md': `${project.read('PLAN.md')}\n**Phase 3: Party**\n` });
  expect((await run(project)).outcome).toBe('completed');
  expect(project.calls('work').map(({ step }) => step)).toEqual(['1', '2', '3']);
  await expect(run(project, { reading: 1 })).rejects.toThrow('a different plan');
});
