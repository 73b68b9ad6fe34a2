import { type JournalEvent } from '@ci/schema';
import { formatPoint } from '@ci/schema/internal';
import { foldAgents } from './fold-agents.js';
import { foldBranch } from './fold-branch.js';
import { foldCost } from './fold-cost.js';
import { foldFindings } from './fold-findings.js';
import { foldJob, withoutStaleJobs } from './fold-job.js';
import { foldNotes } from './fold-notes.js';
import { foldProtection, withAllAgreedFiles } from './fold-protection.js';
import { foldSearch } from './fold-search.js';
import { afterUndo, foldStep, restartStep } from './fold-step.js';
import { switchRun } from './past-runs.js';
import { newRunState, type RunState, sourceOfRun } from './run-state.js';

/**
 * A reset keeps these fields. It must not accept an agent's edits as the user's, nor forget what a
 * crash left running.
 */
const KEPT_BY_RESET: (keyof RunState)[] = [
  'start',
  'agreed',
  'lastAgreedFiles',
  'violations',
  'byproducts',
  'uncheckedSteps',
  'worktrees',
  'pastRuns',
];

/** The state after one more event. Pure. */
export function fold(before: RunState, stored: JournalEvent): RunState {
  const event = withAllAgreedFiles(stored, before);
  const pipelineId = event.type === 'run.started' && sourceOfRun({ start: event }).pipelineId;
  const current = pipelineId ? switchRun(before, pipelineId) : withoutStaleJobs(before, event);
  const ofRun = foldNotes(foldFindings(foldRun(foldCost(current, event), event), event), event);
  const state = foldProtection(ofRun, event, { isWorktree: false });
  const index = 'step' in event ? state.steps.findIndex(({ id }) => id === event.step) : -1;
  const step = index < 0 ? undefined : state.steps[index];
  if (!step) return state;
  const steps = state.steps.with(index, foldSearch(foldJob(foldStep(step, event), event), event));
  const withAgents = foldAgents({ ...state, steps }, event, { before: current, step });
  return foldBranch(foldWait(withAgents, event), event, step.key);
}

function foldRun(state: RunState, event: JournalEvent): RunState {
  switch (event.type) {
    case 'run.started': {
      const known = new Map(state.steps.map((step) => [step.key, step]));
      return {
        ...state,
        begun: true,
        start: event,
        end: undefined,
        isPaused: false,
        worktrees: event.branch ? state.worktrees : {},
        waitingUntil: undefined,
        unavailable: {},
        steps: event.steps.map((outline) => restartStep(outline, known.get(outline.key))),
      };
    }
    case 'branch.opened': {
      const { name, base, tip, baseBranch } = event;
      return { ...state, branch: { name, base, tip, baseBranch } };
    }
    case 'run.paused':
    case 'run.resumed':
      return { ...state, isPaused: event.type === 'run.paused' };
    case 'step.added': {
      // The agent that mends a merge is told how the checks fail on it.
      const failures = event.incoming
        ? state.steps.flatMap((it) => it.results.filter(({ passed }) => !passed))
        : [];
      const results = [...new Map(failures.map((it) => [it.command, it])).values()];
      const step = { ...restartStep(event.outline, undefined), results, toMerge: event.incoming };
      return { ...state, steps: [...state.steps, step] };
    }
    case 'terms.agreed':
      return { ...state, lastAgreedFiles: event.terms.files };
    case 'run.undone': {
      const reason = `The user returned the files to how they were ${formatPoint({ attempt: event.to, label: event.label })}`;
      const { costUsd } = state;
      const end = {
        type: 'run.finished',
        time: event.time,
        outcome: 'interrupted',
        reason,
        costUsd,
        verified: false,
      } as const;
      return { ...state, end, steps: state.steps.map((step) => afterUndo(step, event)) };
    }
    case 'run.finished':
      return { ...state, end: event };
    case 'run.reset': {
      const kept = Object.fromEntries(KEPT_BY_RESET.map((key) => [key, state[key]]));
      const branch = state.branch && { ...state.branch, isFromBeforeReset: true };
      return { ...newRunState(), ...kept, branch };
    }
    default:
      return state;
  }
}

/** Updates whether the whole run counts as waiting, after an event of a step. */
function foldWait(state: RunState, event: JournalEvent): RunState {
  switch (event.type) {
    case 'attempt.started':
    case 'review.started':
      return state.waitingUntil ? { ...state, waitingUntil: undefined } : state;
    case 'attempt.finished': {
      const { decision } = event;
      // A step's backoff counts as a wait of the whole run only while no other step is running.
      const isAlone = state.steps.every((it) => it.id === event.step || it.status !== 'running');
      const isWait = decision.kind === 'wait' || (decision.kind === 'retry' && isAlone);
      const isLater = isWait && decision.until > (state.waitingUntil ?? '');
      return isLater ? { ...state, waitingUntil: decision.until } : state;
    }
    case 'step.held':
    case 'step.finished': {
      // If every remaining step is waiting for an agent, the run waits until the earliest of those
      // times.
      const [first = ''] = state.steps
        .filter(
          ({ status, waitingUntil = '' }) => status === 'running' || waitingUntil > event.time,
        )
        .map(({ waitingUntil = '' }) => waitingUntil)
        .sort();
      return first > event.time ? { ...state, waitingUntil: first } : state;
    }
    default:
      return state;
  }
}
