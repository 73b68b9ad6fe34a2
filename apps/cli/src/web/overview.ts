import type { Overview, Standing, Summary } from '@ci/dashboard';
import { oneLine, readText, statIfPresent } from '@ci/files/internal';
import { clip, formatTime } from '@ci/schema/internal';
import {
  allViolations,
  concernsOf,
  costsOf,
  hasManySteps,
  nameOf,
  readActivity,
  type StepState,
} from '@ci/status/internal';
import {
  type BrokenWorkspace,
  isRequested,
  type WorkspaceSnapshot,
  workspaceFile,
} from '@ci/workspace/internal';
import { redact } from '../output/print.js';
import { nextCommand } from '../output/summary.js';
import { livenessOf } from '../output/workspace-facts.js';

const MOST_CONCERNS = 20;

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
    stepsDone: steps.filter(({ status }) => status === 'completed').length,
    stepsSkipped: steps.filter(({ status }) => status === 'skipped').length,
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
  const { lastVerificationStatus, lastVerificationTime = '' } =
    snapshot.metadata.verification ?? {};
  const isDisproved =
    isCompleted && lastVerificationStatus === 'fail' && lastVerificationTime > end.time;
  const keys = new Map(steps.map(({ id, key }) => [id, key]));
  const violations = run ? allViolations(run) : [];
  const standing = ({ status }: StepState): Standing =>
    status === 'running' && !isLive ? 'interrupted' : status;
  return {
    ...summarise(snapshot),
    subject: subjectOf(snapshot),
    pipelineId: start?.source.kind === 'pipeline' ? start.source.pipelineId : undefined,
    hint: end?.hint?.replace('<name>', name),
    next:
      run && end
        ? nextCommand({ name, path, run, end })
        : isLive
          ? undefined
          : `claude-iterate ${run || hasManySteps(snapshot.run) ? 'resume' : 'run'} ${name}`,
    proof: {
      checks: new Set(
        steps.flatMap(({ results }) => results.filter((it) => it.passed).map((it) => it.command)),
      ).size,
      reviews: steps.filter(({ verdict }) => verdict?.verdict === 'pass').length,
    },
    unpricedCalls: run && !isLive ? costsOf(run).unpricedCalls : (run?.unpricedCalls ?? 0),
    isLowerBound: run && (isLive ? run : costsOf(run)).isLowerBound,
    concerns: [
      ...steps
        .flatMap(({ work }) => work?.claim?.blockers ?? [])
        .filter((it) => !isCompleted && !end?.reason.includes(it))
        .map((it) => `The agent needs: ${it}`),
      ...concernsOf(steps)
        .slice(0, MOST_CONCERNS)
        .map(({ path, message }) => `This may have weakened the proof. ${path}: ${message}`),
      ...(run?.flakyChecks ?? []).map((it) => `${it} is flaky: it failed, and passed on a retry.`),
      ...(isDisproved
        ? ['A later "claude-iterate verify" failed, so this may no longer hold.']
        : []),
      ...violations.map(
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
      : {
          standing: 'pending',
          reason: run?.start ? 'It was reset, and has not run since' : 'It has not been run yet',
        };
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

/** The goal as it was run, which may not be what INSTRUCTIONS.md says by now. */
function subjectOf({ path, run }: WorkspaceSnapshot): string {
  const { source, steps } = run?.start ?? {};
  if (source && source.kind !== 'goal') return source.file;
  if (run?.begun) return steps?.[0]?.title ?? '';
  return clip(
    oneLine(redact(readText(workspaceFile(path, 'instructions')) ?? '').replace(/^#+ /gm, '')),
    240,
  );
}
