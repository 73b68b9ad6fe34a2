import { oneLine } from '@ci/files';
import { livenessOf } from '@ci/report/internal';
import { type Config, formatTime, type Metadata, shellJoin } from '@ci/schema';
import { bypassesPermissions } from '@ci/schema/internal';
import { costsOf, hasManySteps, remainingCount, sourceOfRun } from '@ci/status/internal';
import type { WorkspaceSnapshot } from '@ci/workspace/internal';
import type { Lines } from './print.js';

export const STATUS_ICONS: Record<Metadata['status'], string> = {
  completed: '✅',
  in_progress: '🔄',
  error: '❌',
};

/**
 * Describes the state of a run that has not ended: `waiting until 2026-03-01 14:30:00 (pid 123)`.
 */
export function describeLiveness(snapshot: WorkspaceSnapshot): string | undefined {
  const liveness = livenessOf(snapshot);
  if (liveness === null || liveness === 'crashed') return liveness ?? undefined;
  const until =
    liveness === 'waiting' ? ` until ${formatTime(snapshot.run?.waitingUntil ?? '')}` : '';
  return `${liveness}${until} (pid ${snapshot.pid})`;
}

/** A workspace as `--json` prints it. Fields may be added, but never removed. */
export function workspaceJson(snapshot: WorkspaceSnapshot): Record<string, unknown> {
  const { name, path, metadata, run, claim } = snapshot;
  const state = livenessOf(snapshot);
  const plan = hasManySteps(run) ? run?.start : undefined;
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
          status: status === 'running' && snapshot.pid === undefined ? 'interrupted' : status,
          attempts,
        }))
      : (plan?.steps.map(({ id, title }) => ({ id, title, status: 'pending', attempts: 0 })) ?? [
          unstarted,
        ]),
    kind: sourceOfRun(run).kind,
    pipelineId: sourceOfRun(run).pipelineId,
    verified: run?.end?.verified ?? false,
    state,
    waitingUntil: state === 'waiting' ? run?.waitingUntil : null,
    pid: snapshot.pid ?? null,
    unpricedCalls: run?.unpricedCalls ?? 0,
    chargedUsd: run?.chargedUsd ?? 0,
    isLowerBound: run !== undefined && costsOf(run).isLowerBound === true,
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
