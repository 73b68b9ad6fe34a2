import { livenessOf } from '@ci/report/internal';
import { openWorkspace, pauseRun } from '@ci/workspace';
import { readSnapshot } from '@ci/workspace/internal';
import { currentProject } from '../current-project.js';
import type { OutputFlags } from '../flags/define.js';
import { workspaceJson } from '../output/describe-workspace.js';
import { printDone, printJson } from '../output/print.js';

export async function pause(name: string, { json }: OutputFlags): Promise<void> {
  const project = currentProject();
  const workspace = await openWorkspace(project, name);
  pauseRun(workspace);
  const snapshot = readSnapshot(workspace);
  if (json) return printJson(workspaceJson(snapshot));
  const when =
    livenessOf(snapshot) === 'running' ? 'pauses once its agents have finished' : 'is paused';
  printDone(project, `${name} ${when}`, [`  Carry on with: claude-iterate resume ${name}`]);
}
