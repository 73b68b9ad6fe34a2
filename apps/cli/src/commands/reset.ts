import { resetWorkspace } from '@ci/plan-runner';
import { formatTime } from '@ci/schema';
import { hasManySteps } from '@ci/status/internal';
import { openWorkspace } from '@ci/workspace';
import { readSnapshot } from '@ci/workspace/internal';
import { currentProjectForOwnText } from '../current-project.js';
import type { OutputFlags } from '../flags/define.js';
import { lazyWorkers } from '../lazy-workers.js';
import { workspaceJson } from '../output/describe-workspace.js';
import { print, printDone, printJson, printWarnings } from '../output/print.js';

export async function reset(name: string, { json }: OutputFlags): Promise<void> {
  const project = currentProjectForOwnText();
  const workspace = await openWorkspace(project, name);
  const before = await workspace.getMetadata();
  printWarnings(
    (await resetWorkspace({ project, name, env: process.env, workers: lazyWorkers })).warnings,
  );
  const after = readSnapshot(workspace);
  if (json)
    return printJson({ ...workspaceJson(after), previousIterations: before.totalIterations });

  print([
    `ℹ️  Resetting iteration count for: ${name}`,
    `  Current iterations: ${before.totalIterations}`,
    '',
  ]);
  printDone(project, 'Iteration count reset!', [
    `  New count: ${after.metadata.totalIterations}`,
    `  Status: ${after.metadata.status}`,
    `  At: ${formatTime(Date.now())}`,
    hasManySteps(after.run) && '  Its finished steps are forgotten, and will run again.',
    after.run?.branch && `  Merge or rename ${after.run.branch.name} before the next start.`,
  ]);
}
