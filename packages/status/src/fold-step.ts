import { type EventOf, isCrash, type JournalEvent, type StepOutline } from '@ci/schema';
import { afterEvidence, isSeen, levelAfterProof } from './evidence.js';
import { hasOpenConcerns, withConcernsLanded } from './fold-findings.js';
import { restartSearch } from './fold-search.js';
import type { StepState } from './run-state.js';
import {
  afterHandOver,
  countRepeats,
  countServiceFaults,
  isCounted,
  NO_STREAKS,
  refundAttempt,
} from './streaks.js';

const MAX_PAST_ATTEMPTS = 8;
const MAX_FILES_PER_ATTEMPT = 8;
const MAX_TOUCHED = 1000;
const LONG_WORK_MS = 5 * 60_000;

/** A step's state at a new start. A done step stays done, and any other gets a fresh budget. */
export function restartStep(outline: StepOutline, known: StepState | undefined): StepState {
  const fresh = {
    ...outline,
    isMarkedDone: outline.isMarkedDone,
    skip: outline.skip,
    measure: outline.measure,
    search: restartSearch(outline, known),
    status: outline.skip ? 'skipped' : 'pending',
    // A review that passed is kept, so that it is not paid for twice. It names the tree that it covers.
    review: known?.review?.answer?.verdict === 'pass' ? known.review : undefined,
    queued: undefined,
    reason: undefined,
    waitingUntil: undefined,
    beforeUndo: undefined,
    streaks: NO_STREAKS,
  } as const;
  if (!known) {
    const { attempts = 0, done = false } = outline.imported ?? {};
    const status = done ? 'completed' : fresh.status;
    return { ...fresh, status, attempts, touched: [], results: [], history: [] };
  }

  // A done step keeps the text that it was done for and the checks that proved it, until it is reopened.
  if (known.status === 'completed') {
    const { digest, checks } = known;
    return { ...known, ...fresh, status: 'completed', digest, checks };
  }
  const step = { ...known, ...fresh, results: resultsOf(outline.checks, known) };
  if (known.stage === 'agent' || known.stage === undefined || known.job) return step;
  // Work that was waiting for its checks still is, unless the step's text has changed.
  return { ...step, stage: known.digest === outline.digest ? 'checks' : undefined };
}

export function foldStep(step: StepState, event: JournalEvent): StepState {
  switch (event.type) {
    case 'step.reopened':
      return {
        ...step,
        status: 'pending',
        digest: event.digest,
        skip: step.skip === 'passing' ? undefined : step.skip,
        isForNote: event.isForNote,
        toMerge: event.incoming,
        level: step.level && (isSeen(step) && !hasOpenConcerns(step) ? step.level : 'none'),
        old: step.status === 'completed' ? undefined : step.old,
        verdict: undefined,
        review: undefined,
        doneAt: undefined,
        history: withResult(step, `Accepted, but reopened later: ${event.reason}`),
      };
    case 'step.skipped':
      return { ...step, status: 'skipped', skip: 'passing' };
    case 'step.marked':
      return { ...step, isMarkedDone: true };
    case 'setup.started':
      return step.status === 'completed' || event.inBackground
        ? step
        : { ...step, status: 'running' };
    case 'baseline.started':
      return event.checkpoint ? { ...step, status: 'running' } : step;
    case 'step.placed':
      return { ...step, stage: undefined, firstCheckpoint: undefined, old: undefined, touched: [] };
    case 'step.queued':
      return { ...step, status: 'running', queued: event.stage };
    case 'step.postponed':
      return { ...step, status: 'pending', queued: undefined };
    case 'step.merging':
      return event.isLanding ? step : afterMerge({ ...step, queued: undefined }, event);
    case 'step.landed': {
      const { commit, parent, time } = event;
      const done = withConcernsLanded(asDone(step, time));
      return {
        ...done,
        level: event.level ?? done.level,
        toMerge: undefined,
        landed: { commit, parent },
      };
    }
    case 'folder.prepared':
      return { ...step, status: 'running', path: event.path };
    case 'attempt.faulted':
      return afterFault(step, event);
    case 'step.delivered': {
      // A step that runs again keeps the record of the files that it wrote back the first time.
      const both = [...(step.delivered?.changes.files ?? []), ...event.changes.files];
      const files = [...new Map(both.map((file) => [file.path, file])).values()];
      const [changes, artifacts] = [{ files, count: files.length }, event.artifacts];
      return { ...withConcernsLanded(asDone(step, event.time)), delivered: { changes, artifacts } };
    }
    case 'checks.chosen':
      return { ...step, checks: event.checks, results: resultsOf(event.checks, step) };
    case 'attempt.started':
      return {
        ...step,
        status: 'running',
        stage: 'agent',
        queued: undefined,
        worker: { agent: event.agent, model: event.model },
        caller: { agent: event.agent, model: event.model, worker: event.worker },
        startedAt: event.time,
        begunAt: step.begunAt ?? event.time,
        missedNotes: step.job?.missedNotes,
        firstCheckpoint: step.firstCheckpoint ?? event.checkpoint,
        old: step.old ?? { checkpoint: event.checkpoint, at: event.time },
        checkpoint: event.checkpoint,
        review: undefined,
        verdict: step.verdict?.verdict === 'fail' ? step.verdict : undefined,
      };
    case 'agent.finished':
      return afterAgent(step, event);
    case 'check.started':
      return step.queued ? { ...step, queued: undefined } : step;
    case 'check.finished': {
      const { type: _type, time: _time, step: _step, attempt: _attempt, index, ...result } = event;
      // Checks that run side by side end in any order.
      const others = step.results.filter(({ command }) => command !== result.command);
      return { ...step, results: others.toSpliced(index, 0, result) };
    }
    case 'concerns.found':
      return { ...step, concerns: event.concerns };
    case 'evidence.found':
      return afterEvidence(step, event);
    case 'frozen.checked':
      return { ...step, frozenEdits: event.violations };
    case 'gate.checked':
      return { ...step, gateFindings: event.findings };
    case 'review.started':
      return {
        ...step,
        status: 'running',
        stage: 'review',
        queued: undefined,
        caller: { agent: event.agent, model: event.model, worker: event.worker },
      };
    case 'review.finished':
      return afterReview(step, event);
    case 'attempt.finished':
      return afterDecision(step, event);
    case 'step.held':
      return { ...step, waitingUntil: event.until };
    case 'step.finished':
      // Being interrupted while its checks run again does not undo a done step.
      return step.status === 'completed'
        ? step
        : { ...step, status: event.outcome, reason: event.reason, queued: undefined };
    default:
      return step;
  }
}

