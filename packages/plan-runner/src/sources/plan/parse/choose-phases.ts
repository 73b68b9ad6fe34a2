import {
  arrange,
  findBoldHeadings,
  findCandidates,
  type PhaseHeading,
  withoutEchoes,
} from './headings.js';
import { idKey } from './ids.js';
import { holds, type PlanText, within } from './plan-text.js';
import { MOST_PHASES, type Problems } from './problems.js';
import { KEYWORDS } from './read-heading.js';

/** Headings that share a word, and whose numbers count up. */
interface Run {
  phases: PhaseHeading[];
  /** What the word suggests: that they are phases, or nothing. */
  hasUsualWord: boolean;
  boxes: number;
  lines: number;
}

// Any word can make a run. These two lists only settle what its shape leaves open.
const USUAL_WORD =
  /^(?:phase|task|step|stage|milestone|sprint|part[ei]?|wave|iteration|week|day|f[aá][sz][ea]?|[eé]tap[ae]?|paso|passo|tarea|tarefa|tâche|schritt|stap|steg|krok|aşama|adım|langkah|bước|المرحلة|tahap|giai đoạn|фаза|этап|етап|шаг|阶段|階段|步骤|步|任务|フェーズ|ステップ|段階|단계)$/iu;
const ASIDE_WORD =
  /(?:^| )(?:risk|riesgo|risco|risque|risiko|риск|风险|alternativ[ae]|op[tc]i[oó]n|opção|вариант|方案|approach|appendix|example|ejemplo|exemplo|figure|table|question|q|decision|adr|assumption|challenge|pitfall|scenario|case|requirement|req|n?fr|property|principle|rule|version|v|note)$/iu;

/** The headings that are the file's phases, in file order. */
export function choosePhases(text: PlanText, problems: Problems): PhaseHeading[] {
  const candidates = findCandidates(text.headings);
  const named = findNamedPhases(candidates, text);
  const runs = findRuns(candidates, text);
  const [best] = runs;
  if (!best) return named.length > 0 ? named : findBoldPhases(text);
  const chosen = named.length > 0 && !standsAbove(best, named) ? named : best.phases;

  problems.refuseIfPast(MOST_PHASES, chosen.length, 'phases');
  const isCovered = (it: PhaseHeading): boolean =>
    chosen.some((phase) => holds(it.line)(phase) || holds(phase.line)(it));
  for (const run of runs.filter((it) => it.hasUsualWord || chosen !== named)) {
    const missed = run.phases.find((it) => !isCovered(it));
    if (missed)
      problems.warn(
        missed.line,
        `${missed.label} and the headings like it are not read as phases, since ${chosen[0]?.label} and those like it are`,
      );
  }
  return chosen;
}

/** Whether plans commonly call their phases by that word. */
export function isUsualWord(word: string): boolean {
  return USUAL_WORD.test(word);
}

/** Headings such as `Phase 2: Title` are phases even if they stand alone. Beside them, a `Step 1` elsewhere is an aside. */
function findNamedPhases(candidates: PhaseHeading[], { headings }: PlanText): PhaseHeading[] {
  const named = candidates.filter((it) => KEYWORDS.includes(it.keyword) && !it.isLoose);
  const outermost = arrange(named, headings);
  const keyword = KEYWORDS.find((word) => outermost.some((it) => it.keyword === word));
  const rowOf = ({ heading }: PhaseHeading): string => `${heading.level} ${heading.parent?.line}`;
  const rows = new Set(outermost.filter((it) => it.keyword === keyword).map(rowOf));
  return withoutEchoes(outermost.filter((it) => it.keyword === keyword || rows.has(rowOf(it))));
}

/** Bold lines are weaker than headings, so they need a usual word, and the boxes of the file must not lie elsewhere. */
function findBoldPhases(text: PlanText): PhaseHeading[] {
  const bold = findCandidates(findBoldHeadings(text)).filter((it) => isUsualWord(it.keyword));
  const phases = bold.filter(({ keyword }) => keyword === bold[0]?.keyword);
  const boxes = phases.flatMap((it) => within(text.boxes, it));
  return countsUp(phases) && boxes.length >= text.boxes.length / 2 ? phases : [];
}

