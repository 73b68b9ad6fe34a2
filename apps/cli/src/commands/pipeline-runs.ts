import { resolve } from 'node:path';
import { oneLine } from '@ci/files';
import { cleanPipelineRuns, listPipelineRuns, type PipelineRun } from '@ci/plan-runner/pipeline';
import { formatBytes, formatTime, plural, shellJoin, toMs } from '@ci/schema';
import { currentProject } from '../current-project.js';
import { confirm } from '../output/confirm.js';
import { print, printDone, printError, printJson, printWarnings } from '../output/print.js';

interface ListFlags {
  workspace?: string;
  json?: boolean;
}

interface CleanFlags extends ListFlags {
  pipelineId?: string;
  olderThan?: string;
  all?: boolean;
  dryRun?: boolean;
  force?: boolean;
}

export async function pipelineList({ workspace, json }: ListFlags): Promise<void> {
  const root = workspace && resolve(workspace);
  const runs = await listPipelineRuns({ project: currentProject(), env: process.env, root });
  if (json) return printJson(runs);
  if (runs.length === 0)
    return print(['No run has a folder. Start one: claude-iterate pipeline run <file>']);
  const bytes = runs.reduce((sum, run) => sum + run.bytes, 0);
  print([
    ...table(runs),
    '',
    `${plural(runs.length, 'run')}, ${formatBytes(bytes)}. To free that: ${shellJoin(['claude-iterate', 'pipeline', 'clean', '--all', ...(root ? ['--workspace', root] : [])])}`,
  ]);
}

export async function pipelineClean(flags: CleanFlags): Promise<void> {
  const { pipelineId, olderThan, all, dryRun = false, json } = flags;
  const project = currentProject();
  async function ask(runs: PipelineRun[]): Promise<void> {
    if (!flags.force) (json ? printError : print)(['To be removed:', ...table(runs), '']);
    await confirm('Go ahead?', flags);
  }
  const cleaning = await cleanPipelineRuns({
    project,
    env: process.env,
    root: flags.workspace && resolve(flags.workspace),
    pipelineId,
    olderThanMs: olderThan === undefined ? undefined : toMs(olderThan),
    all,
    dryRun,
    confirm: ask,
  });

  const { removed, skipped, freedBytes } = cleaning;
  if (pipelineId !== undefined && skipped.length > 0) process.exitCode = 1;
  if (json) return printJson({ ...cleaning, dryRun });
  printWarnings(skipped.map((run) => `Skipped ${run.pipelineId}: ${run.hindrance}`));
  const [count, size] = [plural(removed.length, 'run'), formatBytes(freedBytes)];
  if (removed.length === 0) print(['Nothing to remove.']);
  else if (dryRun)
    print([...table(removed), '', `Would remove ${count} and free ${size}. Nothing was removed.`]);
  else
    printDone(
      project,
      `Removed ${count} and freed ${size}`,
      flags.force ? removed.map(({ path }) => `  ${oneLine(path)}`) : [],
    );
}

function table(runs: PipelineRun[]): string[] {
  const rows = [
    ['ID', 'PIPELINE', 'STATUS', 'SIZE', 'LAST USED', 'FOLDER'],
    ...runs.map((it) =>
      [it.pipelineId, it.name, it.status, formatBytes(it.bytes), formatTime(it.used), it.path].map(
        oneLine,
      ),
    ),
  ];
  const widthOf = (column: number): number =>
    Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
