import type { StepOutline } from '@ci/schema';
import { addTo } from './add-to.js';
import { idKey, titleKey } from './parse/ids.js';

export type Identity = Pick<StepOutline, 'id' | 'label' | 'title' | 'digest' | 'isMarkedDone'> & {
  mark?: object;
};

/**
 * A phase's title as a key. A phase with no title has its label there, which is ignored because
 * renumbering changes it.
 */
const titleOf = ({ label, title }: Identity): string => (title === label ? '' : titleKey(title));

/** The keys that match a phase to an earlier one, surest first. An empty key matches nothing. */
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
    for (const it of free) addTo(alike, matchKeyOf(it), it);
    alike.delete('');
    for (const phase of phases.filter((it) => !matches.has(it))) {
      const match = alike.get(matchKeyOf(phase))?.shift();
      if (!match) continue;
      matches.set(phase, match);
      free.delete(match);
    }
  }
  return matches;
}
