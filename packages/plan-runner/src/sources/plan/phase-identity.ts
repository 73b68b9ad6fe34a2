import type { Phase } from '@ci/backlog';
import { digestText } from '@ci/files';
import type { StepState } from '@ci/status/internal';

/**
 * Whether too little is left of the earlier plan for this to be an edit of it. An edit keeps most of
 * the titles, is mostly made of untouched phases, or leaves every finished phase untouched.
 */
export function isDifferentPlan(
  phases: Phase[],
  earlier: StepState[],
  matches: Map<Phase, StepState>,
): boolean {
  const pairs = [...matches];
  const titled = pairs.filter(([now]) => now.title !== now.label || earlier.length === 1);
  const untouched = new Set(
    pairs.flatMap(([now, then]) => (now.digest === then.digest ? then : [])),
  );
  const isWorkKept = earlier.every((it) => it.status !== 'completed' || untouched.has(it));
  const isEdit =
    titled.length > earlier.length / 2 ||
    untouched.size > phases.length / 2 ||
    (untouched.size > 0 && isWorkKept);
  return !isEdit;
}

/** A key for a new phase, which is added to `taken`. It names the phase's folder and its worktree. */
export function newKey({ title }: Phase, taken: Set<string>): string {
  const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? ['phase'];
  const stem = `${words.join('-').slice(0, 30).replace(/-$/, '')}-${digestText(title).slice(0, 4)}`;
  let key = stem;
  for (let count = 2; taken.has(key); count++) key = `${stem}-${count}`;
  taken.add(key);
  return key;
}
