import { type ChildProcess, execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { startRedis } from '../workers/redis.js';
import { median, type Row } from './measure.js';
import { ADDS_TEST, addSources, bareEnv, CLI, projectWithAgent, RUNS_TESTS } from './projects.js';

const AGENT = `#!/bin/sh
[ -n "$CLAUDE_ITERATE_STEP" ] || exit 0
sleep 6
${ADDS_TEST}
echo done > "phase-$CLAUDE_ITERATE_STEP.txt"
echo '{"complete": true}' > "$CLAUDE_ITERATE_STATUS_FILE"
echo '{"type":"result","total_cost_usd":0}'
`;

/** Has a program end its output with the kernel's account of it, and of the shells that still hold its git's time. */
const ACCOUNT = `process.on('exit', () => {
  const fs = require('fs');
  const read = (path) => fs.readFileSync('/proc/' + path, 'utf8');
  const children = read('self/task/' + process.pid + '/children').match(/\\d+/g) ?? [];
  fs.writeSync(1, read('self/status') + ['self', ...children].map((it) => 'stat ' + read(it + '/stat')).join(''));
});`;

/** With the libraries' settings, it imports the other packages as they are built. */
const SIMULATED = [
  fileURLToPath(import.meta.resolve('tsx/cli')),
  '--tsconfig',
  join(import.meta.dirname, '../../tsconfig.library.json'),
  join(import.meta.dirname, '../../packages/worker/bench/simulated-worker.ts'),
];

const IDEAL_MS = 16_000;
const ROUNDS = 3;

interface Cluster {
  queue: string;
  remote: string;
  addWorker(this: void, home: string, args: string[]): Promise<void>;
  /** Gives what the coordinator has printed, and how long it took. */
  run(
    this: void,
    name: string,
    parallel: number,
    ...flags: string[]
  ): Promise<{ stdout: string; ms: number }>;
}

/** 16 phases on four workers of two slots, against two rounds of an agent and a check. */
export function measureWorkers(base: string): Promise<Row[]> {
  return withCluster(base, 16, async ({ queue, remote, addWorker, run }) => {
    for (const name of ['a', 'b', 'c', 'd']) {
      mkdirSync(join(base, name));
      const home = projectWithAgent(join(base, name, 'home'), AGENT);
      await addWorker(home, [CLI, 'worker', '--queue', queue, '--remote', remote, '--slots', '2']);
    }
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round += 1)
      times.push((await run(`round-${round}`, 16)).ms / IDEAL_MS);
    return [
      { name: 'Four workers of two slots', measured: median(times), limit: 1.6, unit: '×' },
      { name: '  the first run, with no clone yet', measured: times[0] ?? 0, unit: '×' },
    ];
  });
}

/** What a coordinator uses and gets done, with two phases for each simulated slot. */
export async function measureCoordinator(base: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const slots of [10, 100, 500]) {
    const folder = join(base, `slots-${slots}`);
    mkdirSync(folder);
    const phases = 2 * slots;
    const { stdout, ms } = await withCluster(folder, phases, async (cluster) => {
      const args = [...SIMULATED, cluster.queue, cluster.remote, String(slots / 5)];
      await Promise.all(Array.from({ length: 5 }, () => cluster.addWorker(folder, args)));
      return cluster.run('plan', phases, '--evidence', 'off');
    });
    // Each process's times and those of its ended children, in hundredths of a second.
    const ticks = [...stdout.matchAll(/^stat .*(\).*)/gm)].flatMap(([, fields = '']) =>
      fields.split(' ').slice(12, 16).map(Number),
    );
    const share = (from: number, to?: number): number =>
      (ticks.slice(from, to).reduce((sum, it) => sum + it, 0) * 1000) / ms;
    const peak = (Number(/VmHWM:\s*(\d+)/.exec(stdout)?.[1]) * 1024) / 1e6;
    rows.push(
      { name: `${slots} slots: landings a minute`, measured: (phases * 60_000) / ms, unit: '' },
      { name: '  of what the slots could do', measured: (100 * IDEAL_MS) / ms, unit: '%' },
      { name: '  its own CPU, of one core', measured: share(0, 2), unit: '%' },
      { name: "  its git's CPU", measured: share(2), unit: '%' },
      { name: '  peak memory', measured: peak, unit: ' MB' },
    );
  }
  return rows;
}

async function withCluster<Result>(
  base: string,
  phases: number,
  body: (cluster: Cluster) => Promise<Result>,
): Promise<Result> {
  const root = addSources(projectWithAgent(join(base, 'project'), AGENT), 100);
  const remote = join(base, 'remote.git');
  const phase = (id: number): string => `## Phase ${id}: Part ${id}\n\nBuild part ${id}.\n`;
  writeFileSync(
    join(root, 'PLAN.md'),
    Array.from({ length: phases }, (_, at) => phase(at + 1)).join('\n'),
  );
  writeFileSync(join(base, 'account.cjs'), ACCOUNT);
  const prepare = `named() { git config user.name Bench; git config user.email bench@example.com; }
    named; git add -A; git commit -qm Start; git clone -q --bare . "$1"; cd "$1"; named`;
  execFileSync('sh', ['-ec', prepare, 'sh', remote], { cwd: root, env: bareEnv(root) });
  const redis = await startRedis(base, () => ['--appendonly', 'yes']);
  const workers: ChildProcess[] = [];
  try {
    return await body({
      queue: redis.url,
      remote,
      async addWorker(home, args) {
        const child = spawn(process.execPath, args, {
          cwd: home,
          env: bareEnv(home),
          stdio: ['ignore', 'pipe', 'inherit'],
        });
        workers.push(child);
        await once(child.stdout.resume(), 'data', { signal: AbortSignal.timeout(60_000) });
      },
      async run(name, parallel, ...flags) {
        const args = [
          '--require',
          join(base, 'account.cjs'),
          CLI,
          'plan',
          'run',
          '--name',
          name,
          '--independent',
          '--parallel',
          String(parallel),
          '--check',
          `sleep 2; ${RUNS_TESTS}`,
          ...flags,
          '--queue',
          redis.url,
          '--remote',
          remote,
        ];
        const began = performance.now();
        const options = { cwd: root, env: bareEnv(root), maxBuffer: Infinity };
        const { stdout } = await promisify(execFile)(process.execPath, args, options);
        return { stdout, ms: performance.now() - began };
      },
    });
  } finally {
    await Promise.all(workers.filter((it) => it.kill()).map((it) => once(it, 'exit')));
    await redis.kill();
  }
}
