import { oneLine, readText, statIfPresent } from '@ci/files';
import { listSome, toIterateError } from '@ci/schema';
import { takes } from '@ci/schema/internal';
import type { RunState } from '@ci/status/internal';
import {
  allViolations,
  concernsOf,
  costsOf,
  describeMeasuring,
  describeProgress,
  describeTotals,
  hasManySteps,
  hasOpenConcerns,
  isDone,
  isSeen,
  nameOf,
  rankByEvidence,
  readActivity,
  type StepState,
  searchOf,
  sourceOfRun,
} from '@ci/status/internal';
import { type BrokenWorkspace } from '@ci/workspace';
import { isRequested, type WorkspaceSnapshot, workspaceFile } from '@ci/workspace/internal';
import { type ChangeLocation, changeStampOf } from './changes/change-location.js';
import { livenessOf } from './liveness.js';
import type { Entry, Overview, Standing, Summary } from './model.js';
import { nextCommand } from './next-command.js';
import { readWaitingNotes } from './notes.js';

const MAX_CONCERNS = 200;

export function summarise(workspace: WorkspaceSnapshot | BrokenWorkspace): Summary {
  const { name, path } = workspace;
  const run = 'run' in workspace && workspace.run?.begun ? workspace.run : undefined;
  const steps = run?.steps ?? [];
  return {
    name,
    kind: sourceOfRun(run).kind,
    ...('error' in workspace
      ? { standing: 'unreadable', reason: workspace.error.message.replaceAll(`${path}/`, '') }
      : standingOf(workspace)),
    attention: 'error' in workspace ? undefined : findAttention(workspace),
    isVerified: run?.end?.verified ?? false,
    costUsd: run?.costUsd ?? 0,
    stepsDone: steps.filter(({ status }) => status === 'completed').length,
    stepsSkipped: steps.filter(({ status }) => status === 'skipped').length,
    stepCount: steps.length,
    attempts: steps.reduce((sum, step) => sum + step.attempts, 0),
    updatedAt: (statIfPresent(workspaceFile(path, 'journal')) ?? statIfPresent(path))?.mtimeMs ?? 0,
  };
}

export function overviewOf(
  snapshot: WorkspaceSnapshot,
  entries: Entry[],
  changeLocation: ChangeLocation,
): Overview {
  const { name, path, pid } = snapshot;
  const run = snapshot.run?.begun ? snapshot.run : undefined;
  const { start, end, steps = [] } = run ?? {};
  const isLive = pid !== undefined;
  const isPausing = isLive && isRequested(snapshot, 'pause');
  const notes = readWaitingNotes(snapshot);
  const isFinished = end?.outcome === 'completed' && notes.length === 0;
  const startAgain = `claude-iterate ${run || hasManySteps(snapshot.run) ? 'resume' : 'run'} ${name}`;
  const hasNoteToResume = end?.outcome === 'completed' && !isFinished;
  return {
    ...summarise(snapshot),
    subject: subjectOf(snapshot),
    pipelineId: sourceOfRun(run).pipelineId,
    hint: end?.hint?.replace('<name>', name),
    next: isLive
      ? undefined
      : run && end && !hasNoteToResume
        ? nextCommand({ name, path, run, end })
        : startAgain,
    proof: {
      checks: [
        ...new Set(
          steps.flatMap(({ results }) => results.filter((it) => it.passed).map((it) => it.command)),
        ),
      ],
      reviews: steps.filter(({ verdict }) => verdict?.verdict === 'pass').length,
    },
    evidence: rankByEvidence(takes(sourceOfRun(run).kind, 'evidence') ? steps : []).map(
      ({ step, level, text }) => ({
        step: step.key,
        name: nameOf(step),
        level,
        text,
        isVerified: isSeen(step) && !hasOpenConcerns(step),
      }),
    ),
    search: run && searchViewOf(run),
    agents: run?.agents.map(describeTotals) ?? [],
    unpricedCalls: run && !isLive ? costsOf(run).unpricedCalls : (run?.unpricedCalls ?? 0),
    isLowerBound: run && (isLive ? run : costsOf(run)).isLowerBound,
    warnings: warningsOf(snapshot),
    concerns: concernsOf(steps).slice(0, MAX_CONCERNS),
    altered: run ? allViolations(run).map((it) => it.name) : [],
    notes,
    isLive,
    changeStamp: changeStampOf(changeLocation),
    branch: start?.branch,
    pullRequest: end?.pullRequest,
    steps: stepsOf(snapshot, entries),
    // Other options are given in a terminal, where they can be read first. A blocked run may do without them.
    can: {
      pause: isLive && !isPausing,
      resume:
        isPausing ||
        (!isLive && !!run && !isFinished && (!end?.needs || end.outcome === 'blocked')),
      stop: isLive,
    },
    activity: isLive
      ? readActivity(workspaceFile(path, 'activity')).filter(
          ({ time }) => time >= (start?.time ?? ''),
        )
      : [],
  };
}

