import type { Conclusion, Decision } from '@ci/schema';
import { capReached, haltOf } from './caps.js';
import { runChecks } from './checks.js';
import { decide } from './decide.js';
import type { Step } from './job.js';
import { syncMetadata } from './metadata-view.js';
import { describeProof, findShortfalls } from './proof.js';
import { review, writeReport } from './review.js';
import type { Run } from './run.js';
import { closeAbandonedWork, work } from './work.js';

/** Takes a step from wherever the journal left it to an outcome. */
export async function runStep(run: Run, step: Step): Promise<Conclusion> {
  if (run.stateOf(step).stage === 'agent') await closeAbandonedWork(run, step);
  const conclusion = (await confirmDone(run, step)) ?? (await attemptUntilEnd(run, step));
  run.recorder.record({ type: 'step.finished', step: step.id, ...conclusion });
  return conclusion;
}

/** A done step stays done, with no agent call, while its text is the same and its checks pass. */
async function confirmDone(run: Run, step: Step): Promise<Conclusion | undefined> {
  run.steering.look();
  const { status, digest, hasUnreadNote } = run.stateOf(step);
  if (status !== 'completed') return undefined;

  let reason = hasUnreadNote ? 'the user left a note' : 'the instructions changed';
  if (digest === step.digest && !hasUnreadNote) {
    if (!(await runChecks(run, step)))
      return run.signal.aborted ? haltOf(run.signal) : confirmDone(run, step);
    const failed = run.stateOf(step).results.find(({ passed }) => !passed);
    if (!failed)
      return { outcome: 'completed', reason: `Already done. ${describeProof(run.stateOf(step))}` };
    reason = `the check \`${failed.command}\` fails now`;
  }
  run.recorder.record({ type: 'step.reopened', step: step.id, digest: step.digest, reason });
  await syncMetadata(run);
  return undefined;
}

async function attemptUntilEnd(run: Run, step: Step): Promise<Conclusion> {
  for (;;) {
    await run.steering.rest(0, run.signal);
    const { attempts, stage } = run.stateOf(step);
    const cutShort = await advance(run, step);
    if (cutShort) return cutShort;

    run.steering.look();
    const { state, settings, signal } = run;
    const situation = { isStopping: signal.aborted, run: state, step: run.stateOf(step), settings };
    const decision = decide({ ...situation, now: Date.now(), random: Math.random() });
    if (decision.kind === 'stop' && decision.outcome === 'interrupted') return haltOf(signal);

    const attempt = stage ? attempts : attempts + 1;
    run.recorder.record({ type: 'attempt.finished', step: step.id, attempt, decision });
    const conclusion = await obey(run, step, decision);
    if (conclusion) return conclusion;
  }
}

/** Does what the open attempt still lacks, or makes a new one: agent, checks, review. */
async function advance(run: Run, step: Step): Promise<Conclusion | undefined> {
  if (!run.stateOf(step).stage) {
    const refusal = mayNotCallAgent(run, step);
    if (refusal) return refusal;
    await work(run, step);
    await syncMetadata(run);
  }
  // An agent that ended badly has closed its attempt, and there is nothing to prove.
  if (!run.stateOf(step).stage) return undefined;

  const onlyReviewIsLeft = run.stateOf(step).review !== undefined;
  // Checks are cut short by a stop, or by a note, which keeps the attempt from being done.
  if (!onlyReviewIsLeft && !(await runChecks(run, step)) && run.signal.aborted)
    return haltOf(run.signal);
  if (!run.settings.verify) return undefined;
  if (findShortfalls(run.stateOf(step), run.state.breaches).length > 0) return undefined;
  const refusal = mayNotCallAgent(run, step);
  if (refusal) return refusal;
  await review(run, step);
  const answer = run.stateOf(step).review?.answer;
  if (answer) writeReport(run, step, answer);
  return undefined;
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
