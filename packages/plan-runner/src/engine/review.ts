import { join } from 'node:path';
import { PRIVATE, writeAtomic } from '@ci/files/internal';
import type { Verdict } from '@ci/schema';
import { reviewPrompt } from '../prompts/review-prompt.js';
import type { Step } from './job.js';
import type { Run } from './run.js';
import type { PlacedStep } from './site.js';
import { formatReport, VERDICT_JSON_SCHEMA, verdictOf } from './verdict.js';

/** Has a second, read-only agent judge the step's work. */
export async function review(run: Run, step: PlacedStep): Promise<void> {
  const { recorder } = run;
  const attempt = run.stateOf(step).attempts;
  const exhibit = await run.site.exhibit(run, step);
  const prompt = reviewPrompt(run, step, exhibit);
  recorder.record({ type: 'review.started', step: step.id, attempt });

  const result = await run.callAgent(step, attempt, {
    prompt,
    access: { kind: 'read', ...exhibit.reach },
    answerSchema: VERDICT_JSON_SCHEMA,
  });
  const { ending, costUsd } = result;
  recorder.record({
    type: 'review.finished',
    step: step.id,
    attempt,
    ending,
    costUsd,
    answer: verdictOf(result),
  });
}

/** Writes a verdict and the step's latest checks to its report, or to `path`. */
export function writeReport(
  run: Run,
  step: Step,
  verdict: Verdict,
  path = join(
    step.label ? step.folder : run.workspace.path,
    run.settings.verification.reportFilename,
  ),
): string {
  const report = formatReport(
    `Verification of ${step.label ?? run.workspace.name}`,
    verdict,
    run.stateOf(step).results,
  );
  writeAtomic(path, report, PRIVATE);
  return path;
}
