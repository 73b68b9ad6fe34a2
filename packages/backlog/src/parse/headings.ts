import leven from 'leven';
import { idKey, titleKey } from './ids.js';
import type { Heading } from './markdown.js';
import type { Lines, PlanText } from './plan-text.js';
import { type HeadingWords, readHeading } from './read-heading.js';

/** A heading that looks like the start of a phase, and the lines under it. */
export interface PhaseHeading extends HeadingWords, Lines {
  heading: Heading;
  subPhases: PhaseHeading[];
  /** Where the file lists the same phase again, as in a record of progress. */
  repeats: PhaseHeading[];
}

/** The level of a line that only looks like a heading. */
export const LINE_LEVEL = 7;
/** A line that opens in bold, or a short one that is no sentence. */
const STANDS_OUT = /^\P{L}*\*\*[^*]+\*\*(?:$|:| [\p{Lu}(–—✅-])|^\p{L}[^*|]{0,80}(?<![.。,])$/u;

/** Every heading that is made of a word and a number. */
export function findCandidates(headings: Heading[]): PhaseHeading[] {
  return headings.flatMap((heading) => {
    const words = readHeading(heading.source);
    return words ? toPhaseHeading(heading, words) : [];
  });
}

export function toPhaseHeading(heading: Heading, words: HeadingWords): PhaseHeading {
  const { line, endLine } = heading;
  return { ...words, line, endLine, heading, subPhases: [], repeats: [] };
}

/** Lines in bold or plain text, such as `Phase 2: Cart`, as the headings that their authors meant. */
export function findLineHeadings({ blocks, lines }: PlanText): Heading[] {
  const found: Heading[] = [];
  const level = LINE_LEVEL;
  let parent: Heading | undefined;
  for (const block of blocks) {
    const { kind, line, source } = block;
    const standsOut = kind === 'text' && block.depth === 0 && STANDS_OUT.test(source);
    if (kind !== 'heading' && !(standsOut && readHeading(source)?.isLoose === false)) continue;
    const last = found.at(-1);
    if (last) last.endLine = Math.min(last.endLine, line);
    if (kind === 'heading') parent = block;
    else found.push({ kind: 'heading', line, endLine: lines.length, level, source, parent });
  }
  return found;
}

/** The outermost candidates, with the rest nested as their sub-phases. The input is not changed. */
export function nestCandidates(candidates: PhaseHeading[], headings: Heading[]): PhaseHeading[] {
  const copies = candidates.map((it) => ({ ...it, subPhases: [], repeats: [] }));
  return nest(withoutTitle(copies, headings));
}

/**
 * Keeps one heading for each phase. Two unlike headings with the same id both stay, and cause an
 * error later.
 */
export function withoutRepeats(candidates: PhaseHeading[]): PhaseHeading[] {
  // A section on risks or dates may name the phases again, deeper down or without their titles.
  const rankOf = (it: PhaseHeading): number => it.heading.level + (it.title === '' ? 0.5 : 0);
  const best = new Map<string, number>();
  for (const it of candidates)
    best.set(idKey(it.id), Math.min(rankOf(it), best.get(idKey(it.id)) ?? rankOf(it)));

  const firsts = new Map<string, PhaseHeading>();
  const again = new Map<PhaseHeading, PhaseHeading>();
  const ranked = candidates.filter((it) => rankOf(it) === best.get(idKey(it.id)));
  for (const it of ranked) {
    const first = firsts.get(idKey(it.id));
    if (first) again.set(it, first);
    else firsts.set(idKey(it.id), it);
  }
  // A section that lists the phases again may reword some of their titles, but not most.
  const votes = new Map<Heading | undefined, number>();
  for (const [it, first] of again) {
    const { parent } = it.heading;
    votes.set(parent, (votes.get(parent) ?? 0) + (isAlike(it, first) ? 1 : -1));
  }
  for (const [it, first] of again) {
    const isRepeat =
      it.heading.parent === first.heading.parent
        ? it.title !== '' && titleKey(it.title) === titleKey(first.title)
        : (votes.get(it.heading.parent) ?? 0) > 0;
    if (isRepeat) first.repeats.push(it);
  }
  const repeats = new Set([...firsts.values()].flatMap((it) => it.repeats));
  return ranked.filter((it) => !repeats.has(it));
}

function isAlike(...pair: PhaseHeading[]): boolean {
  const [a = '', b = ''] = pair.map(({ title }) => titleKey(title.replace(/[(（].*/, '')));
  return a.includes(b) || b.includes(a) || leven(a, b) <= Math.min(a.length, b.length) / 3;
}

/** In a file headed `# Phase 3: Auth`, the phases are the tasks within. */
function withoutTitle(candidates: PhaseHeading[], headings: Heading[]): PhaseHeading[] {
  const titles = headings.filter(({ level }) => level === 1);
  const isTitle = titles.length === 1 && titles[0]?.line === candidates[0]?.line;
  const [first, second] = candidates;
  return isTitle && candidates.length > 2 && !(first && second && isNextOf(second, first))
    ? candidates.slice(1)
    : candidates;
}

function nest(candidates: PhaseHeading[]): PhaseHeading[] {
  const outermost: PhaseHeading[] = [];
  const isRepeated = (heading: PhaseHeading): boolean =>
    candidates.some(
      (it) => it !== heading && it.id === heading.id && it.keyword === heading.keyword,
    );
  for (const candidate of candidates) {
    const last = outermost.at(-1);
    const isWithin = last && candidate.line < last.endLine;
    // The next phase in sequence is still a phase, even if its heading is one level too deep.
    const hasSlipped =
      isWithin &&
      last.subPhases.length === 0 &&
      isNextOf(candidate, last) &&
      !isRepeated(candidate);
    if (hasSlipped) last.endLine = candidate.line;
    (isWithin && !hasSlipped ? last.subPhases : outermost).push(candidate);
  }
  return outermost;
}

function isNextOf(heading: PhaseHeading, earlier: PhaseHeading): boolean {
  return heading.keyword === earlier.keyword && Number(heading.id) === Number(earlier.id) + 1;
}
