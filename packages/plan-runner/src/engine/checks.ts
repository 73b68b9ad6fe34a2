import { runCommand } from './command.js';
import type { Run } from './run.js';
import type { TrackedStep } from './site.js';

/** Begins the label of the checkpoint that holds what checks wrote. */
export const AFTER_CHECKS = 'After the checks';

/** Runs all of the checks, in order. Gives false if they were cut short. */
export async function runChecks(
  run: Run,
  step: TrackedStep,
  checks = run.checksOf(step),
): Promise<boolean> {
  const { recorder } = run;
  if (checks.join('\n') !== run.stateOf(step).checks.join('\n'))
    recorder.record({ type: 'checks.chosen', step: step.id, checks });
  if (checks.length === 0) return true;

  const before = step.checkpoints.latest;
  const ranAll = await step.guard.aroundChecks(step, () => runEach(run, step, checks));
  // What a check wrote is told apart from the agent's work, and from the user's later edits.
  const checkpoint = await step.checkpoints.take(`${AFTER_CHECKS} of ${step.id}`);
  if (checkpoint !== before)
    recorder.record({ type: 'checks.finished', step: step.id, checkpoint });
  return ranAll;
}

async function runEach(run: Run, step: TrackedStep, checks: string[]): Promise<boolean> {
  const attempt = run.stateOf(step).attempts;
  const signal = run.attemptSignal(step);
  for (const [index, command] of checks.entries()) {
    run.recorder.record({ type: 'check.started', step: step.id, attempt, command });
    const result = await runCommand(run, step, { command, attempt, signal });
    if (!result) return false;
    run.recorder.record({ type: 'check.finished', step: step.id, attempt, index, ...result });
  }
  return true;
}
