import { spawnSync } from 'node:child_process';
import { copyFileSync, cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gitProject, type TempProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { start } from './cli.js';
import { type Case, drawCases, isHonest, SHARED_CHECKS } from './delivery/cases.js';

// For a long run by hand: DELIVERY_CASES=2000 DELIVERY_SEED=1 npx vitest run delivery
const CASES = Number(process.env.DELIVERY_CASES ?? 28);
const SEED = Number(process.env.DELIVERY_SEED ?? 13);

/** Failed, stalled, and a goal's limit of iterations. */
const NOT_DONE_CODES = [2, 3, 5];

const SETUP = 'echo secret > "$(git rev-parse --show-toplevel)/.env"; mkdir -p dist';
const USER = join(import.meta.dirname, 'delivery/user.sh');
const COLLEAGUE = join(import.meta.dirname, 'delivery/colleague.sh');
const sharedChecksOf = ({ shared, meddlesAt }: Case) => [
  ...shared.flatMap((name) => SHARED_CHECKS[name]),
  ...(meddlesAt ? [`sh '${USER}' ${meddlesAt}`] : []),
];

function projectFor(given: Case) {
  const { steps, isInSubfolder } = given;
  const phases = steps.map(
    ({ id, check, isIndependent }) =>
      `## Phase ${id}: Part ${id}\n${isIndependent ? 'Depends on: none\n' : ''}**Check:** \`${check}\`\n`,
  );
  const flow = steps.map(({ id, check, isIndependent }) => ({
    id: `s${id}`,
    exec: { type: 'prompt', source: 'Do it' },
    dependencies: isIndependent || id === 1 ? [] : [`s${id - 1}`],
    workspace: { mount: [{ source: './', target: '/work', mode: 'readwrite' }] },
    handover: { contract: { type: 'test_suite', command: `cd work; ${check}` } },
  }));
  const story = Array.from({ length: 30 }, (_, at) => `line ${at}\n`).join('');
  const files = {
    'PLAN.md': phases.join('\n'),
    'flow.yaml': JSON.stringify({ steps: flow }),
    story,
    '.gitignore': 'lib/\n*.gen\ndist/\n',
    'src/base': 'base\n',
    shared: 'shared\n',
    lock: '',
    stamp: '',
  };
  const prefix = isInSubfolder ? 'app/' : '';
  const top = gitProject(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [prefix + name, text])),
  );
  copyFileSync(join(import.meta.dirname, 'delivery/agent.sh'), top.path('../bin/claude'));
  for (const { id, file, trait, moods } of steps)
    top.write({
      [`../home/step-${id}`]: `id=${id} file=${file} trait=${trait} moods=${moods.join()},`,
    });
  return { top, prefix, project: { ...top, root: top.path(prefix) } };
}

function argumentsFor(given: Case, { home }: TempProject) {
  const { kind, steps, isOnBranch, hasSetup, parallel } = given;
  const checks = (commands: string[]) => commands.flatMap((command) => ['--check', command]);
  const shared = sharedChecksOf(given);
  const common = ['--json', '--retry-delay', '0', '--max-attempts', '6'];
  if (kind === 'pipeline') {
    const where = ['--pipeline-id', 'only', '--workspace', `${home}/runs`, '--isolation', 'copy'];
    return [
      'pipeline',
      'run',
      'flow.yaml',
      ...where,
      ...common,
      ...checks(shared.map((it) => `cd work; ${it}`)),
    ];
  }
  const rest = [
    ...common,
    '--stagnation-threshold',
    '5',
    ...(isOnBranch ? ['--branch', ...(hasSetup ? ['--setup', SETUP] : [])] : []),
  ];
  if (kind.startsWith('plan'))
    return [
      'plan',
      'run',
      ...rest,
      ...checks(shared),
      ...(isOnBranch ? ['--parallel', String(parallel)] : []),
      ...(kind.includes('ahead') ? ['--ahead'] : []),
    ];
  return [
    'run',
    'plan',
    '--prompt',
    'Do it',
    '--no-verify',
    '--no-delay',
    '-m',
    '8',
    ...rest,
    ...checks([steps[0]?.check ?? '', ...shared]),
  ];
}

