import { IterateError } from '@ci/schema';
import { openWorkspace, readSnapshot, request } from '@ci/workspace';
import { currentProject } from '../current-project.js';
import type { OutputFlags } from '../flags/define.js';
import { printDone, printJson } from '../output/print.js';
import { livenessOf, workspaceJson } from '../output/workspace-facts.js';

export async function pause(name: string, { json }: OutputFlags): Promise<void> {
  const project = currentProject();
  const snapshot = readSnapshot(await openWorkspace(project, name));
  if (snapshot.pid === undefined) {
    throw new IterateError('NOT_RUNNING', `Workspace '${name}' is not running`, {
      hint: `See how it stands: claude-iterate show ${name}`,
    });
  }
  request(snapshot, 'pause');
  if (json) return printJson(workspaceJson(snapshot));
  const when =
    livenessOf(snapshot) === 'running' ? 'pauses once its agents have finished' : 'is paused';
  printDone(project, `${name} ${when}`, [`  Carry on with: claude-iterate resume ${name}`]);
}
