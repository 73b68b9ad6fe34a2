import { oneLine } from '@ci/files';
import { describeDelivery, livenessOf } from '@ci/report/internal';
import { hasManySteps } from '@ci/status/internal';
import { openWorkspace, tellRun } from '@ci/workspace';
import { readSnapshot } from '@ci/workspace/internal';
import { currentProject } from '../current-project.js';
import { workspaceJson } from '../output/describe-workspace.js';
import { printDone, printJson } from '../output/print.js';

export async function tell(
  name: string,
  text: string,
  { now, step, json }: { now?: boolean; step?: string; json?: boolean },
): Promise<void> {
  const project = currentProject();
  const workspace = await openWorkspace(project, name);
  const snapshot = readSnapshot(workspace);
  const id = tellRun(workspace, text, { now, step });
  if (json) return printJson(workspaceJson(readSnapshot(workspace)));

  const needsStart = snapshot.pid === undefined || livenessOf(snapshot) === 'paused';
  const start = snapshot.run?.begun || hasManySteps(snapshot.run) ? 'resume' : 'run';
  printDone(project, `Noted. ${oneLine(describeDelivery(snapshot, id))}`, [
    needsStart && `  Next: claude-iterate ${start} ${name}`,
  ]);
}
