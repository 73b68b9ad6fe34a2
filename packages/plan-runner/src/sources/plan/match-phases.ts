import { digestText } from '@ci/files';
import type { StepOutline } from '@ci/schema';
import type { StepState } from '@ci/status/internal';
import { idKey, titleKey } from './parse/ids.js';

type Identity = Pick<StepOutline, 'id' | 'label' | 'title' | 'digest' | 'isMarkedDone'> & {
  mark?: object;
};

/**
 * A phase's title as a key. A phase with no title has its label there, which is ignored because
 * renumbering changes it.
 */
const titleOf = ({ label, title }: Identity): string => (title === label ? '' : titleKey(title));

/**
 * The keys by which a phase is matched to an earlier one, surest first. An empty key matches
 * nothing.
 */
const MATCH_KEYS: ((phase: Identity) => string)[] = [
  // A backlog may hold one task twice: once done, and once to do again.
  (it) => ((it.mark ?? it.isMarkedDone) && titleOf(it) ? `${titleOf(it)}\n${it.digest}` : ''),
  (it) => it.digest && titleOf(it) && `${titleOf(it)}\n${it.digest}\n${idKey(it.id)}`,
  (it) => it.digest && `${titleOf(it)}\n${it.digest}`,
  (it) => `${titleOf(it)}\n${idKey(it.id)}`,
  titleOf,
  (it) => it.digest && `${idKey(it.id)}\n${it.digest}`,
];

/** Matches each phase of an edited plan to its earlier version, if it has one. Pure. */
export function matchPhases<Phase extends Identity, Earlier extends Identity>(
  phases: Phase[],
  earlier: Earlier[],
): Map<Phase, Earlier> {
  const matches = new Map<Phase, Earlier>();
  const free = new Set(earlier);
  for (const matchKeyOf of MATCH_KEYS) {
    const alike = new Map<string, Earlier[]>();
    for (const it of free) {
      const matchKey = matchKeyOf(it);
      if (matchKey && !alike.get(matchKey)?.push(it)) alike.set(matchKey, [it]);
    }
    for (const phase of phases.filter((it) => !matches.has(it))) {
      const match = alike.get(matchKeyOf(phase))?.shift();
      if (!match) continue;
      matches.set(phase, match);
      free.delete(match);
    }
  }
  return matches;
}

/**
 * Whether too little is left of the earlier plan for this to be an edit of it. An edit keeps most of
 * the titles, is mostly made of untouched phases, or leaves every finished phase untouched.
 */
export function isDifferentPlan<Phase extends Identity>(
  phases: Phase[],
  earlier: StepState[],
  matches: Map<Phase, StepState>,
): boolean {
  const pairs = [...matches];
  const titled = pairs.filter(([now]) => titleOf(now) !== '' || earlier.length === 1);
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
export function newKey({ title }: Identity, taken: Set<string>): string {
  const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? ['phase'];
  const stem = `${words.join('-').slice(0, 30).replace(/-$/, '')}-${digestText(title).slice(0, 4)}`;
  let key = stem;
  for (let count = 2; taken.has(key); count++) key = `${stem}-${count}`;
  taken.add(key);
  return key;
}
