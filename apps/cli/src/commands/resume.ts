import { IterateError } from '@ci/schema';
import { isRequested, openProject, openWorkspace, readSnapshot, withdraw } from '@ci/workspace';
import type { RunFlags } from '../flags/define.js';
import { optionsToKeep, toRunOptions } from '../flags/run-options.js';
import { printDone, printJson } from '../output/print.js';
import { run } from './run.js';

export async function resume(name: string, flags: RunFlags): Promise<void> {
  const project = openProject({ cwd: process.cwd(), env: process.env });
  const snapshot = readSnapshot(await openWorkspace(project, name));
  if (snapshot.pid === undefined || flags.dryRun) {
    if (snapshot.run?.start) return run(name, flags, optionsToKeep(snapshot.run.start.options));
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
  if (Object.values(toRunOptions(flags)).some((value) => value !== undefined)) {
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
