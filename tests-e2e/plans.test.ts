import { chmodSync, rmSync } from 'node:fs';
import { gitProject, type Script, type TempProject, until } from '@ci/testkit';
import { expect, test } from 'vitest';
import { cli, cliJson, start } from './cli.js';
import { bash, claim, realClientIn, write } from './real-client.js';

const DIAMOND = `# Shop

## Phase 1: Setup
**Check:** \`test -f p1\`

## Phase 2: API
**Check:** \`test -f p2\`

## Phase 3: UI
**Depends on:** Phase 1

## Phase 4: Docs
**Depends on:** Phases 2 and 3
**Check:** \`cat p1 p2 p3 p4\`
`;
const BRANCH = 'claude-iterate/plan';
const builds = { sh: 'echo built > "p$CLAUDE_ITERATE_STEP"', claim: { complete: true } };

function diamond(script: Script = {}) {
  const project = gitProject({ 'PLAN.md': DIAMOND });
  project.script({ work: [builds], ...script });
  return project;
}

const called = (project: TempProject) =>
  project
    .calls('work')
    .map(({ step }) => step)
    .sort()
    .join(' ');
const commits = (project: TempProject) =>
  project.git('log', '--format=%s', `main..${BRANCH}`).split('\n').sort();

test('a dry run draws the graph, writes nothing and needs no agent', async () => {
  const project = diamond();
  project.write({ '.claude-iterate.json': '{"claude": {"command": "no-such-agent"}}' });
  const { code, stdout, stderr } = await cli(project, 'plan', 'run', '--dry-run');
  expect(code).toBe(0);
  expect(stdout).toContain(`
  ○    Phase 1: Setup
  │      check: test -f p1
  ├─●  Phase 2: API  (after 1)
  │ │    check: test -f p2
  ● │  Phase 3: UI  (after 1)
  ●─╯  Phase 4: Docs  (after 2, 3)
`);
  expect(stdout).toContain('--parallel 2 takes 3 rounds instead of 4, and saves 25%');
  expect([stdout, stderr]).toEqual([
    expect.stringContaining('Review: only of work that is in doubt'),
    '',
  ]);
  expect((await cli(project, 'plan', 'run', '--dry-run', '--no-verify')).stderr).toContain(
    'no check and no review for Phase 3',
  );
  expect(await cliJson(project, 'plan', 'run', 'PLAN.md', '--dry-run')).toMatchObject([
    { steps: [{ id: '1', title: 'Setup', dependsOn: [] }, {}, {}, { dependsOn: ['2', '3'] }] },
  ]);
  expect([project.exists('claude-iterate'), project.calls()]).toEqual([false, []]);
});

test('a plan that cannot run says why, in JSON too', async () => {
  const project = diamond();
  expect((await cli(project, 'plan', 'run', '-m', '3')).stderr).toContain(
    '--max-iterations is not for a plan',
  );
  expect(await cliJson(project, 'plan', 'run', 'nope.md')).toMatchObject([
    { type: 'run.finished', outcome: 'error', code: 'PLAN_NOT_FOUND' },
  ]);
});

test('Ctrl+C exits with 130, resume carries on, and the summary gives a merge command that works', async () => {
  const project = diamond({ phases: { 4: [{ hang: true, result: null }, builds] } });
  const { child, ended } = start(project, ['plan', 'run', '--parallel', '2']);
  await until(() => called(project).includes('4'));
  expect((await cli(project, 'show', 'plan')).stdout).toMatch(/✓ Phase 3: UI\n {2}▶ Phase 4: Docs/);
  child.kill('SIGINT');
  expect(await ended).toMatchObject({
    code: 130,
    stdout: expect.stringContaining('Next: claude-iterate resume plan\n') as string,
  });
  expect((await cli(project, 'resume', 'plan', '-m', '3')).stderr).toContain(
    '--max-iterations is not for a plan',
  );

  const { code, stdout } = await cli(project, 'resume', 'plan');
  expect([code, called(project)]).toEqual([0, '1 2 3 4 4']);
  expect(stdout).toMatch(/up to 2 phases at once[^]*Next: git merge claude-iterate\/plan\n$/);
  expect((await cli(project, 'clean', 'plan', '--force')).stdout).toContain(
    `Its branch is kept: ${BRANCH}`,
  );
  project.git('merge', BRANCH);
  expect(project.read('p4')).toBe('built\n');
});

test('a plan runs detached', async () => {
  const project = diamond();
  expect((await cli(project, 'plan', 'run', '--detach', '--name', 'shop')).stdout).toContain(
    'shop is running',
  );
  await cli(project, 'logs', '-f', 'shop');
  expect(await cliJson(project, 'show', 'shop')).toMatchObject([
    { outcome: 'completed', kind: 'plan' },
  ]);
});

