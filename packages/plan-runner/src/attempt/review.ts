import type { Review } from '@ci/schema/internal';
import type { Candidate } from '../model/attempt.js';
import { type Attempt, callAgent } from './attempt.js';
import { savePatch } from './review-patch.js';
import { reviewPrompt } from './review-prompt.js';
import { VERDICT_JSON_SCHEMA, verdictOf } from './verdict.js';

/** Has a second, read-only agent judge a candidate. */
export async function review(attempt: Attempt, candidate: Candidate): Promise<Review> {
  const { spec, io, place, tools } = attempt;
  const changes = await place.readChanges(spec, candidate.work);
  const patch = await savePatch(changes, tools.clean);
  const notes = io.readNotes();
  const prompt = reviewPrompt(spec, candidate, { root: place.root, notes, changes, patch });
  const where = { step: spec.step.id, attempt: spec.attempt };
  io.emit({ type: 'review.started', ...where });

  const { folders, files } = place.accessFor([]);
  const result = await callAgent(attempt, {
    prompt,
    access: { kind: 'read', folders, files, distrustsProject: true },
    answerSchema: VERDICT_JSON_SCHEMA,
  });
  const { ending, costUsd, isLowerBound, usage } = result;
  const given = {
    ending,
    costUsd,
    isLowerBound,
    usage,
    answer: verdictOf(result),
    tree: candidate.tree,
  };
  io.emit({ type: 'review.finished', ...where, ...given });
  return given;
}
