import { listSome } from '@ci/schema';
import type { AttemptSpec, Candidate } from '../model/attempt.js';
import { visibleCommands } from '../model/check.js';
import type { StepChanges } from '../model/place.js';
import { fenced, render } from '../prompts/render.js';
import template from '../prompts/review.md';
import type { PatchExcerpt } from './review-patch.js';

const MAX_FILES = 200;

interface ReviewInput {
  root: string;
  notes: string[];
  changes: StepChanges;
  patch: PatchExcerpt;
}

/** Builds the reviewer's prompt from the template `review.md`. */
export function reviewPrompt(
  { step, past, settings, checks, denials }: AttemptSpec,
  { work, concerns }: Candidate,
  { root, notes, changes, patch }: ReviewInput,
): string {
  return render(template, {
    ...step.briefing.view,
    root,
    task: step.task,
    notes,
    summary: work.summary || 'It gave no summary.',
    todoFile: !step.policy.startsClean && step.todoFile,
    checks: visibleCommands(checks),
    concerns,
    denied: [...new Set([...denials, ...work.denials].map(({ call }) => call))],
    earlier: past.verdict?.verdict === 'fail' && past.verdict,
    hasBaseline: changes.hasBaseline,
    files: listSome(changes.files, MAX_FILES),
    patch: fenced(patch.text, 'diff'),
    patchFile: patch.isPartial && changes.patchFile,
    [settings.verification.depth]: true,
  });
}
