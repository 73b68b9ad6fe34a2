import type { WorkspaceSnapshot } from '@ci/workspace/internal';

/** The state of a run that has not ended, or null if the run has ended or has never begun. */
export function livenessOf({
  run,
  pid,
}: WorkspaceSnapshot): 'running' | 'waiting' | 'paused' | 'crashed' | null {
  if (pid === undefined) return run?.begun && !run.end ? 'crashed' : null;
  if (run?.isPaused) return 'paused';
  return Date.parse(run?.waitingUntil ?? '') > Date.now() ? 'waiting' : 'running';
}
