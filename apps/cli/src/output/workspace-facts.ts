import { oneLine } from '@ci/files';
import { bypassesPermissions, type Config, type Metadata, shellJoin } from '@ci/schema';
import { remainingCount } from '@ci/status';
import type { WorkspaceSnapshot } from '@ci/workspace';
import type { Lines } from './print.js';

export const STATUS_ICONS: Record<Metadata['status'], string> = {
  completed: '✅',
  in_progress: '🔄',
  error: '❌',
};

/** Whether a run that has not ended still has its runner. */
export function livenessOf({ run, pid }: WorkspaceSnapshot): 'running' | 'crashed' | null {
  if (pid !== undefined) return 'running';
  return run?.begun && !run.end ? 'crashed' : null;
}

/** A workspace as `--json` gives it. Fields may be added, and none taken away. */
export function workspaceJson(snapshot: WorkspaceSnapshot): Record<string, unknown> {
  const { name, path, metadata, run, claim } = snapshot;
  const state = livenessOf(snapshot);
  const unstarted = {
    id: 'goal',
    title: name,
    status: metadata.status === 'completed' ? 'completed' : 'pending',
    attempts: metadata.executionIterations,
  };
  return {
    name,
    status: metadata.status,
    outcome: run?.end?.outcome ?? null,
    reason: run?.end?.reason ?? null,
    costUsd: run?.costUsd ?? 0,
    steps: run?.begun
      ? run.steps.map(({ id, title, status, attempts }) => ({
          id,
          title,
          status: status === 'running' && state !== 'running' ? 'interrupted' : status,
          attempts,
        }))
      : [unstarted],
    verified: run?.end?.verified ?? false,
    state,
    path,
    mode: metadata.mode,
    iterations: metadata.totalIterations,
    remaining: remainingCount(claim),
  };
}

export function claudeConfigLines({ command, args }: Config['claude']): Lines {
  return [
    '🤖 Claude Configuration:',
    `   Command: ${oneLine(command)}`,
    `   Args: ${oneLine(shellJoin(args)) || '(none)'}`,
    bypassesPermissions(args) && '   ⚠️  Permission prompts disabled',
  ];
}
