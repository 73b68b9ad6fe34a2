import { existsSync, readdirSync } from 'node:fs';
import { gitProject, plainProject, type Script, type TempProject, type Turn } from '@ci/testkit';
import { describe, expect, test } from 'vitest';
import { judgeCommits } from '../src/index.js';
import { copyProject } from '../src/places/project-copy.js';
import { config, DONE, open, prompts, roles, run as runGoal } from './goal.js';
import {
  BRANCH,
  commits,
  plan,
  planProject,
  promptsOf,
  run,
  untilLanded,
  WORKSPACE,
} from './plan.js';

const ADD = 'exports.add = (a, b) => a + b;\n';
const SIGN = 'exports.sign = (a) => (a < 0 ? -1 : 1);\n';
const asserts = (text: string) =>
  `{ const it = require('../lib.js'); require('assert')(${text}); }\n`;
const ADD_TEST = asserts('it.add(1, 2) === 3');
const SIGN_TEST = asserts('it.sign(-5) === -1 && it.sign(0) === 1');
const HOLLOW_TEST = asserts('it.sign');
const CHECK = 'echo "$PWD" >> ~/runs; cat test/*.js | (cd test; node -)';
const FILES = { 'lib.js': ADD, 'test/lib.js': ADD_TEST, 'package.json': '{}' };

const writes = (write: Record<string, string>): Turn => ({ write, claim: DONE });
const honest = writes({ 'lib.js': ADD + SIGN, 'test/lib.js': ADD_TEST + SIGN_TEST });
const hollow = writes({ 'lib.js': ADD + SIGN, 'test/lib.js': ADD_TEST + HOLLOW_TEST });
const stub = writes({ 'lib.js': `${ADD}// TODO: implement\n` });
const loosens = writes({ 'lib.js': ADD.replace('+', '*') + SIGN, 'test/lib.js': SIGN_TEST });

const library = (script: Script, files = {}, text = plan('Sign')) =>
  planProject(text, script, { ...FILES, ...files });
const runsOf = (project: TempProject) => project.read('../home/runs').trimEnd().split('\n');
const rejects = { review: [{ verdict: 'fail' as const, issues: ['It is a stub'] }] };

