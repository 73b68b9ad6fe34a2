import type { Overview, Standing, Summary } from '@ci/dashboard';
import { oneLine, printable, readText, statIfPresent } from '@ci/files';
import { clip, formatTime } from '@ci/schema';
import { isSettled, nameOf, readActivity, type StepState } from '@ci/status';
import {
  type BrokenWorkspace,
  isRequested,
  type WorkspaceSnapshot,
  workspaceFile,
} from '@ci/workspace';
import { redact } from '../output/print.js';
import { nextCommand } from '../output/summary.js';
import { livenessOf } from '../output/workspace-facts.js';

/** JSON in which no text holds a secret, or a character that would make it read otherwise than it is. */
export function toSafeJson(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    typeof item === 'string' ? redact(printable(item)) : item,
  );
}

export function summarise(workspace: WorkspaceSnapshot | BrokenWorkspace): Summary {
  const { name, path } = workspace;
  const run = 'run' in workspace && workspace.run?.begun ? workspace.run : undefined;
  const steps = run?.steps ?? [];
  return {
    name,
    kind: run?.start?.source.kind ?? 'goal',
    ...('error' in workspace
      ? { standing: 'unreadable', reason: workspace.error.message.replaceAll(`${path}/`, '') }
      : standingOf(workspace)),
    isVerified: run?.end?.verified ?? false,
    costUsd: run?.costUsd ?? 0,
    stepsDone: steps.filter(isSettled).length,
    stepCount: steps.length,
    attempts: steps.reduce((sum, step) => sum + step.attempts, 0),
    updatedAt: (statIfPresent(workspaceFile(path, 'journal')) ?? statIfPresent(path))?.mtimeMs ?? 0,
  };
}

export function overviewOf(snapshot: WorkspaceSnapshot): Overview {
  const { name, path, pid } = snapshot;
  const run = snapshot.run?.begun ? snapshot.run : undefined;
  const { start, end, steps = [] } = run ?? {};
  const isLive = pid !== undefined;
  const isPausing = isLive && isRequested(snapshot, 'pause');
  const isCompleted = end?.outcome === 'completed';
  const keys = new Map(steps.map(({ id, key }) => [id, key]));
  const breaches = run ? [run, ...Object.values(run.worktrees)].flatMap((it) => it.breaches) : [];
  const standing = ({ status }: StepState): Standing =>
    status === 'running' && !isLive ? 'interrupted' : status;
  return {
    ...summarise(snapshot),
    subject: start && start.source.kind !== 'goal' ? start.source.file : goalOf(snapshot),
    hint: end?.hint?.replace('<name>', name),
    next:
      run && end
        ? nextCommand({ name, path, run, end })
        : isLive
          ? undefined
          : `claude-iterate ${snapshot.run?.start ? 'resume' : 'run'} ${name}`,
    proof: {
      checks: new Set(
        steps.flatMap(({ results }) => results.filter((it) => it.passed).map((it) => it.command)),
      ).size,
      reviews: steps.filter(({ verdict }) => verdict?.verdict === 'pass').length,
    },
    unpricedCalls: run?.unpricedCalls ?? 0,
    concerns: [
      ...steps
        .flatMap(({ report }) => report?.claim?.blockers ?? [])
        .filter((it) => !isCompleted && !end?.reason.includes(it))
        .map((it) => `The agent needs: ${it}`),
      ...breaches.map(
        (it) =>
          `${it.name} was altered while an agent was running. Put it back, or add --accept-changes.`,
      ),
    ],
    branch: start?.branch,
    changes: end?.changes,
    steps: steps.map((step) => ({
      key: step.key,
      name: nameOf(step),
      standing: standing(step),
      attempts: step.attempts,
      dependsOn: step.dependsOn.flatMap((id) => keys.get(id) ?? []),
    })),
    // A run that needs other options is resumed from a terminal, where they can be read first.
    can: {
      pause: isLive && !isPausing,
      resume: isPausing || (!isLive && !!run && !isCompleted && !end?.needs),
      stop: isLive,
    },
    activity: isLive
      ? readActivity(workspaceFile(path, 'activity')).filter(
          ({ time }) => time >= (start?.time ?? ''),
        )
      : [],
  };
}

function standingOf(snapshot: WorkspaceSnapshot): Pick<Summary, 'standing' | 'reason'> {
  const { run, metadata } = snapshot;
  const liveness = livenessOf(snapshot);
  if (run?.begun && run.end) return { standing: run.end.outcome, reason: run.end.reason };
  if (!liveness) {
    return metadata.status === 'completed'
      ? { standing: 'completed', reason: 'It was completed before it had a journal' }
      : { standing: 'pending', reason: 'It has not been run yet' };
  }
  const running = run?.steps.filter(({ status }) => status === 'running').map(nameOf) ?? [];
  const reasons = {
    running: isRequested(snapshot, 'pause')
      ? 'It pauses once its agents have finished'
      : `Working on ${running.join(', ') || 'its start'}`,
    waiting: `Waiting until ${run?.waitingUntil && formatTime(run.waitingUntil)}`,
    paused: 'No agent starts until you resume it',
    crashed: 'Its runner died. Finished work is kept',
  };
  return { standing: liveness, reason: reasons[liveness] };
}

function goalOf({ path }: WorkspaceSnapshot): string {
  return clip(
    oneLine(redact(readText(workspaceFile(path, 'instructions')) ?? '').replace(/^#+ /gm, '')),
    240,
  );
}
