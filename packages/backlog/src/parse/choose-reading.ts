import { oneLine } from '@ci/files';
import { clip, IterateError, plural } from '@ci/schema';
import { type Identity, matchPhases } from '../match-phases.js';
import { isFirst, isUsualWord } from './choose-phases.js';
import { idKey, titleKey } from './ids.js';
import { containsLine, countLines, within } from './plan-text.js';
import { offerDraft } from './problems.js';
import type { Reading, Section } from './sections.js';

/** A reading's number in the list that a refusal gives, or the phases that the file was read as before. */
export type ReadingChoice = number | Identity[];

/**
 * `all` has the likeliest reading first.
 * @throws IterateError if another is plausible too, and none was chosen.
 */
export function chooseReading(
  all: Reading[],
  file: string,
  choice?: ReadingChoice,
): Reading | undefined {
  const kept = Array.isArray(choice) && findClosest(all, choice);
  const plausible = kept ? [] : listPlausible(all);
  if (plausible.length === 0) return kept || undefined;
  const isNumber = typeof choice === 'number';
  const chosen = isNumber ? plausible[choice - 1] : plausible.length === 1 && plausible[0];
  if (chosen) return chosen;
  const lines = plausible.map(({ steps }, at) => {
    const titles = steps.slice(0, 3).map((it) => clip(oneLine(`${it.label}: ${it.title}`), 50));
    return `${at + 1}. ${plural(steps.length, 'step')} from line ${(steps[0]?.line ?? 0) + 1}: ${titles.join('; ')}`;
  });
  const problem = isNumber ? `has no reading ${choice}` : `has ${lines.length} readings`;
  throw new IterateError('AMBIGUOUS_PLAN', [`${file} ${problem}:`, ...lines].join('\n  '), {
    hint: `Choose one with --reading N. ${offerDraft(file)}`,
  });
}

function findClosest(all: Reading[], earlier: Identity[]): Reading | undefined {
  const scores = all.map(({ steps }) => {
    const phases = steps.map((it) => ({ ...it, title: it.title || it.label, digest: '' }));
    const pairs = [...matchPhases(phases, earlier)];
    const labelled = pairs.filter(([now, then]) => now.label === then.label);
    return (pairs.length + labelled.length / 2) / Math.max(steps.length, earlier.length);
  });
  return all[scores.indexOf(Math.max(Number.MIN_VALUE, ...scores))];
}

function listPlausible(all: Reading[]): Reading[] {
  // What the file calls its steps goes before a guess, unless it is a part of that guess.
  const { line = -1 } = all.find(({ kind }) => kind === 'list')?.steps[0] ?? {};
  const stands = (it: Reading): boolean =>
    !it.isGuess || line < 0 || it.steps.some(containsLine(line));
  const first = all.find((it) => it.kind !== 'aside' && stands(it));
  const found = first ? [first, ...all.filter((it) => it !== first && isRival(it, first))] : [];
  const keys = found.map(({ steps }) => steps.map((it) => it.label + it.line).join());
  return found.filter((_, at) => keys.indexOf(keys[at] ?? '') === at);
}

/** Whether `other` has work that `first` would leave undone, and may be what the author means. */
function isRival(other: Reading, first: Reading): boolean {
  const [ours, theirs, isSeries] = [first.steps, other.steps, first.kind === 'series'];
  if (other.kind === 'whole') return first.mayBeOneStep === true;
  if (first.isGuess && other.kind === 'list' && theirs.length > ours.length) return true;
  const [word, otherWord = ''] = [ours, theirs].map((it) => it[0]?.keyword.toLowerCase());
  // The same series, with a gap filled.
  const isSame = other.kind === 'series' && theirs.at(-1)?.line === ours.at(-1)?.line;
  if (isSame && theirs.length > ours.length) return true;
  // A table that uses the headings' word is their index, however it words their titles.
  const isIndex = isSeries && other.kind === 'list' && word === otherWord && word !== 'task';
  const missed = countMissed(theirs, ours, isIndex);
  if (missed === 0 || theirs.length < 2) return false;
  if (other.kind === 'mixed' && first.format === 'checklist') return true;
  // A run that would end with nothing done must not pass over open work.
  if (isIndex || ours.every(({ mark }) => mark)) return true;
  if (['aside', 'plain', 'mixed'].includes(other.kind)) return false;
  // A list's items are all tasks, and a table of versions is a history.
  const isPhaseTable = other.kind === 'list' && otherWord !== 'task' && otherWord !== 'v';
  if (isPhaseTable && missed > 2) return true;
  if (first.isGuess || first.kind === 'list')
    return missed > 1 && (other.kind === 'list' || theirs.length > ours.length);
  // Boxes beside a plain series of phases are criteria. Beside any other series, they may be work.
  const isPlain = isUsualWord(word ?? '') && isFirst(ours[0]);
  const isLarge = missed > theirs.length / 2 && countLines(theirs) >= countLines(ours) / 2;
  const mayBeWork = !isPlain || (isLarge && other.format === 'numbered sections');
  if (isSeries && other.kind === 'tasks') return mayBeWork && !other.isGuess && missed > 1;
  if (!isSeries || other.kind !== 'series') return false;
  // A series that holds `Phase` headings is the document's chapters.
  if (theirs.some((it) => within(ours, it).length > 0)) return word !== 'phase';
  return isLarge && isUsualWord(otherWord);
}

/** Counts the open steps that neither overlap one of `ours` nor repeat its title or its id. */
function countMissed(theirs: Section[], ours: Section[], isById: boolean): number {
  const keyOf = ({ id, title = '' }: { id: string; title?: string }): string =>
    isById ? idKey(id) : titleKey(title).slice(0, 12);
  const known = new Set(ours.flatMap((it) => [it, ...it.subPhases]).map(keyOf));
  const parts = ours.flatMap((it) => [it, ...(it.repeats ?? [])]);
  const covered = new Set(parts.flatMap((it) => within(theirs, it)));
  const apart = theirs.filter((it) => !covered.has(it) && within(ours, it).length === 0);
  return apart.filter((it) => !it.mark && !(keyOf(it) && known.has(keyOf(it)))).length;
}