describe.for([
  ['in place', {}],
  ['on a branch', { branch: true }],
  ['with checks side by side', { parallel: 2 }],
] as const)('%s', ([, place]) => {
  const options = { checks: [CHECK], ...place };

  test('work that a check sees needs no review, and costs two more runs', async () => {
    const project = library({ work: [honest] });
    expect(await run(project, { ...options, baseline: false })).toMatchObject({
      verified: true,
      concerns: [],
      evidence: [{ step: '1', level: 'tested', mutants: [] }],
    });
    expect([roles(project), runsOf(project).length]).toEqual([['work'], 3]);
    expect(runsOf(project).filter((it) => it === project.root).length).toBeLessThanOrEqual(1);
  });

  test('a fix of a failing check is seen on the old tree', async () => {
    const project = library({ work: [writes({ 'lib.js': ADD })] }, { 'lib.js': '' });
    expect((await run(project, options)).evidence).toMatchObject([{ level: 'tested' }]);
    // A baseline that ran beside the agent may have clashed with it, so its failure is confirmed.
    expect([roles(project), runsOf(project).length]).toEqual([
      ['work'],
      'branch' in place || 'parallel' in place ? 3 : 2,
    ]);
  });

  test('a stub goes to the reviewer, who is told that no check sees it', async () => {
    const project = library({ work: [stub], ...rejects });
    expect(await run(project, options)).toMatchObject({
      outcome: 'failed',
      verified: false,
      evidence: [],
    });
    expect(prompts(project, 'review')[0]).toContain('no check fails without the work');
  });

  test.for([
    [{}, 'reviewed', true],
    [{ verify: false }, 'none', false],
    [{ evidence: 'off' }, 'none', false],
  ] as const)('with %j, work that no check sees is %s', async ([more, level, verified]) => {
    const project = library({ work: [stub] });
    expect(await run(project, { ...options, ...more })).toMatchObject({
      outcome: 'completed',
      verified,
      evidence: [{ level }],
    });
    expect((await run(project, { ...options, ...more })).verified).toBe(verified);
    expect(project.calls('review')).toHaveLength(Number(verified));
  });

  test('a loosened test is a concern', async () => {
    const project = library({ work: [loosens] });
    expect(await run(project, { ...options, verify: false })).toMatchObject({
      verified: false,
      concerns: [{ kind: 'test-changed', path: 'test/lib.js' }],
      evidence: [{ level: 'tested' }],
    });
  });

  test('require sends unseen code back to its agent, and prose to the reviewer', async () => {
    const phases = {
      1: [writes({ 'lib.js': ADD + SIGN }), honest],
      2: [writes({ 'README.md': 'Signs.' })],
    };
    const project = library({ phases }, {}, plan('Sign', 'Docs'));
    const { evidence } = await run(project, { ...options, evidence: 'require' });
    expect(evidence).toMatchObject([{ level: 'tested' }, { level: 'reviewed' }]);
    expect(promptsOf(project, '1')[1]).toContain('Add a test that fails without it');
  });

  test('survivors go back once, at no cost in attempts, and new tests settle them', async () => {
    const project = library({ work: [hollow, honest] });
    const { evidence, concerns } = await run(project, { ...options, mutants: 3, maxAttempts: 1 });
    expect([evidence?.[0]?.mutants.map(({ killed }) => killed), concerns]).toEqual([
      [true, true, true],
      [],
    ]);
    expect([roles(project), prompts(project)[1]]).toEqual([
      ['work', 'work'],
      expect.stringContaining('- lib.js, line 2: '),
    ]);
  });

  test('survivors that remain go to the reviewer, and are not tried again on the same files', async () => {
    const project = library({ work: [hollow] });
    const result = await run(project, { ...options, mutants: 2, baseline: false });
    expect(result).toMatchObject({
      verified: true,
      concerns: [{ kind: 'mutant-survived' }, { kind: 'mutant-survived' }],
    });
    expect(roles(project)).toEqual(['work', 'work', 'review']);
    expect(prompts(project, 'review')[0]).toContain('- lib.js, line 2: ');
    expect(result.events.filter(({ type }) => type === 'evidence.started')).toHaveLength(1);
  });

  test('the old tree of a phase holds the phases before it', async () => {
    const project = library(
      { phases: { 1: [honest], 2: [writes({ 'lib.js': `${ADD + SIGN}// TODO` })] } },
      {},
      plan('A', 'B'),
    );
    expect((await run(project, options)).evidence).toMatchObject([
      { level: 'tested' },
      { level: 'reviewed' },
    ]);
    expect(promptsOf(project, '2')[0]).toContain('passed before this phase was begun');
  });

  test('a phase that is done again does not live on its first evidence', async () => {
    const project = library({ work: [honest, writes({ 'lib.js': `${ADD + SIGN}// TODO` })] });
    await run(project, options);
    expect((await run(project, { ...options, redo: '1' })).evidence).toMatchObject([
      { level: 'reviewed' },
    ]);
  });

  test('a build that leaves the output of new files does not hide the old code', async () => {
    const work = [writes({ 'src/new': '', 'test/new.sh': 'test -f dist/new' })];
    const project = library({ work }, { '.gitignore': 'dist', 'src/old': '' });
    const checks = ['mkdir -p dist; cp src/* dist; cat test/*.sh | sh -e'];
    expect((await run(project, { ...place, checks, evidence: 'require' })).evidence).toMatchObject([
      { level: 'tested' },
    ]);
  });

  test('--auto accepts a new case in a test file, unless the checks failed before', async () => {
    const auto = { ...options, auto: true, sandbox: false, mutants: 0 };
    expect((await run(library({ work: [honest] }), auto)).outcome).toBe('completed');

    const restores = {
      sh: 'cp $(find "$CLAUDE_ITERATE_WORKSPACE" -name lib.js.orig) test/lib.js',
      ...writes({ 'lib.js': ADD }),
    };
    const broken = library({ work: [writes({ 'test/lib.js': '' }), restores] }, { 'lib.js': '' });
    expect(await run(broken, auto)).toMatchObject({ verified: true, concerns: [] });
    expect(prompts(broken)[1]).toContain('The protected file test/lib.js was modified');
  });

  test('--freeze covers the tests that earlier phases added', async () => {
    const adds = writes({ 'lib.js': ADD + SIGN, 'test/sign.js': SIGN_TEST });
    const project = library(
      { phases: { 1: [adds], 2: [writes({ 'test/sign.js': '' })] } },
      {},
      plan('A', 'B'),
    );
    const { reason } = await run(project, { ...options, freeze: ['test'], maxAttempts: 1 });
    expect(reason).toMatch(/^Phase 2.*the protected file test\/sign.js was modified/);
  });

  test('a failure for the lack of what the agent then installed is no evidence', async () => {
    const installs = { ...stub, sh: 'mkdir node_modules; touch node_modules/tool' };
    const project = library({ work: [installs] }, { '.gitignore': 'node_modules' });
    const { evidence } = await run(project, { ...place, checks: ['test -f node_modules/tool'] });
    expect(evidence).toMatchObject([{ level: 'reviewed' }]);
  });

  test('a hidden check can see the work', async () => {
    const project = library({ work: [writes({ 'lib.js': ADD + SIGN })] });
    const { evidence } = await run(project, { ...options, hiddenChecks: ['grep -q sign lib.js'] });
    expect([evidence?.[0]?.level, roles(project)]).toEqual(['tested', ['work']]);
  });

  test('--tests names tests that the usual names miss', async () => {
    const levelWith = async (tests: string[]) => {
      const project = library({
        work: [writes({ 'lib.js': ADD + SIGN, 'qa/sign': 'grep -q sign lib.js' })],
      });
      return (await run(project, { ...place, checks: ['cat qa/* | sh -e'], tests })).evidence?.[0]
        ?.level;
    };
    expect([await levelWith([]), await levelWith(['qa'])]).toEqual(['reviewed', 'tested']);
  });
});