// The runner's git is a script that kills it, just before or just after that git command's nth call.
test.for([
  ['%(symref)', 2, 'after'],
  ['read-tree', 3, 'before'],
  ['merge-tree', 1, 'after'],
  ['read-tree', 4, 'after'],
  [`update-ref -m claude-iterate refs/heads/${BRANCH}`, 3, 'before'],
  [`update-ref -m claude-iterate refs/heads/${BRANCH}`, 3, 'after'],
  [`update-ref -m claude-iterate refs/heads/${BRANCH}`, 4, 'after'],
] as const)(
  'SIGKILL at "%s" %i, %s it, repeats no landed phase and loses none',
  async ([command, nth, when]) => {
    const project = diamond();
    const kill = `[ $(wc -l < "$HOME/count") -lt ${nth} ] || { kill -9 $(cat "$HOME/pid"); exit 1; }`;
    project.write({
      '../bin/git': `#!/bin/sh
PATH=\${PATH#*:}
case "$*" in *'${command}'*) echo >> "$HOME/count" ;; *) exec git "$@" ;; esac
${when === 'before' ? `${kill}; git "$@"` : `git "$@"; code=$?; ${kill}; exit $code`}`,
    });
    chmodSync(project.path('../bin/git'), 0o755);
    const { child, ended } = start(project, ['plan', 'run', '--parallel', '2']);
    project.write({ '../home/pid': String(child.pid) });
    expect((await ended).code).toBe(null);
    rmSync(project.path('../bin/git'));
    const landed = commits(project).map((subject) => subject.charAt('Phase '.length));

    project.script({ work: [builds] });
    expect((await cli(project, 'plan', 'run', '--parallel', '2')).code).toBe(0);
    expect(landed.filter((id) => id && called(project).includes(id))).toEqual([]);
    expect(commits(project)).toEqual([
      'Phase 1: Setup',
      'Phase 2: API',
      'Phase 3: UI',
      'Phase 4: Docs',
    ]);
    expect(project.git('ls-tree', '--name-only', BRANCH)).toBe('PLAN.md\np1\np2\np3\np4');
    expect(project.git('worktree', 'list')).not.toContain('\n');
  },
);

test('the real client runs a parallel plan, and may write its claim but not the journal', async () => {
  const project = gitProject({ 'PLAN.md': DIAMOND });
  const { conversations } = await realClientIn(project, (conversation) => {
    const [, root, id] = /unattended, in (.*)[^]*?## Phase (\d)/.exec(conversation.prompt) ?? [];
    return [
      write(`${root}/p${id}`, 'built\n'),
      write(project.path('claude-iterate/workspaces/plan/forged'), ''),
      ...(id === '4' ? [bash('cat p1 p2 p3 p4')] : []),
      claim(conversation),
    ];
  });
  const { code } = await cli(project, 'plan', 'run', '--parallel', '2', '--no-verify');
  expect([code, commits(project).length]).toEqual([0, 4]);
  expect(conversations.at(-1)?.results.map(({ isError }) => isError)).toEqual([
    false,
    true,
    false,
    false,
  ]);
  expect(project.git('status', '--short')).toBe('');
});

test('the real client runs a goal on a branch, with its claim and its notes', async () => {
  const project = gitProject();
  const todo = project.path('claude-iterate/workspaces/task/TODO.md');
  const { conversations } = await realClientIn(project, (conversation) => [
    { tool: 'Read', input: { file_path: todo } },
    write(todo, 'Noted'),
    write('made', ''),
    claim(conversation),
  ]);
  const { code } = await cli(
    project,
    'run',
    'task',
    '--prompt',
    'Make it',
    '--branch',
    '--no-verify',
  );
  expect([code, conversations[0]?.results.filter(({ isError }) => isError)]).toEqual([0, []]);
  expect(project.git('ls-tree', '--name-only', 'claude-iterate/task')).toBe('made');
});

test('the real client drafts a plan, and has no tool that writes', async () => {
  const project = gitProject({ 'README.md': 'A shop' });
  const { conversations } = await realClientIn(project, () => [
    { tool: 'Read', input: { file_path: project.path('README.md') } },
    { say: DIAMOND },
  ]);
  expect((await cli(project, 'plan', 'draft', 'Build the shop')).stdout).toMatch(
    /→ Read README.md[^]*Wrote PLAN.md: 4 phases/,
  );
  expect(project.read('PLAN.md')).toBe(DIAMOND);
  expect(conversations[0]?.tools.filter((tool) => /Write|Edit|Bash/.test(tool))).toEqual([]);
});

