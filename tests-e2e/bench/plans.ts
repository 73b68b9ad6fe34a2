import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { median, type Row } from './measure.js';
import {
  ADDS_TEST,
  addSources,
  bareEnv,
  CLI,
  cli,
  peakMemory,
  projectWithAgent,
  RUNS_TESTS,
} from './projects.js';

const agentThat = (work: string): string => `#!/bin/sh
${work}
echo done > "phase-\${CLAUDE_ITERATE_STEP:-0}.txt"
echo '{"complete": true}' > "\${CLAUDE_ITERATE_STATUS_FILE:-/dev/null}"
echo '{"type":"result","total_cost_usd":0}'
`;

const CHECK = 'sleep 2';
const SETUP = 'sleep 4';
const ROUNDS = 3;

const phase = (id: number, after: string, check?: string): string =>
  `## Phase ${id}: Part ${id}\n**Depends on:** ${after}\n${check ? `**Check:** \`${check}; test -f phase-${id}.txt\`\n` : ''}\nBuild part ${id}.\n`;

/** Each phase's dependencies. Both plans are three phases deep. */
export const FAN = ['none', ...Array<string>(8).fill('1'), '2-9'];
const CHAINS = [1, 2, 3, 4].flatMap((chain) => ['none', `${3 * chain - 2}`, `${3 * chain - 1}`]);

interface Shape {
  name: string;
  limit: number;
  plan?: string[];
  checks?: 'own' | 'shared';
  hasSetup?: boolean;
  files?: number;
}

const SHAPES: Shape[] = [
  { name: 'A check for each phase', checks: 'own', limit: 1.3 },
  { name: 'One shared check', checks: 'shared', limit: 1.3 },
  { name: 'A check each, and a 4 s setup', checks: 'own', hasSetup: true, limit: 1.45 },
  { name: 'A check each, 5,000 files', checks: 'own', files: 5000, limit: 1.45 },
  {
    name: 'A check each, the setup, 5,000 files',
    checks: 'own',
    hasSetup: true,
    files: 5000,
    limit: 1.45,
  },
  { name: 'No checks', limit: 1.15 },
  { name: 'Four chains of three, one shared check', plan: CHAINS, checks: 'shared', limit: 1.3 },
];

/** Plans at `--parallel 8`, and one phase at a time, against their critical paths. */
export async function measurePlans(base: string): Promise<Row[]> {
  const prepared = SHAPES.map((shape, index) => prepare(shape, join(base, `shape-${index}`)));
  // These only sleep, so they can run together.
  const paths = await Promise.all(prepared.map(({ path }) => path()));
  const serial = await Promise.all(prepared.map(({ run }) => run('serial', 1)));

  const rows: Row[] = [];
  for (const [index, { name, limit, run }] of prepared.entries()) {
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round += 1) times.push(await run(`round-${round}`, 8));
    const path = paths[index] ?? 0;
    rows.push(
      { name, measured: median(times) / path, limit, unit: '×' },
      { name: '  one at a time', measured: (serial[index] ?? 0) / path, unit: '×' },
    );
  }
  return rows;
}

/** How check runs and memory grow with the plan and the repository. */
export function measureGrowth(base: string): Row[] {
  const independent = (count: number, check: string): string =>
    Array.from({ length: count }, (_, at) => phase(at + 1, 'none', check)).join('\n');
  const runsFor = (count: number, parallel: number): Row => {
    const log = join(base, `runs-${count}`);
    const root = repository(
      join(base, `phases-${count}`),
      'sleep 0.2',
      independent(count, `echo >> ${log}`),
      50,
    );
    cli(root, 'plan', 'run', '-q', '--parallel', String(parallel));
    const measured = readFileSync(log).length / count;
    return {
      name: `Check runs a phase, ${count} at --parallel ${parallel}`,
      measured,
      limit: 4,
      unit: '',
    };
  };
  const runs = [runsFor(8, 8), runsFor(32, 32), runsFor(300, 8)];
  const large = repository(join(base, 'large'), 'sleep 6', planOf(FAN, 'true'), 50_000);
  const measured = peakMemory(large, 'plan', 'run', '-q', '--parallel', '8');
  return [
    ...runs,
    { name: 'Peak memory, 50,000 files at --parallel 8', measured, limit: 150, unit: ' MB' },
    measureSetup(base),
    measureDependencies(base),
  ];
}

function measureSetup(base: string): Row {
  const setup = "git ls-files src | sed 's/$/.gen/' | xargs touch";
  const [few = 0, many = 0] = [2000, 20_000].map((files) => {
    const root = repository(
      join(base, `generated-${files}`),
      '',
      planOf(['none', '1'], 'true'),
      files,
    );
    const began = performance.now();
    cli(root, 'plan', 'run', '-q', '--branch', '--setup', setup);
    return (performance.now() - began) / files;
  });
  return {
    name: 'A file that the setup makes, of 20,000 against 2,000',
    measured: many / few,
    limit: 1.2,
    unit: '×',
  };
}

function measureDependencies(base: string): Row {
  const root = repository(join(base, 'installed'), '', planOf(['none', '1', '2'], 'true'), 50);
  writeFileSync(join(root, '.git/info/exclude'), 'node_modules');
  for (let at = 0; at < 100_000; at += 1) {
    const folder = join(root, `node_modules/package-${Math.floor(at / 100)}`);
    if (at % 100 === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `module-${at}.js`), '');
  }
  const measured = peakMemory(root, 'plan', 'run', '-q');
  return {
    name: 'Peak memory in place, 100,000 files in node_modules',
    measured,
    limit: 150,
    unit: ' MB',
  };
}

function prepare(
  shape: Shape,
  root: string,
): Shape & {
  path: () => Promise<number>;
  run: (name: string, parallel: number) => Promise<number>;
} {
  const { plan = FAN, checks, hasSetup, files = 50 } = shape;
  repository(
    root,
    checks === 'shared' ? `sleep 6; ${ADDS_TEST}` : 'sleep 6',
    planOf(plan, checks === 'own' ? CHECK : undefined),
    files,
  );
  const flags = [
    ...(checks === 'shared' ? ['--check', `${CHECK}; ${RUNS_TESTS}`] : []),
    ...(checks ? [] : ['--no-verify']),
    ...(hasSetup ? ['--setup', SETUP] : []),
  ];
  const path = `${hasSetup ? SETUP : ':'}; for _ in 1 2 3; do (cd ..; ${root}/agent.sh); ${checks ? CHECK : ':'}; done`;
  async function time(command: string, args: string[]): Promise<number> {
    const began = performance.now();
    await promisify(execFile)(command, args, { cwd: root, env: bareEnv(root) });
    return performance.now() - began;
  }
  return {
    ...shape,
    path: () => time('sh', ['-c', path]),
    run: (name, parallel) =>
      time(process.execPath, [
        CLI,
        'plan',
        'run',
        '-q',
        '--name',
        name,
        '--branch',
        '--parallel',
        String(parallel),
        ...flags,
      ]),
  };
}

export function planOf(dependencies: string[], check?: string): string {
  return dependencies.map((after, at) => phase(at + 1, after, check)).join('\n');
}

export function repository(root: string, work: string, plan: string, files: number): string {
  writeFileSync(join(projectWithAgent(root, agentThat(work)), 'PLAN.md'), plan);
  const identity = ['-c', 'user.name=bench', '-c', 'user.email=bench@localhost', '-c', 'gc.auto=0'];
  execFileSync('git', [...identity, 'commit', '--quiet', '--no-gpg-sign', '-m', 'Begin'], {
    cwd: addSources(root, files),
  });
  return root;
}

/** An agent that takes no time leaves only the runner's own work, which must not grow faster than the list. */
export function measureEach(base: string): Row[] {
  const each = [
    '--each',
    'src/**/*.js',
    '--prompt',
    'Type {{file}}',
    '--check',
    'test -f {{file}} -a -f phase-$CLAUDE_ITERATE_STEP.txt',
  ];
  const places = { 'in place': [], 'at --parallel 4': ['--parallel', '4'] };
  return Object.entries(places).flatMap(([place, flags]) => {
    const [few = 0, many = 0] = [100, 1000].map((files) => {
      const root = repository(join(base, `each-${flags.length}-${files}`), '', '', files);
      const began = performance.now();
      cli(root, 'plan', 'run', '-q', ...each, ...flags);
      return (performance.now() - began) / files;
    });
    return [
      {
        name: `A file of 1,000 against one of 100, ${place}`,
        measured: many / few,
        limit: 2,
        unit: '×',
      },
      { name: `A file of 1,000, ${place}`, measured: many, unit: ' ms' },
    ];
  });
}
