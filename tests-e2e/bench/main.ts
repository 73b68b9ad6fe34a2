import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { measureAhead } from './ahead.js';
import { measureAttempts, measureOutput } from './attempts.js';
import { measureClean } from './clean.js';
import { formatRow, type Row } from './measure.js';
import { measureMounts } from './mounts.js';
import { measureEach, measureGrowth, measurePlans } from './plans.js';
import { measureStartUp } from './start-up.js';
import { measureSupervisor } from './supervisor.js';
import { measureWeb } from './web.js';
import { measureCoordinator, measureWorkers } from './workers.js';

const BENCHMARKS: Record<
  string,
  [title: string, measure: (base: string) => Row[] | Promise<Row[]>]
> = {
  'start-up': ['Commands against node -e 0, and library calls', measureStartUp],
  attempts: ['The runner, against node -e 0', measureAttempts],
  plans: ['A 1 → 8 → 1 plan, against its critical path', measurePlans],
  ahead: ['Plans with --ahead, against their critical paths', measureAhead],
  growth: ['Large plans and repositories', measureGrowth],
  each: ['One step for each of many files', measureEach],
  workers: ['16 phases on workers, against the ideal 16 s', measureWorkers],
  coordinator: ['A coordinator of simulated workers', measureCoordinator],
  mounts: ['Preparing a step with a read-only mount', measureMounts],
  supervisor: ['A supervisor, fed recordings of the client', measureSupervisor],
  web: ['The report and the dashboard, in Chromium', measureWeb],
  output: ['An agent that prints much', measureOutput],
  clean: [
    'clean, half logs and half incompressible',
    (base) => measureClean(join(base, 'project')),
  ],
};

const wanted = process.argv.slice(2);
process.stdout.write(`Node ${process.versions.node}, ${availableParallelism()} cores\n`);
for (const [name, [title, measure]] of Object.entries(BENCHMARKS)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  const base = mkdtempSync(join(tmpdir(), 'iterate-bench-'));
  try {
    process.stdout.write(
      `\n${name}: ${title}\n${(await measure(base)).map(formatRow).join('\n')}\n`,
    );
  } finally {
    rmSync(base, { recursive: true, force: true });
  }
}
