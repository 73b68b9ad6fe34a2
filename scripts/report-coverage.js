// Prints each app's line coverage from a folder of V8's raw data, and fails below the floor.
import { join } from 'node:path';
import { CoverageReport } from 'monocart-coverage-reports';

const FLOOR = 80;
const [folder = ''] = process.argv.slice(2);

const report = new CoverageReport({
  outputDir: join(folder, 'report'),
  reports: ['none'],
  entryFilter: '**/coverage/main.cjs',
  sourceFilter: '**/apps/*/src/**',
});
await report.addFromDir(join(folder, 'raw'));
const { files = [] } = (await report.generate()) ?? {};

for (const app of ['apps/cli', 'apps/dashboard']) {
  const lines = files.filter((it) => it.sourcePath.includes(app)).map((it) => it.summary.lines);
  const [covered, total] = [
    lines.reduce((sum, it) => sum + it.covered, 0),
    lines.reduce((sum, it) => sum + it.total, 0),
  ];
  const percent = (100 * covered) / total;
  process.stdout.write(`${app}: ${percent.toFixed(1)}% of ${total} lines\n`);
  if (!(percent >= FLOOR)) process.exitCode = 1;
}
