import { addTo } from '../add-to.js';
import {
  findCandidates,
  findLineHeadings,
  nestCandidates,
  type PhaseHeading,
  toPhaseHeading,
  withoutRepeats,
} from './headings.js';
import { idKey } from './ids.js';
import { plainText } from './markdown.js';
import { containsLine, countLines, type PlanText, within } from './plan-text.js';
import { KEYWORDS, wordsFor } from './read-heading.js';
import { namesSteps } from './steps-heading.js';

/** A series of headings that share a word, and whose numbers count up. */
interface Series {
  phases: PhaseHeading[];
  /** Whether the word is one that plans commonly use for their phases. */
  hasUsualWord: boolean;
  boxes: number;
  lines: number;
}

// Any word can make a series. These lists only decide the cases that its structure leaves open.
const USUAL_WORD =
  /^(?:phase|task|step|stage|milestone|sprint|epic|part[ei]?|wave|iteration|week|day|semaine|semana|woche|неделя|周|週|f[aá][sz][ea]?|[eé]tap[ae]?|paso|passo|tarea|tarefa|tâche|schritt|stap|steg|krok|aşama|adım|langkah|bước|المرحلة|tahap|giai đoạn|фаза|этап|етап|шаг|спринт|阶段|階段|步骤|步|任务|フェーズ|ステップ|段階|단계)$/iu;
