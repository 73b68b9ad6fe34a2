import type { WorkspaceSnapshot } from '@ci/workspace/internal';

/** How a run that has not ended stands. */
export function livenessOf({
  run,
  pid,
}: WorkspaceSnapshot): 'running' | 'waiting' | 'paused' | 'crashed' | null {
  if (pid === undefined) return run?.begun && !run.end ? 'crashed' : null;
  if (run?.isPaused) return 'paused';
  return Date.parse(run?.waitingUntil ?? '') > Date.now() ? 'waiting' : 'running';
}