/**
 * After an undo, earlier results no longer describe the files. They are dropped, so that the next
 * agent is not misled.
 */
export function afterUndo(step: StepState, { to, keys }: EventOf<'run.undone'>): StepState {
  if (keys && !keys.includes(step.key)) return step.beforeUndo ?? step;
  const isUndone = (attempt: number): boolean => keys !== undefined || attempt > to;
  const history = step.history.map((past) => ({ ...past, isUndone: isUndone(past.attempt) }));
  const stage = step.stage === 'agent' ? 'agent' : undefined;
  return {
    ...step,
    status: 'pending',
    stage,
    work: undefined,
    results: [],
    concerns: keys || to === 0 ? undefined : step.concerns,
    evidence: undefined,
    level: undefined,
    old: step.firstCheckpoint
      ? { checkpoint: step.firstCheckpoint, at: step.begunAt ?? '' }
      : undefined,
    frozenEdits: undefined,
    gateFindings: undefined,
    verdict: undefined,
    history,
    beforeUndo: keys && (step.beforeUndo ?? step),
  };
}

function resultsOf(checks: string[], { results }: StepState): StepState['results'] {
  const commands = new Set(results.length > 0 ? checks : []);
  return results.filter(({ command }) => commands.has(command));
}

function asDone(step: StepState, time: string): StepState {
  // If the step is done without a passing review, an earlier review's objections no longer apply.
  const verdict = step.verdict?.verdict === 'pass' ? step.verdict : undefined;
  return {
    ...step,
    status: 'completed',
    level: step.status === 'completed' ? step.level : levelAfterProof(step),
    returnedAttempt: undefined,
    isForNote: undefined,
    stage: undefined,
    queued: undefined,
    doneAt: time,
    rejections: undefined,
    verdict,
  };
}

/** Proven work is not at fault for what landed meanwhile, so a merge refunds its attempt. */
function afterMerge(step: StepState, { conflicts }: EventOf<'step.merging'>): StepState {
  if (!step.stage) return step;
  return {
    ...step,
    stage: conflicts.length > 0 ? undefined : step.stage,
    // The attempt is still open, so its agent has not been told of the survivors.
    returnedAttempt: step.returnedAttempt === step.attempts ? undefined : step.returnedAttempt,
    results: [],
    streaks: { ...refundAttempt(step.streaks), idle: 0 },
  };
}

