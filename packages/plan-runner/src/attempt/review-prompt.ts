import { listSome } from '@ci/schema';
import { describeComparison, describeEvidence } from '@ci/status/internal';
import type { AttemptSpec, Candidate } from '../model/attempt.js';
import { visibleCommands } from '../model/check.js';
import type { StepChanges } from '../model/place.js';
import { fenced, render } from '../prompts/render.js';
import template from '../prompts/review.md';
import type { Guide } from './project-guides.js';
import type { PatchExcerpt } from './review-patch.js';

const MAX_FILES = 200;

interface ReviewInput {
  root: string;
  notes: string[];
  changes: StepChanges;
  patch: PatchExcerpt;
  guides: Guide[];
}

/** Builds the reviewer's prompt from the template `review.md`. */
export function reviewPrompt(
  { step, past, settings, checks, denials }: AttemptSpec,
  { work, concerns = [], evidence, measurement, changedTests = [] }: Candidate,
  { root, notes, changes, patch, guides }: ReviewInput,
): string {
  return render(template, {
    ...step.briefing.view,
    root,
    task: step.task,
    notes,
    summary: work.summary || 'It gave no summary.',
    todoFile: !step.policy.startsClean && step.todoFile,
    checks: visibleCommands(checks),
    gain: measurement?.comparison && describeComparison(measurement.comparison),
    changedTests: listSome(changedTests, MAX_FILES),
    evidence: evidence &&
      !evidence.isMeasured && { text: describeEvidence(evidence), doubt: evidence.doubt ?? false },
    survivors: evidence?.mutants.filter(({ killed }) => !killed) ?? [],
    concerns: concerns.filter(({ kind }) => kind !== 'mutant-survived'),
    guides: guides.map(({ path, text }) => ({ path, text: fenced(text, 'markdown') })),
    denied: [...new Set([...denials, ...work.denials].map(({ call }) => call))],
    earlier: past.verdict?.verdict === 'fail' && past.verdict,
    hasBaseline: changes.hasBaseline,
    files: listSome(changes.files, MAX_FILES),
    patch: fenced(patch.text, 'diff'),
    patchFile: patch.isPartial && changes.patchFile,
    [settings.verification.depth]: true,
  });
}
