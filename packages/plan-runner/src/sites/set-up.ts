import { type Conclusion, clip } from '@ci/schema/internal';
import { haltOf } from '../engine/caps.js';
import { runCommand } from '../engine/command.js';
import type { Run } from '../engine/run.js';
import type { TrackedStep } from '../engine/site.js';

/** Begins the label of the checkpoint that holds what the setup command wrote. */
export const AFTER_SETUP = 'After the setup';

/** Runs the setup command in a worktree, if there is one. Gives the reason if that did not succeed. */
export async function setUp(run: Run, step: TrackedStep): Promise<Conclusion | undefined> {
  const command = run.settings.setup;
  if (!command) return undefined;
  run.recorder.record({ type: 'setup.started', step: step.id, command });
  const result = await runCommand(run, step, {
    command,
    attempt: run.stateOf(step).attempts + 1,
    signal: run.signal,
  });
  await step.checkpoints.take(`${AFTER_SETUP} of ${step.id}`);
  if (!result) return haltOf(run.signal);
  if (result.passed) return undefined;
  const tail = clip(result.output.split('\n').slice(-5).join('\n'), 1000);
  return {
    outcome: 'error',
    reason: `The setup command \`${command}\` failed (${result.ended})${tail && `: ${tail}`}`,
    hint: `It ran in ${step.root}, which has only committed files. Correct --setup, and run it again.`,
  };
}