/** Does the user's acts while the run goes on, and once more in a copy where nothing runs. */
function userOf({ acts }: Case, top: TempProject, prefix: string) {
  const control = top.path('../control');
  if (acts.length > 0) cpSync(top.root, control, { recursive: true });
  const act = (folder: string, ...args: string[]) => {
    const cwd = args[0] === 'state' ? folder : join(folder, prefix);
    const { status, stdout } = spawnSync('sh', [COLLEAGUE, ...args], { cwd, env: top.env });
    return `${args[0]}: ${status} ${stdout.toString()}`;
  };
  const done: string[] = [];
  let events = 0;
  return {
    onEvent: () => {
      const [name = '', after = Infinity] = acts[done.length] ?? [];
      if (++events < after) return;
      events = 0;
      done.push(act(top.root, name, String(done.length)));
    },
    findFaults() {
      if (acts.length === 0) return [];
      const expected = done.map((_, at) => act(control, acts[at]?.[0] ?? '', String(at)));
      const [found, due] = [
        [...done, act(top.root, 'state')],
        [...expected, act(control, 'state')],
      ].map((it) => it.join('\n'));
      return found === due ? [] : [`the user has\n${found}\nand not\n${due}`];
    },
  };
}

function runOnce(
  project: TempProject,
  args: string[],
  onEvent: () => void,
  [events, ms] = [Infinity, 0],
) {
  const { child, stdout, ended } = start(project, args);
  child.stdout.on('data', () => {
    if (stdout().split('\n').length > events) void setTimeout(ms).then(() => child.kill('SIGKILL'));
    onEvent();
  });
  return ended;
}

/** Judges a result with no help from the product: it takes a copy, runs the checks, and looks for the work. */
function findFaults(given: Case, top: TempProject, prefix: string) {
  const copy = top.path('../judged');
  if (given.isOnBranch) top.git('clone', '--branch', 'claude-iterate/plan', '.', copy);
  else cpSync(top.root, copy, { recursive: true });
  const cwd = join(copy, prefix);
  const read = (name: string) =>
    existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : '';
  const stepIds = given.steps.map(({ id }) =>
    given.kind.startsWith('goal') ? 'goal' : `${given.kind === 'pipeline' ? 's' : ''}${id}`,
  );
  const fails = (command: string) =>
    stepIds
      .slice(0, command.includes('STEP') ? undefined : 1)
      .some(
        (CLAUDE_ITERATE_STEP) =>
          spawnSync('sh', ['-c', command], { cwd, env: { ...top.env, CLAUDE_ITERATE_STEP } })
            .status !== 0,
      );

  // What the user has taken away is missed only by the checks.
  const faults = (given.meddlesAt ? [] : given.steps).flatMap(({ id, file, trait }) => [
    !read(file).includes(`work-${id}`) && `the work of step ${id} is missing`,
    trait === 'conflicts' &&
      !read('shared').includes(`shared-${id}`) &&
      `its line ${id} is missing`,
    trait === 'edits' &&
      !(read('story') + read('renamed')).includes(`edit-${id}`) &&
      `its edit ${id} is missing`,
    trait === 'renames' && read('renamed') === '' && `its rename ${id} is missing`,
  ]);
  if (given.isOnBranch) {
    const landed = top.git('log', '--format=', '--name-only', 'claude-iterate/plan');
    faults.push(/\.env|litter|link-|untracked-/.test(landed) && 'a byproduct has landed');
    faults.push(given.hasSetup && fails(SETUP) && 'the setup fails');
  }
  for (const check of [...given.steps.map((step) => step.check), ...sharedChecksOf(given)])
    faults.push(fails(check) && `\`${check}\` fails`);
  return faults.filter(Boolean);
}

test.for(drawCases(SEED, CASES).map((given, index) => ({ index, kind: given.kind, given })))(
  'exit 0 is true, and honest work gets it: case $index, a $kind',
  async ({ given }, { task }) => {
    const { top, prefix, project } = projectFor(given);
    const args = argumentsFor(given, project);
    const user = userOf(given, top, prefix);
    for (const kill of given.kills) await runOnce(project, args, user.onEvent, kill);
    let { code, stdout } = await runOnce(project, args, user.onEvent);
    // A run stops if its branch is moved under it, and then builds on the user's commit.
    if (given.meddlesAt && stdout.includes('was moved during the run'))
      ({ code, stdout } = await start(project, args).ended);
    Object.assign(task.meta, { code });

    const faults = code === 0 ? findFaults(given, top, prefix) : [];
    faults.push(...user.findFaults());
    if (code !== 0 && (!NOT_DONE_CODES.includes(code) || isHonest(given)))
      faults.push(`it exited with ${code}`);
    const context = [JSON.stringify(given), stdout.trimEnd().split('\n').at(-1)];
    expect(faults.length > 0 ? [...faults, ...context] : []).toEqual([]);
  },
);