function searchViewOf(run: RunState): Overview['search'] {
  const search = searchOf(run);
  if (!search) return undefined;
  const { direction, command, target, first, best, tried, kept, tries } = search;
  return {
    direction,
    command,
    target,
    first,
    best,
    tried,
    kept,
    tries,
    standing: describeProgress(search),
    measuring: describeMeasuring(search),
  };
}

function findAttention(snapshot: WorkspaceSnapshot): string | undefined {
  const { run, pid } = snapshot;
  if (!run?.begun) return undefined;
  const blocked = run.steps.filter(isUnanswered).map(nameOf);
  if (pid !== undefined) return blocked.length > 0 ? `Blocked: ${listSome(blocked, 3)}` : undefined;
  if (run.end?.outcome !== 'completed') return undefined;
  if (readWaitingNotes(snapshot).length > 0) return 'No agent has read your note. Resume the run';
  if (isDisproved(snapshot)) return 'A later verify failed';
  return run.steps.some(hasOpenConcerns) ? 'No reviewer has accepted a concern' : undefined;
}

function isUnanswered({ status, missedNotes }: StepState): boolean {
  return status === 'blocked' && !missedNotes;
}

function isDisproved({ run, metadata }: WorkspaceSnapshot): boolean {
  const { lastVerificationStatus, lastVerificationTime = '' } = metadata.verification ?? {};
  return (
    run?.end?.outcome === 'completed' &&
    lastVerificationStatus === 'fail' &&
    lastVerificationTime > run.end.time
  );
}

function warningsOf(snapshot: WorkspaceSnapshot): string[] {
  const { run } = snapshot;
  if (!run?.begun) return [];
  const { end, steps, flakyChecks = [] } = run;
  const isCompleted = end?.outcome === 'completed';

  const boxes = sourceOfRun(run).openBoxes;
  return [
    ...steps
      .flatMap(({ work }) => work?.claim?.blockers ?? [])
      .filter((it) => !isCompleted && !end?.reason.includes(it))
      .map((it) => `The agent needs: ${it}`),
    ...flakyChecks.map((it) => `${it} is flaky: it failed, and passed on a retry.`),
    ...steps.flatMap((step) =>
      step.results.flatMap(({ command, passed, isAdvisory }) =>
        isAdvisory && !passed ? `${nameOf(step)}: ${command} failed, and need not pass.` : [],
      ),
    ),
    ...(isDisproved(snapshot)
      ? ['A later "claude-iterate verify" failed, so this may no longer hold.']
      : []),
    ...(boxes
      ? [
          `These open boxes are in no phase that was run, and are left to you: ${listSome(boxes.titles, 5, boxes.count)}`,
        ]
      : []),
  ];
}

function stepsOf({ run, pid }: WorkspaceSnapshot, entries: Entry[]): Overview['steps'] {
  if (!run?.begun) return [];
  const keys = new Map(run.steps.map(({ id, key }) => [id, key]));
  const waiting = new Set(
    entries.flatMap((it) => (it.kind === 'wait' && !it.to ? (it.step ?? []) : [])),
  );
  function standingOfStep({ key, status, stage, queued }: StepState): Standing {
    if (pid === undefined) return status === 'running' ? 'interrupted' : status;
    if (waiting.has(key)) return 'waiting';
    return status === 'running' && run?.isPaused && !stage && !queued ? 'paused' : status;
  }
  return run.steps.map((step) => ({
    key: step.key,
    id: step.id,
    question: isUnanswered(step) ? step.reason : undefined,
    name: nameOf(step),
    standing: standingOfStep(step),
    attempts: step.attempts,
    dependsOn: step.dependsOn.flatMap((id) => keys.get(id) ?? []),
    folder: run.worktrees[step.key]?.path ?? step.path,
  }));
}

function standingOf(
  snapshot: WorkspaceSnapshot,
): Pick<Summary, 'standing' | 'reason' | 'waitingUntil'> {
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
      : run && isDone(run)
        ? 'Checking the result'
        : `Working on ${running.join(', ') || 'its start'}`,
    waiting: 'Waiting',
    paused: 'No agent starts until you resume it',
    crashed: 'Its runner died. Finished work is kept',
  };
  const waitingUntil = liveness === 'waiting' ? Date.parse(run?.waitingUntil ?? '') : undefined;
  return { standing: liveness, reason: reasons[liveness], waitingUntil };
}

/** The goal as it was run, which may not be what INSTRUCTIONS.md says by now. */
function subjectOf({ path, run }: WorkspaceSnapshot): string {
  const { file } = sourceOfRun(run);
  if (file !== undefined) return file;
  if (run?.begun) return run.start?.steps[0]?.title ?? '';
  const words = oneLine(readInstructions(path).replace(/^#+ /gm, ''));
  // The text is cut at a space, because redaction would not recognise half of a secret.
  return words.length > 240 ? `${words.slice(0, 240).replace(/\S*$/, '')}…` : words;
}

/** Instructions that cannot be read must not keep a workspace off the page, so the reason stands in. */
function readInstructions(workspacePath: string): string {
  try {
    return readText(workspaceFile(workspacePath, 'instructions')) ?? '';
  } catch (error) {
    return toIterateError(error).message;
  }
}