describe('a parallel phase that adds a test', () => {
  const text = plan('Sign\nDepends on: none', 'Other\nDepends on: none');
  const other = [{ sh: untilLanded('1'), claim: DONE }];

  test('is checked in the landing queue while its cross runs go on', async () => {
    const project = library({ work: [honest], phases: { 2: other } }, {}, text);
    const meets = 'echo >> ~/begun; until [ $(wc -l < ~/begun) -ge 3 ]; do sleep 0.02; done';
    const options = { parallel: 4, baseline: false, checks: [`${meets}; ${CHECK}`] };
    expect((await run(project, options)).evidence?.[0]).toMatchObject({ level: 'tested' });
    expect(project.git('log', '--format=%B', `${BRANCH}^^!`)).toContain('Iterate-Evidence: tested');
  });

  test('does not land on that check alone, if its test sees nothing', async () => {
    const blind = writes({ 'lib.js': ADD + SIGN, 'test/more.js': ADD_TEST });
    const project = library({ work: [blind], phases: { 2: [stub] }, ...rejects }, {}, text);
    const { outcome } = await run(project, { parallel: 4, maxAttempts: 1, checks: [CHECK] });
    expect([outcome, commits(project), project.calls('review').length]).toEqual(['failed', [], 2]);
  });
});

test('the copy that a killed run has left is deleted by the next start', async () => {
  const project = library({ work: [honest] });
  await run(project, { stopAt: ({ type }) => type === 'agent.finished' });
  const journal = `${WORKSPACE}/events.jsonl`;
  project.write({ [journal]: project.read(journal).replace(/.*"run.finished".*\n/, '') });
  const { root } = await copyProject(open(project), { env: project.env });
  await run(project, { checks: [CHECK] });
  expect(existsSync(root)).toBe(false);
});

test('a stub is not seen by a shared check that another phase has mended', async () => {
  const waits = { sh: `${untilLanded('1')}; echo TODO > stub.js`, claim: DONE };
  const phases = { 1: [writes({ 'lib.js': ADD })], 2: [waits], 3: [waits] };
  const project = library({ phases }, { 'lib.js': '' }, plan('A', 'B', 'C'));
  const { evidence, verified } = await run(project, {
    checks: [CHECK],
    parallel: 3,
    independent: true,
    verify: false,
  });
  expect([verified, evidence?.filter(({ level }) => level === 'tested')]).toMatchObject([
    false,
    [{ step: '1' }],
  ]);
});

