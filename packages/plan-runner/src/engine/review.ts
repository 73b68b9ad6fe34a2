import { join } from 'node:path';
import { PRIVATE, writeAtomic } from '@ci/files';
import { formatTime, type Verdict, verdictSchema } from '@ci/schema';
import { reviewPrompt } from '../prompts/review-prompt.js';
import type { Step } from './job.js';
import type { Run } from './run.js';

const MOST_ISSUES = 30;

const ANSWER_SCHEMA = {
  type: 'object',
  properties: {
    verdict: { type: 'string', enum: ['pass', 'fail'] },
    summary: { type: 'string' },
    issues: { type: 'array', items: { type: 'string' } },
  } satisfies Record<keyof Verdict, unknown>,
  required: ['verdict', 'summary', 'issues'],
  additionalProperties: false,
};

/** Has a second, read-only agent judge the step's work. */
export async function review(run: Run, step: Step): Promise<void> {
  const { recorder, workspace } = run;
  const attempt = run.stateOf(step).attempts;
  const prompt = await reviewPrompt(run, step);
  recorder.record({ type: 'review.started', step: step.id, attempt });

  const { ending, costUsd, ...result } = await run.callAgent(step, attempt, {
    prompt,
    access: { kind: 'read', folders: [workspace.path] },
    answerSchema: ANSWER_SCHEMA,
  });
  const given =
    ending.kind === 'finished' ? verdictSchema.safeParse(result.answer).data : undefined;
  const answer = given && { ...given, issues: given.issues.slice(0, MOST_ISSUES) };
  recorder.record({ type: 'review.finished', step: step.id, attempt, ending, costUsd, answer });

  if (!answer) return;
  const path = join(workspace.path, run.settings.verification.reportFilename);
  writeAtomic(path, recorder.clean(formatReport(workspace.name, attempt, answer)), PRIVATE);
}

function formatReport(
  name: string,
  attempt: number,
  { verdict, summary, issues }: Verdict,
): string {
  const sections = [
    `# Review of ${name}: ${verdict}`,
    `Iteration ${attempt}, ${formatTime(Date.now())}`,
    summary,
    ...(issues.length > 0 ? ['## Issues', issues.map((issue) => `- ${issue}`).join('\n')] : []),
  ];
  return `${sections.join('\n\n')}\n`;
}
