import type { JournalEvent } from '@ci/schema';
import type { Step, Untimed } from '@ci/schema/internal';
import type { RunState, StepState } from '@ci/status/internal';

export type Emit = (event: Untimed<JournalEvent>) => void;

/** The coordinator's view of the journal. The state changes only by recording an event. */
export interface EventLog {
  readonly state: RunState;
  record: Emit;
  warn(message: string, step?: { id: string }): void;
  /** Like `warn`, but each message is recorded only once in a start. */
  notice(message: string): void;
  /**
   * Returns the text without secrets or terminal escapes. Clean text before shortening it, or half
   * a secret may stay.
   */
  clean(this: void, text: string): string;
}

export function stateOf({ steps }: RunState, { id }: { id: string }): StepState {
  const state = steps.find((step) => step.id === id);
  if (!state) throw new Error(`The journal has no step '${id}'`);
  return state;
}

/**
 * Whether an attempt of the step has begun and has not been decided. A queued job counts, since a
 * worker may have begun it without the coordinator knowing.
 */
export function hasOpenAttempt(run: RunState, step: { id: string }): boolean {
  const { stage, job } = stateOf(run, step);
  return stage !== undefined || job !== undefined;
}

/** Whether no step of the run has begun an attempt yet. */
export function hasNoAttempts({ steps }: RunState): boolean {
  return steps.every(({ stage, history }) => !stage && history.length === 0);
}

/** Whether a step is skipped for any reason other than that its checks passed already. */
export function isPassedOver({ status, skip }: StepState): boolean {
  return status === 'skipped' && skip !== 'passing';
}

/** Those of the steps that have a first checkpoint, in the order in which their work began. */
export function inOrderBegun(steps: StepState[]): StepState[] {
  return steps
    .filter(({ firstCheckpoint }) => firstCheckpoint)
    .sort((a, b) => Date.parse(a.begunAt ?? '') - Date.parse(b.begunAt ?? ''));
}

/** The run's steps: those that its journal lists, in that order, each as the job defines it. */
export function stepsOf(job: { steps: Step[] }, { steps }: RunState): Step[] {
  const defined = new Map(job.steps.map((step) => [step.key, step]));
  return steps.flatMap(({ key, isForNote, search }) => {
    const step = defined.get(key);
    if (!step) return [];
    if (search && !search.ending) return { ...step, policy: { ...step.policy, doneWhen: 'gain' } };
    return isForNote ? { ...step, policy: { ...step.policy, verify: true } } : step;
  });
}