/** Whether named phases are only the details of a run: they begin again in each of its phases, or are the steps of one. */
function standsAbove({ phases, hasUsualWord }: Run, named: PhaseHeading[]): boolean {
  if (!hasUsualWord && !hasDuplicates(named)) return false;
  const holders = phases.filter((phase) => within(named, phase).length > 0);
  if (hasDuplicates(named)) return holders.length > 1;
  const isOfOne = named.every(
    ({ keyword, line }) => keyword === 'Step' && holders[0] && holds(line)(holders[0]),
  );
  return isOfOne && phases.length > 1 && !/^part/i.test(phases[0]?.keyword ?? '');
}

/** The runs that could be the phases, the likeliest first. */
function findRuns(candidates: PhaseHeading[], text: PlanText): Run[] {
  const byWord = new Map<string, PhaseHeading[]>();
  for (const it of candidates.filter(({ keyword }) => !ASIDE_WORD.test(keyword))) {
    const word = it.keyword.toLowerCase();
    if (!byWord.get(word)?.push(it)) byWord.set(word, [it]);
  }
  const groups = [...byWord].flatMap(([word, all]) => {
    const strict = all.filter(({ isLoose }) => !isLoose);
    const outermost = withoutEchoes(arrange(strict.length > 0 ? strict : all, text.headings));
    return splitAtRestarts(outermost).map((phases) => ({ word, all, strict, phases }));
  });
  const runs = groups.flatMap(({ word, all, strict, phases }): Run[] => {
    const hasUsualWord = isUsualWord(word);
    const parts = phases.flatMap((it) => [it, ...it.repeats]);
    const boxes = parts.reduce((sum, it) => sum + within(text.boxes, it).length, 0);
    const lines = parts.reduce((sum, it) => sum + it.endLine - it.line, 0);
    // With an unusual word, a run must hold most of the boxes, or where there are none, much of the file.
    const isBulk =
      text.boxes.length > 0 ? boxes >= text.boxes.length / 2 : lines >= text.lines.length / 3;
    const isRun = hasUsualWord
      ? (strict.length > 0 && phases[0]?.heading.level !== 1) || phases.length > 1
      : countsUp(phases) && isBulk;
    const isRead = KEYWORDS.includes(all[0]?.keyword ?? '') && strict.length > 0;
    return isRun && !isRead ? [{ phases, hasUsualWord, boxes, lines }] : [];
  });
  return runs.sort(
    (a, b) =>
      Number(b.hasUsualWord && isFirst(b.phases[0])) -
        Number(a.hasUsualWord && isFirst(a.phases[0])) ||
      Number(hasDuplicates(a.phases)) - Number(hasDuplicates(b.phases)) ||
      b.boxes - a.boxes ||
      b.lines - a.lines,
  );
}

/** Numbers that begin again under another heading, as those of a how-to do, are another run. */
function splitAtRestarts(phases: PhaseHeading[]): PhaseHeading[][] {
  const runs: PhaseHeading[][] = [];
  for (const [at, phase] of phases.entries()) {
    const hasMoved = phase.heading.parent !== phases[at - 1]?.heading.parent;
    if (at === 0 || (hasMoved && phase.id === phases[0]?.id)) runs.push([]);
    runs.at(-1)?.push(phase);
  }
  return runs;
}

/** `Bloc 1`, `Bloc 2` count up from the start, and `T-010`, `T-020` do in tens. `Error 404` and `Error 500` do not. */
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

/** A run that begins at `Fase 2` is often what comes after the plan. */
function isFirst(phase: PhaseHeading | undefined): boolean {
  return !(Number.parseInt(phase?.id ?? '', 10) > 1);
}

function hasDuplicates(phases: PhaseHeading[]): boolean {
  return new Set(phases.map(({ id }) => idKey(id))).size < phases.length;
}