function afterFault(
  step: StepState,
  { problem, isBlameless }: EventOf<'attempt.faulted'>,
): StepState {
  const work = step.work && {
    ...step.work,
    problems: [...(step.work.problems ?? []), problem],
  };
  const streaks = isBlameless ? refundAttempt(step.streaks) : step.streaks;
  return { ...step, stage: undefined, work, streaks };
}

function afterDecision(before: StepState, event: EventOf<'attempt.finished'>): StepState {
  const { decision, time } = event;
  const waitingUntil = decision.kind === 'wait' ? decision.until : undefined;
  const step = { ...before, waitingUntil, streaks: afterHandOver(before.streaks, event) };
  // An agent that never answered was counted as a crash. Another agent takes over, so that attempt
  // is refunded.
  if (event.nextAgent && !step.review && step.work && isCrash(step.work.ending)) {
    const streaks = { ...refundAttempt(step.streaks), crashes: 0 };
    return {
      ...step,
      attempts: step.attempts - 1,
      history: step.history.slice(0, -1),
      work: undefined,
      streaks,
    };
  }
  // If the reviewer gave no answer, the attempt stays open, so that the agent's work is not repeated.
  if (step.review && !step.review.answer && decision.kind !== 'continue') return step;
  const rejections = event.isRejected ? (step.rejections ?? 0) + 1 : step.rejections;
  return {
    ...(decision.kind === 'done' ? asDone(step, time) : { ...step, rejections }),
    stage: undefined,
    history: withResult(step, decision.reason, event.attempt),
    streaks: countRepeats(step.streaks, event),
  };
}

function afterAgent(step: StepState, event: EventOf<'agent.finished'>): StepState {
  const { type: _type, time, step: _step, attempt, ...work } = event;
  const { ending, summary, files, fileCount } = work;
  const counts = isCounted(ending);
  const result = counts ? undefined : 'it was cut short';
  const past = {
    attempt,
    result,
    summary,
    files: files.slice(0, MAX_FILES_PER_ATTEMPT),
    fileCount,
  };
  const touched =
    step.touched &&
    files.length === fileCount &&
    !work.hasMaskedNames &&
    new Set([...step.touched, ...files]);

  // A fault after a long stretch of work begins a new wait. Faults in quick succession are one outage.
  const wasUp =
    work.worked && Date.parse(time) - Date.parse(step.startedAt ?? time) >= LONG_WORK_MS;
  const earlier = wasUp ? { ...step.streaks, waits: 0, waitingSince: undefined } : step.streaks;
  const streaks = countServiceFaults(earlier, ending, time);
  if (counts && !step.missedNotes) streaks.spent += 1;
  if (counts) streaks.crashes = isCrash(ending) && !work.worked ? streaks.crashes + 1 : 0;
  if (work.worked) Object.assign(streaks, { idle: 0, blockers: [], denials: [] });
  else if (ending.kind === 'finished') {
    streaks.idle += 1;
    if (work.claim?.blockers?.length) streaks.blockers = work.claim.blockers;
    if (work.denials.length > 0)
      Object.assign(streaks, { denials: work.denials, denialCount: work.denialCount });
  }

  return {
    ...step,
    attempts: step.attempts + (counts ? 1 : 0),
    stage: ending.kind === 'finished' ? 'checks' : undefined,
    checkpoint: work.checkpoint,
    touched: touched && touched.size <= MAX_TOUCHED ? [...touched] : null,
    work,
    progress: work.claim?.progress ?? step.progress,
    results: ending.kind === 'finished' ? [] : step.results,
    history:
      counts || fileCount > 0 ? [...step.history, past].slice(-MAX_PAST_ATTEMPTS) : step.history,
    streaks,
  };
}

function afterReview(step: StepState, event: EventOf<'review.finished'>): StepState {
  const { ending, agent, model, costUsd, answer, tree } = event;
  const streaks = countServiceFaults(step.streaks, ending, event.time);
  if (answer) streaks.unansweredReviews = 0;
  else if (isCounted(ending)) streaks.unansweredReviews += 1;
  if (answer?.verdict === 'fail') streaks.failedReviews += 1;
  const review = { ending, agent, model, costUsd, answer, tree };
  return { ...step, stage: 'checks', review, verdict: answer ?? step.verdict, streaks };
}

function withResult(
  step: StepState,
  result: string,
  attempt = step.attempts,
): StepState['history'] {
  const last = step.history.at(-1);
  return last?.attempt === attempt ? step.history.with(-1, { ...last, result }) : step.history;
}
