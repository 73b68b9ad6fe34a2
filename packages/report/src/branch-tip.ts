import { ask, gitIn } from '@ci/git/internal';
import type { Project } from '@ci/workspace';
import type { WorkspaceReading } from './followed-workspace.js';
import type { Overview } from './model.js';

/** The overview of a completed run, which is no longer verified if its branch has been moved since. */
export async function withBranchTip(
  { overview, snapshot: { run } }: WorkspaceReading,
  { project, env }: { project: Project; env: NodeJS.ProcessEnv },
): Promise<Overview> {
  const { standing, branch, warnings } = overview;
  const proven = run?.branch?.tip;
  if (standing !== 'completed' || !branch || !proven) return overview;
  const tip = await ask(gitIn(project.root, env), [
    'rev-parse',
    '--verify',
    '--quiet',
    `refs/heads/${branch}`,
  ]);
  if (!tip || tip === proven) return overview;
  const warning = `The tip of ${branch} is ${tip.slice(0, 7)}, which is not the proven commit ${proven.slice(0, 7)}. This report shows only what was proven. Resume the run to check the tip.`;
  return {
    ...overview,
    isVerified: false,
    isTipUnproven: true,
    warnings: [warning, ...warnings],
    next: `claude-iterate resume ${overview.name}`,
    can: { ...overview.can, resume: true },
  };
}
