import type { Conclusion } from '@ci/schema/internal';
import { isDone } from '@ci/status/internal';
import { haltOf } from './caps.js';
import { runChecks } from './checks.js';
import type { Step } from './job.js';
import type { Run } from './run.js';

/**
 * Reopens the done steps that are to be done again, or whose checks fail now. It calls no agent.
 * It gives a conclusion if it could not find that out.
 */
export async function reopenSteps(run: Run): Promise<Conclusion | undefined> {
  run.steering.look();
  for (const step of run.job.steps) reopenIfAsked(run, step);
  // While there is work left, the files are not yet as all of the checks expect them.
  return isDone(run.state) ? checkAgain(run, []) : undefined;
}

/** A later phase may have broken an earlier one. The checks of the last to be done saw the result already. */
export async function checkResult(run: Run): Promise<Conclusion | undefined> {
  const [last] = run.state.steps.toSorted((a, b) => (b.doneAt ?? '').localeCompare(a.doneAt ?? ''));
  return checkAgain(run, last?.checks ?? []);
}

async function checkAgain(run: Run, passed: string[]): Promise<Conclusion | undefined> {
  const { steps } = run.job;
  // A check that many phases share is run once, for the last of them.
  const done = steps.filter((step) => run.stateOf(step).status === 'completed');
  const owners = new Map(done.flatMap((step) => step.checks.map((check) => [check, step])));
  for (const step of done) {
    const checks = step.checks.filter(
      (check) => owners.get(check) === step && !passed.includes(check),
    );
    if (checks.length === 0 && step.label) continue;
    const placed = await run.site.visit?.(run, step);
    if (!placed || 'outcome' in placed) return placed;
    if (!(await runChecks(run, placed, checks)))
      return run.signal.aborted ? haltOf(run.signal) : reopenSteps(run);
    const failed = run.stateOf(step).results.find((result) => !result.passed);
    if (failed) reopen(run, step, `the check \`${failed.command}\` fails now`);
  }
  return undefined;
}

function reopenIfAsked(run: Run, step: Step): void {
  const { status, digest, hasUnreadNote } = run.stateOf(step);
  if (status !== 'completed') return;
  if (step.redo) reopen(run, step, step.redo);
  else if (step.label) return;
  else if (hasUnreadNote) reopen(run, step, 'the user left a note');
  else if (digest !== step.digest) reopen(run, step, 'the instructions changed');
}

function reopen(run: Run, { id, digest }: Step, reason: string): void {
  run.recorder.record({ type: 'step.reopened', step: id, digest, reason });
}