const NAMED_WORD = new RegExp(`^(?:sub-?)?(?:${KEYWORDS.join('|')})$`, 'i');
/** Captures a heading's marks, the start of its word, and its number. */
const OPENING = /^(#+)(?!#)\P{L}*(\p{L}{1,3})\p{L}* (\d+)\b/u;
const NON_PHASE_WORD =
  /(?:^| )(?:risk|riesgo|risco|risque|risiko|риск|风险|alternativ[ae]|op[tc]i[oó]n|opção|вариант|方案|approach|appendix|example|ejemplo|exemplo|figure|table|question|q|decision|adr|assumption|challenge|pitfall|scenario|case|requirement|req|n?fr|property|principle|rule|version|v|note)$/iu;

/** The series of headings that could be the file's phases, the likeliest first. */
export function findPhaseSeries(text: PlanText): PhaseHeading[][] {
  const candidates = findCandidates(text.headings);
  const [named = [], ...others] = findNamedPhases(candidates, text);
  const allSeries = findSeries(candidates, text);
  const found = allSeries.map(({ phases }) => phases);
  found.splice(allSeries[0] && containsNamedPhases(allSeries[0], named) ? 1 : 0, 0, named);
  const [first = [], ...rest] = [...found, ...others, findLinePhases(text)].filter(
    (it) => it.length > 0,
  );
  return [first, fillGaps(first, text), ...rest].filter((it) => it.length > 0);
}

/** The phases, and any heading with a number that they skip: `Phases 2–3`, or one that a fence hides. Empty if there is none. */
function fillGaps(phases: PhaseHeading[], { lines }: PlanText): PhaseHeading[] {
  const filled: PhaseHeading[] = [];
  for (const phase of phases) {
    const [{ keyword, heading, line: endLine }, last] = [phase, filled.at(-1)];
    const [id, from] = [Number.parseInt(last?.id ?? '0', 10) + 1, last?.line ?? 0];
    const gap = Number.parseInt(phase.id, 10) > id ? lines.slice(from, endLine) : [];
    const wanted = `${'#'.repeat(heading.level)},${keyword.slice(0, 3).toLowerCase()},${id}`;
    const at = gap.findIndex((it) => OPENING.exec(it.toLowerCase())?.slice(1).join() === wanted);
    if (at >= 0) {
      const [line, title] = [from + at, plainText(gap[at] ?? '').replace(/^#+ */, '')];
      const found = { ...heading, line, endLine, source: title };
      if (last) last.endLine = Math.min(last.endLine, line);
      filled.push(toPhaseHeading(found, wordsFor(String(id), title, keyword)));
    }
    filled.push({ ...phase });
  }
  return filled.length > phases.length ? filled : [];
}

/** Whether plans commonly call their phases by that word. */
export function isUsualWord(word: string): boolean {
  return USUAL_WORD.test(word);
}

/** Headings such as `Phase 2: Title` are phases even if there is only one. A `Step 1` elsewhere is another series. */
function findNamedPhases(candidates: PhaseHeading[], { headings }: PlanText): PhaseHeading[][] {
  const named = candidates.filter((it) => NAMED_WORD.test(it.keyword) && !it.isLoose);
  const outermost = nestCandidates(named, headings).filter((it) => KEYWORDS.includes(it.keyword));
  const rowOf = ({ heading }: PhaseHeading): string => `${heading.level} ${heading.parent?.line}`;
  return KEYWORDS.flatMap((word) => {
    const rows = new Set(outermost.filter((it) => it.keyword === word).map(rowOf));
    return rows.size > 0 ? [withoutRepeats(outermost.filter((it) => rows.has(rowOf(it))))] : [];
  });
}

/** Other lines are weaker evidence than headings, so they need a usual word or an id such as `M1`. */
function findLinePhases(text: PlanText): PhaseHeading[] {
  const all = findCandidates(findLineHeadings(text));
  const usual = all.filter(({ keyword }) => isUsualWord(keyword) || keyword === 'M');
  const phases = usual.filter(({ keyword }) => keyword === usual[0]?.keyword);
  return countsUp(phases) ? phases : [];
}

/**
 * Whether the named phases are only details within a series: their numbers restart in each of its
 * phases, or they are the steps of a single one.
 */
function containsNamedPhases({ phases, hasUsualWord }: Series, named: PhaseHeading[]): boolean {
  if (!hasUsualWord && !hasDuplicates(named)) return false;
  const holders = phases.filter((phase) => within(named, phase).length > 0);
  if (hasDuplicates(named)) return holders.length > 1;
  const isOfOne = named.every(
    ({ keyword, line }) => keyword === 'Step' && holders[0] && containsLine(line)(holders[0]),
  );
  return isOfOne && phases.length > 1 && !/^part/i.test(phases[0]?.keyword ?? '');
}

/** The series of headings that could be the phases, the likeliest first. */
function findSeries(candidates: PhaseHeading[], text: PlanText): Series[] {
  const byWord = new Map<string, PhaseHeading[]>();
  for (const it of candidates.filter(({ keyword }) => !NON_PHASE_WORD.test(keyword)))
    addTo(byWord, it.keyword.toLowerCase(), it);
  const groups = [...byWord].flatMap(([word, all]) => {
    const strict = all.filter(({ isLoose }) => !isLoose);
    // Such headings are read as named phases.
    if (strict.length > 0 && KEYWORDS.includes(all[0]?.keyword ?? '')) return [];
    const outermost = nestCandidates(strict.length > 0 ? strict : all, text.headings);
    return splitAtRestarts(withoutRepeats(outermost)).map((phases) => ({ word, strict, phases }));
  });
  const allSeries = groups.flatMap(({ word, strict, phases }): Series[] => {
    const hasUsualWord = isUsualWord(word);
    const parts = phases.flatMap((it) => [it, ...it.repeats]);
    const boxes = parts.reduce((sum, it) => sum + within(text.boxes, it).length, 0);
    const lines = countLines(parts);
    // An unusual word must hold most of the boxes or, if there are none, a third of the file.
    const holdsMostWork =
      text.boxes.length > 0 ? boxes >= text.boxes.length / 2 : lines >= text.lines.length / 3;
    const isSeries = hasUsualWord
      ? (strict.length > 0 && phases[0]?.heading.level !== 1) || phases.length > 1
      : countsUp(phases) && (holdsMostWork || namesSteps(phases[0]?.heading.parent));
    return isSeries ? [{ phases, hasUsualWord, boxes, lines }] : [];
  });
  return allSeries.sort(
    (a, b) =>
      Number(b.hasUsualWord && isFirst(b.phases[0])) -
        Number(a.hasUsualWord && isFirst(a.phases[0])) ||
      Number(hasDuplicates(a.phases)) - Number(hasDuplicates(b.phases)) ||
      b.boxes - a.boxes ||
      b.lines - a.lines,
  );
}

/** Splits a series where its numbers restart under another heading, as those of a how-to do. */
function splitAtRestarts(phases: PhaseHeading[]): PhaseHeading[][] {
  const allSeries: PhaseHeading[][] = [];
  for (const [at, phase] of phases.entries()) {
    const hasMoved = phase.heading.parent !== phases[at - 1]?.heading.parent;
    if (at === 0 || (hasMoved && phase.id === phases[0]?.id)) allSeries.push([]);
    allSeries.at(-1)?.push(phase);
  }
  return allSeries;
}

/** Whether the ids count up from the start, in ones or in tens. `Error 404`, `Error 500` do not. */
function countsUp(phases: PhaseHeading[]): boolean {
  const numbers = phases.map(({ id }) =>
    /\d/.test(id) ? Number(/\d+/.exec(id)?.[0]) : Number.parseInt(id, 36) - 9,
  );
  const stride = numbers.every((number) => number % 10 === 0) ? 10 : 1;
  const isSteady = numbers.every((number, at) => {
    const rise = (number - (numbers[at - 1] ?? 0)) / stride;
    return rise >= 0 && rise <= (at === 0 ? 1 : 2);
  });
  return phases.length > 1 && isSteady && !hasDuplicates(phases);
}

/** Whether a phase can be a plan's first. A series that begins at `Fase 2` is often future work. */
export function isFirst(phase: { id: string } | undefined): boolean {
  return !(Number.parseInt(phase?.id ?? '', 10) > 1);
}

function hasDuplicates(phases: PhaseHeading[]): boolean {
  return new Set(phases.map(({ id }) => idKey(id))).size < phases.length;
}
