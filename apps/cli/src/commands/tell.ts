import { livenessOf } from '@ci/report/internal';
import { hasManySteps } from '@ci/status/internal';
import { openWorkspace, tellRun } from '@ci/workspace';
import { readSnapshot } from '@ci/workspace/internal';
import { currentProject } from '../current-project.js';
import { workspaceJson } from '../output/describe-workspace.js';
import { printDone, printJson } from '../output/print.js';

export async function tell(
  name: string,
  text: string,
  { now, json }: { now?: boolean; json?: boolean },
): Promise<void> {
  const project = currentProject();
  const workspace = await openWorkspace(project, name);
  tellRun(workspace, text, { now });
  const snapshot = readSnapshot(workspace);
  if (json) return printJson(workspaceJson(snapshot));

  const liveness = livenessOf(snapshot);
  const hasSteps = hasManySteps(snapshot.run);
  const unit = hasSteps ? 'attempt' : 'iteration';
  if (now && liveness === 'running')
    return printDone(project, `Noted. ${name} begins a new ${unit} with it.`);
  const needsStart = snapshot.pid === undefined || liveness === 'paused';
  printDone(project, `Noted. The next ${unit} of ${name} gets it.`, [
    needsStart &&
      `  Next: claude-iterate ${snapshot.run?.begun || hasSteps ? 'resume' : 'run'} ${name}`,
  ]);
}
