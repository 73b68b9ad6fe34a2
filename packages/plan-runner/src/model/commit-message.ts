import { oneLine } from '@ci/files';
import { type Concern, clip, type EvidenceLevel, listSome } from '@ci/schema';
import { concernSchema, fillCommitTemplate, levelSchema, type Step } from '@ci/schema/internal';
import { describeComparison, describeLevel, levelOf, nameOf } from '@ci/status/internal';
import type { Candidate } from './attempt.js';
import { needsReview } from './proof.js';
import type { Settings } from './settings.js';

const DEFAULT_TEMPLATE = '{{subject}}\n\n{{summary}}\n\n{{proof}}';
const MAX_CONCERNS = 20;
const MAX_NAMED_CHECKS = 5;
const MAX_IDEA_LENGTH = 72;

/**
 * The message with which a candidate lands. The checks may read it, so they are given a draft that lacks
 * the evidence. Its trailers let a clone that has no journal tell which step the commit belongs to.
 */
export function commitMessageOf(
  step: Step,
  candidate: Candidate,
  { template = DEFAULT_TEMPLATE, name }: Settings['commit'],
): string {
  const { work, concerns = [], measurement } = candidate;
  const gain = measurement?.comparison && describeComparison(measurement.comparison);
  const isReviewed = needsReview(candidate, step.policy);
  const level = levelOf(candidate.evidence, isReviewed);
  const proof = describeCommitProof(candidate, { level, isReviewed, gain });
  const title = step.policy.hasUntrustedTitle ? withoutClosingWords(step.title) : step.title;
  const heading = nameOf({ ...step, title });
  const subject =
    withoutClosingWords(work.claim?.subject || (gain ? clip(work.summary, MAX_IDEA_LENGTH) : '')) ||
    heading;
  const summary = withoutClosingWords(work.summary);
  const values = { subject, heading, title, id: step.id, name, summary, proof };
  const text =
    fillCommitTemplate(template, values)
      .replace(/\n{3,}/g, '\n\n')
      .trim() || heading;
  const trailers = [
    stepTrailerOf(step),
    `Iterate-Evidence: ${candidate.evidence?.doubt && !isReviewed ? 'none' : level}`,
    ...(gain ? [`Iterate-Gain: ${gain}`] : []),
    ...concerns
      .slice(0, MAX_CONCERNS)
      .map((it) => oneLine(`Iterate-Concern: ${it.kind} ${it.path}: ${it.message}`)),
  ];
  // Git reads trailers only in the last paragraph, so ours join the template's own.
  const endsWithTrailer = /\n\n(?:[\w-]+: .*\n?)+$/.test(template.trimEnd());
  return `${text}${endsWithTrailer ? '\n' : '\n\n'}${trailers.join('\n')}\n`;
}

/** Names the checks, and says what saw the work. Its lines are short, since commit hooks often demand that. */
function describeCommitProof(
  { required, evidence, concerns = [] }: Candidate,
  { level, isReviewed, gain }: { level: EvidenceLevel; isReviewed: boolean; gain?: string },
): string {
  const checks = listSome(
    required.map((it) => `\`${oneLine(it)}\``),
    MAX_NAMED_CHECKS,
  );
  const passed = [checks, isReviewed && 'the review'].filter(Boolean).join(' and ');
  const isOpen = level === 'tested' && !isReviewed && (concerns.length > 0 || evidence?.doubt);
  const sentences = [
    passed && `Passed ${passed}.`,
    gain ? `Measured ${gain}.` : `${oneLine(describeLevel(level, evidence))}.`,
    isOpen && 'Unverified: it is in doubt, and was not reviewed.',
  ];
  return withoutClosingWords(sentences.filter(Boolean).join('\n')).replace(
    /(?=.{73})(.{1,72}) /g,
    '$1\n',
  );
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

export function levelIn(trailers: string[]): EvidenceLevel {
  const level = trailers.find((line) => line.startsWith('Iterate-Evidence: '))?.split(' ')[1];
  return levelSchema.safeParse(level).data ?? 'none';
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

/** Whether these trailers belong to a merge, or to a step that a run added to its plan. */
export function isFollowUp(trailers: string[]): boolean {
  return trailers.some((line) => /^Iterate-(Merge: |Step: (feedback|catch-up)-\d+$)/.test(line));
}

export function mergeMessageOf(name: string): string {
  return `Merge ${name}\n\nIterate-Merge: ${name}\n`;
}
