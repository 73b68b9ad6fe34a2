import { join } from 'node:path';
import type { AgentResult } from '@ci/agent';
import { listSome, type Review } from '@ci/schema';
import type { AgentRef } from '@ci/schema/internal';
import type { Candidate } from '../model/attempt.js';
import { type Attempt, callAgent, callerOf } from './attempt.js';
import { readGuides } from './project-guides.js';
import { savePatch } from './review-patch.js';
import { reviewPrompt } from './review-prompt.js';
import { VERDICT_JSON_SCHEMA, verdictOf } from './verdict.js';

type Ask = (attempt: Attempt) => Promise<AgentResult>;

/** Has a second, read-only agent judge a candidate. */
export async function review(
  attempt: Attempt,
  candidate: Candidate,
  reviewer: AgentRef,
): Promise<Review> {
  const { spec, io, place, tools } = attempt;
  const changes = await place.readChanges(spec, candidate.work);
  const patch = await savePatch(changes, tools.clean);
  const guides = (await readGuides(await place.readVersions(spec, candidate.work))).map((it) => ({
    ...it,
    text: tools.clean(it.text),
  }));
  const notes = io.readNotes('reviewer');
  const where = { step: spec.step.id, attempt: spec.attempt };
  io.emit({ type: 'review.started', ...where, ...callerOf(reviewer) });

  const { folders, files } = place.accessFor([]);
  const ask: Ask = (it) =>
    callAgent(it, reviewer, {
      prompt: reviewPrompt(spec, candidate, { root: it.place.root, notes, changes, patch, guides }),
      access: { kind: 'read', folders, files, distrustsProject: true },
      answerSchema: VERDICT_JSON_SCHEMA,
    });
  const { isReviewReadOnly } = tools.agentOf(reviewer).abilities;
  const result = await (isReviewReadOnly ? ask(attempt) : askInCopy(attempt, ask));
  const { ending, costUsd, isLowerBound, usage } = result;
  const given = {
    ending,
    ...callerOf(reviewer, result),
    costUsd,
    isLowerBound,
    usage,
    answer: verdictOf(result),
    tree: candidate.tree,
  };
  io.emit({ type: 'review.finished', ...where, ...given });
  return given;
}

/**
 * Gives a reviewer that might write a copy to work in, if the place has one. The place itself is
 * watched too, because the reviewer can reach it by an absolute path.
 */
function askInCopy(attempt: Attempt, ask: Ask): Promise<AgentResult> {
  return withoutChanges(
    attempt,
    () =>
      attempt.place.inCopy?.((place) => withoutChanges({ ...attempt, place }, ask)) ?? ask(attempt),
  );
}

/**
 * Reverts the files that changed during a review, and drops the verdict, which may be about the
 * reviewer's own changes. The changes are saved as a patch, because in a run in place the user may
 * have made them.
 */
async function withoutChanges(attempt: Attempt, ask: Ask): Promise<AgentResult> {
  const { spec, io, place, tools } = attempt;
  await place.snapshot(`Before the review of ${spec.step.id}`);
  const { checkpoint = '' } = place;
  const result = await ask(attempt);
  const patch = await place.revertTo?.(checkpoint);
  if (!patch?.files.length) return result;
  const patchFile = join(spec.step.folder, `taken-back-${Date.now()}.diff`);
  await savePatch({ ...patch, patchFile }, tools.clean);
  const files = listSome(patch.files, 5);
  const message = `${files} changed during the review, and was put back. The change is in ${patchFile}`;
  io.emit({ type: 'warning', step: spec.step.id, message });
  if (result.ending.kind !== 'finished') return result;
  return {
    ...result,
    answer: undefined,
    ending: { kind: 'crash', message: `it changed ${files}` },
  };
}
