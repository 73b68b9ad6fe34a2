import type { AgentResult } from '@ci/agent';
import { oneLine } from '@ci/files';
import { type Claim, clip, type Work } from '@ci/schema';
import { type StatusReading } from '@ci/status';
import { sampleDenials } from '@ci/status/internal';
import type { Findings } from '../model/place.js';

const MAX_FILES = 200;
const MAX_OBSTACLES = 10;
const MAX_SUBJECT_LENGTH = 100;
const MAX_SUMMARY_LENGTH = 500;

/** Builds the journal's record of an agent's work, from its result and from what the runner observed. Pure. */
export function describeWork(
  {
    ending,
    agent,
    model,
    costUsd,
    isLowerBound,
    usage,
    text,
    denials,
    output,
  }: AgentResult & Pick<Work, 'output' | 'agent' | 'model'>,
  seen: Omit<Findings, 'findHiddenWork'> & StatusReading & Pick<Work, 'worked' | 'lacks'>,
  clean: (text: string) => string,
): Work {
  const { claim, worked, checkpoint, problems } = seen;
  const brief = (words: string): string => clip(oneLine(clean(words)), MAX_SUMMARY_LENGTH);
  const files = seen.files.slice(0, MAX_FILES);
  return {
    ending,
    agent,
    model,
    costUsd,
    isLowerBound,
    usage,
    claim: claim && trimClaim(claim, brief, clean),
    claimProblem: seen.problem,
    summary: brief(claim?.summary ?? (ending.kind === 'finished' ? text : '')),
    denials: sampleDenials(denials, MAX_OBSTACLES).map((it) => ({ ...it, call: brief(it.call) })),
    denialCount: denials.length > MAX_OBSTACLES ? denials.length : undefined,
    files,
    fileCount: seen.files.length,
    hasMaskedNames: files.some((path) => clean(path) !== path) || undefined,
    lacks: seen.lacks,
    strandedFiles: seen.strandedFiles?.slice(0, MAX_FILES),
    conflicts: seen.conflicts,
    output,
    worked,
    problems,
    checkpoint,
  };
}

function trimClaim(
  { complete, progress, worked, blockers, subject }: Claim,
  brief: (text: string) => string,
  clean: (text: string) => string,
): Claim {
  return {
    complete,
    worked,
    subject: subject && clip(brief(subject), MAX_SUBJECT_LENGTH),
    progress: progress && { completed: progress.completed, total: progress.total },
    // A blocker is a question for the user, who needs all of it.
    blockers: blockers
      ?.slice(0, MAX_OBSTACLES)
      .map((it) => oneLine(clean(it)))
      .filter(Boolean),
  };
}
