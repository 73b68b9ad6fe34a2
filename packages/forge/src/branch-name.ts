/** The name of every run's branch begins with this. */
export const BRANCH_PREFIX = 'claude-iterate/';

/** The name of a workspace's branch. */
export function branchNameOf(workspace: string): string {
  return BRANCH_PREFIX + workspace;
}
