import { oneLine } from '@ci/files';
import { type Undo, undoRun } from '@ci/plan-runner';
import { plural } from '@ci/schema';
import { formatPoint } from '@ci/schema/internal';
import { currentProject } from '../current-project.js';
import { confirm } from '../output/confirm.js';
import { type Lines, print, printDone, printError, printJson } from '../output/print.js';

interface UndoFlags {
  to?: string;
  keepEdited?: boolean;
  overwriteEdited?: boolean;
  force?: boolean;
  json?: boolean;
}

export async function undo(name: string, flags: UndoFlags): Promise<void> {
  const project = currentProject();
  async function ask(planned: Undo): Promise<void> {
    if (!flags.json || !flags.force) (flags.json ? printError : print)(describe(planned));
    await confirm('Go ahead?', flags);
  }
  const edited = flags.keepEdited ? 'keep' : flags.overwriteEdited ? 'overwrite' : undefined;
  const done = await undoRun({
    project,
    name,
    env: process.env,
    to: flags.to,
    edited,
    confirm: ask,
  });

  if (flags.json) return printJson({ name, ...done, from: done.from.name, to: done.to.name });
  if (done.files.length === 0)
    return print([
      `Nothing to change: the run's files are as they were ${formatPoint(done.to)}.`,
      ...keptLines(done),
    ]);
  printDone(project, `Returned ${plural(done.files.length, 'file')} to ${formatPoint(done.to)}`, [
    `  Undo this with: claude-iterate undo ${name} --to ${done.from.name}`,
  ]);
}

function describe(undo: Undo): Lines {
  const duringChecks = new Set(undo.duringChecks);
  const noteOn = (path: string): string =>
    duringChecks.has(path) ? '  (changed while the checks ran)' : '';
  return [
    `To return the run's files to how they were ${formatPoint(undo.to)}:`,
    ...undo.files.map(({ action, path }) => `  ${action.padEnd(8)}${oneLine(path)}${noteOn(path)}`),
    ...keptLines(undo),
    duringChecks.size > 0 &&
      'If you changed files yourself while the checks ran, add --keep-edited to leave them.',
    '',
  ];
}

function keptLines({ kept }: Undo): Lines {
  return kept.map((path) => `  keep    ${oneLine(path)}`);
}
