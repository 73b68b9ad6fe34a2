import { type Conclusion, listSome, plural, shellJoin, type Violation } from '@ci/schema';
import { OUTCOMES, type Step } from '@ci/schema/internal';
import {
  hasOpenConcerns,
  isSeen,
  isSettled,
  type RunState,
  type StepState,
} from '@ci/status/internal';
import type { Checked } from '../model/check.js';
import { backingOf, isVerified } from '../model/proof.js';

/** The run's conclusion, which is the worst among the conclusions of the steps that this start ran. Pure. */
export function conclude(
  { steps }: Pick<RunState, 'steps'>,
  ended: Map<Step, Conclusion>,
  stepNoun: string | undefined,
): Conclusion {
  const rank = ([, { outcome }]: [Step, Conclusion]): number => OUTCOMES.indexOf(outcome);
  const [[step, worst] = [], ...others] = [...ended].sort((a, b) => rank(a) - rank(b));
  if (!step || !worst || (worst.outcome === 'completed' && !steps.every(isSettled))) {
    const hint = 'Look for a cycle, or a dependency on a step that does not exist.';
    return { outcome: 'error', reason: 'No step can start', hint };
  }
  if (!stepNoun || worst.outcome === 'interrupted') return worst;

  if (worst.outcome === 'completed') {
    const skipped = steps.filter(({ status }) => status === 'skipped').length;
    const added = steps.filter((it) => it.added).length;
    const reason = [
      `${plural(steps.length - skipped - added, stepNoun)} done`,
      skipped > 0 && `${skipped} skipped`,
      added > 0 && `and ${plural(added, 'follow-up')}`,
    ]
      .filter(Boolean)
      .join(', ');
    return { outcome: 'completed', reason, hint: adviseOnUnseen([...ended.keys()], steps) };
  }
  const allow = [...new Set([...ended.values()].flatMap(({ needs }) => needs?.allow ?? []))];
  const needs = allow.length > 0 ? { ...worst.needs, allow } : worst.needs;
  const alsoEnded = others.flatMap(([{ heading }, { outcome }]) =>
    outcome === 'completed' || outcome === 'interrupted' ? [] : `${heading} (${outcome})`,
  );
  const also =
    alsoEnded.length > 0
      ? `${worst.reason.endsWith('.') ? '' : '.'} Also not done: ${listSome(alsoEnded, 5)}`
      : '';
  return { ...worst, reason: withHeading(step, worst.reason + also), needs };
}

/** Whether checks or a review back every step that was not skipped, and there is such a step. Pure. */
export function isRunVerified(steps: Step[], run: Pick<RunState, 'steps'>): boolean {
  const done = withStates(steps, run.steps).filter(([, { status }]) => status !== 'skipped');
  const isBacked = ([step, state]: [Step, StepState]): boolean =>
    step.isCommand ||
    (state.search?.isAtTarget === true && !state.landed) ||
    ((step.policy.evidence ? isSeen(state) : isVerified(step.policy, backingOf(state))) &&
      !hasOpenConcerns(state));
  return done.length > 0 && done.every(isBacked);
}

/** Names the steps that are done only because their agents said so. */
function adviseOnUnseen(steps: Step[], states: StepState[]): string | undefined {
  const unseen = withStates(steps, states).flatMap(([step, state]) =>
    step.policy.evidence && !step.added && state.work && state.level === 'none' ? step : [],
  );
  const [first] = unseen;
  if (!first) return undefined;
  const names = listSome(
    unseen.map(({ heading, id }) => heading ?? id),
    3,
  );
  const flags = shellJoin(['--redo', first.id, '--verify']);
  return `No check or reviewer saw the work of ${names}. To have a reviewer judge it, run the plan again with ${flags}.`;
}

function withHeading({ heading }: Step, reason: string): string {
  return `${heading?.replace(/\.$/, '')}. ${reason}`;
}

function withStates(steps: Step[], states: StepState[]): [Step, StepState][] {
  const byId = new Map(steps.map((step) => [step.id, step]));
  return states.flatMap((state) => {
    const step = byId.get(state.id);
    return step ? [[step, state]] : [];
  });
}

/** Why the run has not completed although all steps were done. Undefined if the final proof passed. Pure. */
export function describeBrokenResult(
  [failure]: Checked[],
  violations: Violation[],
  steps: Step[],
  hasReopened: boolean,
): Conclusion | undefined {
  if (failure && !hasReopened) {
    return {
      outcome: 'failed',
      reason: `There is nothing left to do, but the check \`${failure.check.command}\` fails`,
      hint: 'To have a phase done again, name it with --from.',
    };
  }
  if (failure) {
    const { heading } = steps.find(({ id }) => id === failure.check.step) ?? {};
    return {
      outcome: 'failed',
      reason: `The check \`${failure.check.command}\` passed when ${heading ?? 'the work'} was done, and fails on the final result`,
      hint: 'If later work is meant to make it untrue, take that check out. Then run it again.',
    };
  }
  const changed = violations.flatMap(({ kind, name }) => (kind === 'file' ? name : []));
  if (changed.length === 0) return undefined;
  return {
    outcome: 'failed',
    reason: `The protected ${listSome(changed, 5)} changed while the result was being checked`,
    hint: 'Put that back, or run again with --accept-changes to keep it.',
  };
}

/**
 * The conclusion for a run that stops at one failed step, because other steps would spend their
 * attempts on the checks that it broke. Pure.
 */
export function describeBrokenChecks(
  step: Step,
  ending: Conclusion,
  broken: string[],
  { steps }: Pick<RunState, 'steps'>,
  name: string,
): Conclusion {
  const begunAt = steps.find(({ id }) => id === step.id)?.begunAt ?? '';
  const [previous] = steps
    .filter((it) => it.id !== step.id && it.begunAt && (it.doneAt ?? it.begunAt) <= begunAt)
    .sort((a, b) => (b.begunAt ?? '').localeCompare(a.begunAt ?? ''));
  const undo = shellJoin(['claude-iterate', 'undo', name, '--to', previous?.id ?? 'start']);
  const checks = listSome(
    broken.map((command) => `\`${command}\``),
    3,
  );
  return {
    ...ending,
    reason: withHeading(step, ending.reason),
    hint: `Its work has broken ${checks}, which passed before it, so no other step was started. Mend that, or take the work back: ${undo}`,
  };
}
