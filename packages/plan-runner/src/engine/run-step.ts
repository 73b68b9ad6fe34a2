import { type Conclusion, type Decision, toIterateError } from '@ci/schema/internal';
import { isSettled } from '@ci/status/internal';
import { capReached, haltOf } from './caps.js';
import { decide } from './decide.js';
import type { Step } from './job.js';
import { syncMetadata } from './metadata-view.js';
import { describeProof, findShortfalls, isProven } from './proof.js';
import { review, writeReport } from './review.js';
import type { Run } from './run.js';
import type { PlacedStep } from './site.js';

/** Takes a step from wherever the journal left it to an outcome. */
export async function runStep(run: Run, step: Step): Promise<Conclusion> {
  const state = run.stateOf(step);
  if (isSettled(state))
    return { outcome: 'completed', reason: `Already done. ${describeProof(state)}` };
  run.underWay.add(step);
  try {
    // A step that could not have an agent is not worth a worktree.
    const refusal = state.stage ? undefined : mayNotCallAgent(run, step);
    const placed = refusal ?? (await run.site.enter(run, step));
    const conclusion = 'outcome' in placed ? placed : await attemptUntilEnd(run, placed);
    run.recorder.record({ type: 'step.finished', step: step.id, ...conclusion });
    return conclusion;
  } catch (error) {
    const { message: reason } = toIterateError(error);
    run.recorder.recordIfPossible({
      type: 'step.finished',
      step: step.id,
      outcome: 'error',
      reason,
    });
    throw error;
  } finally {
    run.underWay.delete(step);
  }
}

async function attemptUntilEnd(run: Run, step: PlacedStep): Promise<Conclusion> {
  for (;;) {
    await run.steering.rest(0, run.signal);
    const { attempts, stage } = run.stateOf(step);
    const cutShort = await advance(run, step);
    if (cutShort) return cutShort;

    run.steering.look();
    const { state, signal } = run;
    const settings = run.settingsOf(step);
    const situation = { isStopping: signal.aborted, run: state, step: run.stateOf(step), settings };
    const decision = decide({ ...situation, now: Date.now(), random: Math.random() });
    if (decision.kind === 'stop' && decision.outcome === 'interrupted') return haltOf(signal);

    const attempt = stage ? attempts : attempts + 1;
    run.recorder.record({ type: 'attempt.finished', step: step.id, attempt, decision });
    const conclusion = await obey(run, step, decision);
    if (conclusion) return conclusion;
  }
}

/** Does what the open attempt still lacks, or makes a new one: agent, checks, review, landing. */
async function advance(run: Run, step: PlacedStep): Promise<Conclusion | undefined> {
  if (!run.stateOf(step).stage) {
    const refusal = mayNotCallAgent(run, step) ?? (await run.site.work(run, step));
    if (refusal) return refusal;
    await syncMetadata(run);
  }
  // An agent that ended badly has closed its attempt, and there is nothing to prove.
  if (!run.stateOf(step).stage) return undefined;

  const onlyReviewIsLeft = run.stateOf(step).review !== undefined;
  // Checks are cut short by a stop, or by a note, which keeps the attempt from being done.
  if (!onlyReviewIsLeft && !(await run.site.check(run, step)) && run.signal.aborted)
    return haltOf(run.signal);
  if (findShortfalls(run.state, run.stateOf(step)).length > 0) return undefined;
  const settings = run.settingsOf(step);
  if (settings.verify) {
    // Another step may have met a usage limit meanwhile.
    await run.steering.waitForService(run.signal);
    const refusal = mayNotCallAgent(run, step);
    if (refusal) return refusal;
    await review(run, step);
    const answer = run.stateOf(step).review?.answer;
    if (answer) writeReport(run, step, answer);
  }

  run.steering.look();
  if (!isProven(run.state, run.stateOf(step), settings)) return undefined;
  const refusal = await run.site.land?.(run, step);
  const isCutShort =
    run.signal.aborted && settings.isSandboxed && run.stateOf(step).status !== 'completed';
  return refusal ?? (isCutShort ? haltOf(run.signal) : undefined);
}

async function obey(run: Run, step: Step, decision: Decision): Promise<Conclusion | undefined> {
  switch (decision.kind) {
    case 'done':
      return { outcome: 'completed', reason: decision.reason };
    case 'stop': {
      const { kind: _kind, ...conclusion } = decision;
      return conclusion;
    }
    case 'continue':
    case 'retry':
    case 'wait': {
      const refusal = mayNotCallAgent(run, step);
      if (refusal?.outcome === 'limit')
        return { ...refusal, reason: `${refusal.reason}; ${decision.reason}` };
      await run.steering.rest(Date.parse(decision.until), run.signal);
      return undefined;
    }
  }
}

function mayNotCallAgent(run: Run, step: Step): Conclusion | undefined {
  return run.signal.aborted
    ? haltOf(run.signal)
    : capReached(run.state, run.stateOf(step), run.settings);
}
