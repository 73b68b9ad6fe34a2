import { oneLine } from '@ci/files';
import { type Concern } from '@ci/schema';
import { concernSchema, fillCommitTemplate, type Step } from '@ci/schema/internal';
import { nameOf } from '@ci/status/internal';
import type { Candidate } from './attempt.js';
import { describeProof, needsReview } from './proof.js';
import type { Settings } from './settings.js';

const DEFAULT_TEMPLATE = '{{subject}}\n\n{{summary}}\n\n{{proof}}';
const MAX_CONCERNS = 20;

/**
 * The message with which a candidate lands. It is built before the checks run, since a check may
 * read it. Its trailers let a clone that has no journal tell which step the commit belongs to.
 */
export function commitMessageOf(
  step: Step,
  candidate: Candidate,
  { template = DEFAULT_TEMPLATE, name }: Settings['commit'],
): string {
  const { work, required, concerns = [], isUntested } = candidate;
  const proof = describeProof(step, {
    results: required.map(() => ({ passed: true })),
    verdict: needsReview(candidate, step.policy) ? { verdict: 'pass' } : undefined,
    concerns,
    isUntested,
  });
  const title = step.policy.hasUntrustedTitle ? withoutClosingWords(step.title) : step.title;
  const heading = nameOf({ ...step, title });
  const subject = withoutClosingWords(work.claim?.subject ?? '') || heading;
  const summary = withoutClosingWords(work.summary);
  const values = { subject, heading, title, id: step.id, name, summary, proof: `${proof}.` };
  const text =
    fillCommitTemplate(template, values)
      .replace(/\n{3,}/g, '\n\n')
      .trim() || heading;
  const trailers = [
    stepTrailerOf(step),
    ...concerns
      .slice(0, MAX_CONCERNS)
      .map((it) => oneLine(`Iterate-Concern: ${it.kind} ${it.path}: ${it.message}`)),
  ];
  // Git reads trailers only in the last paragraph, so ours join the template's own.
  const endsWithTrailer = /\n\n(?:[\w-]+: .*\n?)+$/.test(template.trimEnd());
  return `${text}${endsWithTrailer ? '\n' : '\n\n'}${trailers.join('\n')}\n`;
}

/**
 * Keeps text from closing issues when it is merged. A forge acts on `Fixes #2`, but ignores `Fixes
 * issue #2`.
 */
export function withoutClosingWords(text: string): string {
  const closing =
    /\b((?:close|resolve)[sd]?|fix(?:e[sd])?|reopen(?:s|ed)?):?\s+(?=(?:[\w.-]+\/[\w.-]+)?[#!]\d|GH-\d|https?:\S+\/(?:issues|pulls?)\/\d)/gi;
  return text.replace(closing, '$1 issue ');
}

export function stepTrailerOf({ key, digest }: Pick<Step, 'key' | 'digest'>): string {
  return `Iterate-Step: ${key} ${digest.slice(0, 12)}`.trimEnd();
}

export function concernsIn(trailers: string[]): Concern[] {
  return trailers.flatMap((line) => {
    const { groups } =
      /^Iterate-Concern: (?<kind>\S+) (?<path>.*?): (?<message>.*)/.exec(line) ?? {};
    return concernSchema.safeParse(groups).data ?? [];
  });
}

/** Whether these trailers belong to a commit that a run made. */
export function isRunsOwn(trailers: string[]): boolean {
  return trailers.some((line) => /^Iterate-(Step|Merge): /.test(line));
}

export function mergeMessageOf(name: string): string {
  return `Merge ${name}\n\nIterate-Merge: ${name}\n`;
}
