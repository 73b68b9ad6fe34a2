import { resolve } from 'node:path';
import { type EventOf, IterateError } from '@ci/schema';
import {
  isRequested,
  openProject,
  openWorkspace,
  type Project,
  readSnapshot,
  withdraw,
} from '@ci/workspace';
import type { RunFlags } from '../flags/define.js';
import { flagOf, optionsToKeep, toRunOptions } from '../flags/run-options.js';
import { printDone, printJson } from '../output/print.js';
import { planRun } from './plan-run.js';
import { run } from './run.js';

export async function resume(name: string, flags: RunFlags): Promise<void> {
  const project = openProject({ cwd: process.cwd(), env: process.env });
  const snapshot = readSnapshot(await openWorkspace(project, name));
  if (snapshot.pid === undefined || flags.dryRun) {
    if (snapshot.run?.start) return startAgain(project, snapshot.run.start, { ...flags, name });
    throw new IterateError('NOT_STARTED', `Workspace '${name}' has not been run yet`, {
      hint: `Start it: claude-iterate run ${name}`,
    });
  }

  if (!isRequested(snapshot, 'pause')) {
    throw new IterateError(
      'WORKSPACE_BUSY',
      `Workspace '${name}' is already running (pid ${snapshot.pid})`,
      { hint: `Watch it: claude-iterate logs -f ${name}` },
    );
  }
  if (
    [...Object.values(toRunOptions(flags)), flags.from, flags.progress].some(
      (value) => value !== undefined,
    )
  ) {
    throw new IterateError('USAGE', 'A paused run keeps the options that it has', {
      hint: `To change them, stop it first: claude-iterate stop ${name}`,
    });
  }
  withdraw(snapshot, 'pause');
  if (flags.json)
    printJson({ type: 'run.resumed', time: new Date().toISOString(), pid: snapshot.pid });
  else
    printDone(project, `${name} carries on where it was started (pid ${snapshot.pid})`, [
      `  Watch it: claude-iterate logs -f ${name}`,
    ]);
}

const ONLY_FOR = {
  goal: ['prompt', 'mode', 'maxIterations', 'delay'],
  plan: ['from', 'progress', 'parallel'],
} as const;

function startAgain(
  { root }: Project,
  { source, options }: EventOf<'run.started'>,
  flags: RunFlags & { name: string },
): Promise<void> {
  const other = source.kind === 'goal' ? 'plan' : 'goal';
  const stray = ONLY_FOR[other].find((key) => flags[key] !== undefined);
  if (stray) {
    throw new IterateError(
      'USAGE',
      `${flagOf(stray)} is for ${other}s, and '${flags.name}' runs a ${source.kind}`,
      {
        hint: 'Leave it out.',
      },
    );
  }
  return source.kind === 'goal'
    ? run(flags.name, flags, optionsToKeep(options))
    : planRun(resolve(root, source.file), flags, optionsToKeep(options));
}