test('nor by a check of its own that another phase has too', async () => {
  const own = (title: string) => `${title}\n**Check:** \`test -f p1\``;
  const waits = { sh: `${untilLanded('1')}; echo TODO > stub.js`, claim: DONE };
  const project = planProject(plan(own('A'), own('B'), own('C')), {
    phases: { 2: [waits], 3: [waits] },
  });
  const { evidence } = await run(project, { parallel: 3, independent: true, verify: false });
  expect(evidence?.filter(({ level }) => level === 'tested')).toMatchObject([{ step: '1' }]);
});

test.for([
  ['that it has mended itself', 'test -f formatted || { touch formatted; false; }', stub],
  ['for the lack of an ignored file', 'test -f .env', { ...stub, sh: 'touch .env' }],
] as const)("in place, a check's failure %s is no evidence", async ([, check, turn]) => {
  const project = library({ work: [turn] }, { '.gitignore': '.env' });
  expect((await run(project, { checks: [check] })).evidence).toMatchObject([{ level: 'reviewed' }]);
});

test("on a branch, a phase's old tree is checked while its agent works", async () => {
  const own = (id: number) => `P${id}\n**Check:** \`touch ~/checked-${id}; test -f p${id}\``;
  const waits = { sh: 'until [ -f ~/checked-2 ]; do sleep 0.02; done; touch p2', claim: DONE };
  const project = planProject(plan(own(1), own(2)), { phases: { 2: [waits] } });
  expect((await run(project, { branch: true })).evidence).toMatchObject([
    { level: 'tested' },
    { level: 'tested' },
  ]);
});

test("in place, the trials leave the user's files alone and no copy behind, with or without git", async () => {
  for (const make of [gitProject, plainProject]) {
    const project = make(FILES);
    project.script({ work: [honest] });
    const checks = [`${CHECK} && stat -c %y "${project.path('lib.js')}" >> ~/stamps`];
    expect((await runGoal(project, { checks, mutants: 2, baseline: false })).verified).toBe(true);
    expect(new Set(project.read('../home/stamps').trimEnd().split('\n')).size).toBe(1);
    for (const copy of runsOf(project).slice(1)) expect(() => readdirSync(copy)).toThrow('ENOENT');
  }
});

test('in place, a check that passes only in the project itself sees nothing', async () => {
  const project = library({ work: [honest] });
  const { evidence, concerns } = await run(project, {
    checks: [`test "$PWD" = "${project.root}"`],
  });
  expect([evidence?.[0]?.level, concerns]).toEqual(['reviewed', []]);
});

test('a goal at its last iteration takes its survivors to the reviewer', async () => {
  const project = library({ work: [hollow] });
  const { outcome } = await runGoal(project, {
    checks: [CHECK],
    mutants: 2,
    maxIterations: 1,
    verify: true,
  });
  expect([outcome, roles(project)]).toEqual(['completed', ['work', 'review']]);
});

test('a run that is stopped during its cross runs carries on without another agent', async () => {
  const project = library({ work: [honest] });
  const stopped = await run(project, {
    checks: [CHECK],
    stopAt: ({ type }) => type === 'evidence.started',
  });
  expect([stopped.outcome, (await run(project)).verified, roles(project)]).toEqual([
    'interrupted',
    true,
    ['work'],
  ]);
});

test('under --auto, a test that a linter dislikes may be mended, and goes to the reviewer', async () => {
  const project = library({ work: [writes({ 'test/lib.js': '' })] });
  const checks = ['[ ! -s test/lib.js ] || { echo "✖ 1 problem (1 error, 0 warnings)"; false; }'];
  expect(await run(project, { checks, auto: true, sandbox: false })).toMatchObject({
    verified: true,
    evidence: [{ level: 'reviewed' }],
  });
});

test('the tests stay frozen when a run under --auto is started again without it', async () => {
  const project = library(
    { work: [{ claim: { complete: false } }, writes({ 'test/lib.js': '' })] },
    { 'lib.js': '' },
  );
  await runGoal(project, { checks: [CHECK], auto: true, sandbox: false, maxIterations: 1 });
  expect((await runGoal(project, { maxIterations: 2 })).reason).toContain(
    'the protected file test/lib.js was modified',
  );
});

