import { nameOf } from '@ci/status/internal';
import type { Candidate } from './attempt.js';
import { describeProof, needsReview } from './proof.js';
import type { Step } from './step.js';

/** The message with which a candidate lands. It is known before the checks run, since a check may read it. */
export function commitMessageOf(step: Step, candidate: Candidate): string {
  const { work, required, concerns } = candidate;
  const proof = describeProof(step, {
    results: required.map(() => ({ passed: true })),
    verdict: needsReview(candidate, step.policy) ? { verdict: 'pass' } : undefined,
    concerns,
  });
  return `${[nameOf(step), work.summary, `${proof}.`].filter(Boolean).join('\n\n')}\n`;
}