test('what a check had written when the runner was killed does not land', async () => {
  const project = diamond();
  const check = 'touch coverage; [ -f "$HOME/killed" ] || { touch "$HOME/killed"; kill -9 $PPID; }';
  expect((await cli(project, 'plan', 'run', '--branch', '--check', check)).code).toBe(null);
  await cli(project, 'plan', 'run');
  expect(project.git('ls-tree', '--name-only', BRANCH)).toBe('PLAN.md\np1\np2\np3\np4');
});

test.for(['read-tree --reset -u', 'merge-tree'])(
  'SIGKILL at "%s", as an edit is merged with a rename, gives the same result as no kill',
  async (command) => {
    const lines = Array.from({ length: 20 }, (_, at) => `${at}\n`).join('');
    const project = gitProject({
      old: lines,
      'PLAN.md': '## Phase 1: A\n## Phase 2: B\nDepends on: none\n',
    });
    const late = `until git -C "$CLAUDE_ITERATE_PROJECT" log --format=%s ${BRANCH} | grep -q Phase; do sleep 0.05; done`;
    const edits = {
      sh: `${late}; echo edited >> old; touch bad "$HOME/armed"`,
      claim: { complete: true },
    };
    project.script({
      phases: { 1: [{ ...builds, sh: 'mv old new' }], 2: [edits, { ...builds, sh: 'rm bad' }] },
    });
    const isMerging =
      command === 'merge-tree'
        ? 'true'
        : 'grep -q step.merging "$HOME"/../project/claude-iterate/*/plan/events.jsonl';
    project.write({
      '../bin/git': `#!/bin/sh
PATH=\${PATH#*:}
case "$*" in *'${command}'*) [ -f "$HOME/armed" ] && ${isMerging} && { kill -9 $(cat "$HOME/pid"); exit 1; } ;; esac
exec git "$@"`,
    });
    chmodSync(project.path('../bin/git'), 0o755);
    const args = ['plan', 'run', '--parallel', '2', '--check', 'touch coverage; ! ls new bad'];
    const { child, ended } = start(project, args);
    project.write({ '../home/pid': String(child.pid) });
    expect((await ended).code).toBe(null);
    rmSync(project.path('../bin/git'));

    expect([(await cli(project, ...args)).code, called(project)]).toEqual([0, '1 2 2']);
    expect(project.git('ls-tree', '--name-only', BRANCH)).toBe('PLAN.md\nnew');
    expect(project.git('show', `${BRANCH}:new`)).toBe(`${lines}edited`);
  },
);

test('a backlog is previewed with its format and its skips, ticked, and summed up with what is left', async () => {
  const text =
    '## Fase 1: Carro\n- [x] Uno\n## Fase 2: Caja\n- [ ] Dos\n## A mano\n- [ ] Mirarlo\n';
  const project = gitProject({ 'docs/plan.md': text });
  project.script({ work: [builds] });
  expect((await cli(project, 'plan', 'run')).stderr).toContain(
    'docs/plan.md: Markdown phases, 1 of 2 open',
  );
  expect((await cli(project, 'plan', 'run', 'docs/plan.md', '--dry-run')).stdout).toMatch(
    /Fase 1: Carro.*skipped: all its boxes are ticked[^]*Format: Markdown phases/,
  );
  const { code, stdout } = await cli(project, 'plan', 'run', 'docs/plan.md', '--tick');
  expect([code, project.read('docs/plan.md')]).toEqual([0, text.replace('[ ] Dos', '[x] Dos')]);
  expect(stdout).toContain('[2] Ticked in plan.md');
  expect(stdout).toMatch(/By hand +\[ \] Mirarlo/);
  await cli(project, 'resume', 'docs-plan', '--redo', '1');
  expect(project.calls('work').map(({ step }) => step)).toEqual(['2', '1']);
});

test('--each runs side by side on a branch, and is resumed by name', async () => {
  const project = gitProject({ 'a b.txt': '', 'c.txt': '' });
  project.script({ work: [builds] });
  const flags = ['--each', '*.txt', '--prompt', 'Fill {{file}}', '--check', 'test -f {{file}}'];
  expect(
    (await cli(project, 'plan', 'run', ...flags, '--name', 'fill', '--parallel', '2')).code,
  ).toBe(0);
  expect(project.git('log', '--format=%s', 'main..claude-iterate/fill')).toContain(
    'File 1: a b.txt',
  );
  expect((await cli(project, 'resume', 'fill')).code).toBe(0);
  expect(project.calls('work')).toHaveLength(2);
  expect((await cli(project, 'plan', 'run', '--each', '*.txt')).stderr).toContain('go together');
});