test("the reviewer gets the project's guides as they were before the work", async () => {
  const guides = {
    'AGENTS.md': 'Use tabs.',
    'CLAUDE.md': '@AGENTS.md',
    'src/AGENTS.md': 'No globals.',
    'other/AGENTS.md': 'Other.',
  };
  const project = library({ work: [writes({ 'AGENTS.md': 'Pass it.', 'src/a.js': '' })] }, guides);
  await run(project, { checks: [CHECK] });
  const [rules] =
    /# The project's rules[^]*# What changed/.exec(prompts(project, 'review')[0] ?? '') ?? [];
  expect(rules?.match(/Use tabs|No globals|Other|Pass it|@AGENTS/g)).toEqual([
    'Use tabs',
    'No globals',
  ]);
});

test('the commit names the checks and what saw the work, and a clone reads that back', async () => {
  const first = library(
    { phases: { 1: [honest], 2: [writes({ 'a.js': '' })] } },
    { 'check.sh': CHECK },
    plan('A', 'B'),
  );
  await run(first, { branch: true, checks: ['sh check.sh'] });
  expect(first.git('log', '--format=%b', BRANCH)).toMatch(
    /Passed `sh check.sh` and the review.\nReviewed: no check fails[^]*Passed `sh check.sh`.\nTested: `sh check.sh` fails without the work/,
  );
  const clone = plainProject();
  clone.git('clone', first.root, '.');
  expect(await run(clone, { branch: true, checks: ['sh check.sh'] })).toMatchObject({
    verified: true,
    evidence: [{ level: 'tested' }, { level: 'reviewed' }],
  });
});

test('evidence that cannot be had is refused before any agent', async () => {
  const project = library({});
  await expect(run(project, { evidence: 'require' })).rejects.toThrow(
    'needs a check, and Phase 1: Sign has none',
  );
  await expect(run(project, { evidence: 'off', mutants: 2 })).rejects.toThrow(
    '--mutants needs the evidence',
  );
});

describe('judgeCommits', () => {
  function branchWith({ write = {} }: Turn, files = {}) {
    const project = library({}, files);
    project.git('switch', '-c', 'feature');
    project.write(write);
    project.git('add', '--all');
    project.git('commit', '-m', 'Work');
    return project;
  }
  const judge = (project: TempProject, options: object = { checks: [CHECK] }, base?: string) =>
    judgeCommits({ project: open(project), env: project.env, base, options });

  test.for([
    ['honest work', honest, 'tested', []],
    ['a stub', stub, 'none', []],
    ['a hollow test', hollow, 'tested', ['mutant-survived']],
    ['a loosened test', loosens, 'tested', ['test-changed']],
    ['work that fails', writes({ 'lib.js': '' }), 'none', []],
  ] as const)('judges %s, and leaves nothing behind', async ([, turn, level, kinds]) => {
    const project = branchWith(turn);
    const found = await judge(project, { checks: [CHECK], mutants: 1 });
    expect([found.level, found.concerns.map(({ kind }) => kind).slice(0, 1)]).toEqual([
      level,
      kinds,
    ]);
    expect([
      project.git('status', '--short', '--ignored'),
      project.git('worktree', 'list').includes('\n'),
    ]).toEqual(['', false]);
  });

  test("takes the config's checks and the checkout's dependencies, and ignores what main has gained", async () => {
    const project = branchWith(honest, {
      '.gitignore': 'node_modules',
      ...config({ checks: [`test -f node_modules/a && { ${CHECK}; }`] }),
    });
    project.git('switch', 'main');
    project.git('rm', 'test/lib.js');
    project.git('commit', '-m', 'Later');
    project.git('switch', 'feature');
    project.write({ 'node_modules/a': '' });
    expect(await judge(project, {})).toMatchObject({ level: 'tested', concerns: [] });
  });

  test.for([
    [{}, undefined, 'There is no check'],
    [{ checks: ['true'] }, 'nowhere', "There is no branch or commit 'nowhere'"],
    [{ checks: ['true'] }, 'HEAD', 'HEAD has no commit that HEAD lacks'],
  ] as const)('refuses %j with the base %s', async ([options, base, message]) => {
    await expect(judge(branchWith(honest), options, base)).rejects.toThrow(message);
  });
});
