import { type Block, type Heading, plainText } from './markdown.js';
import type { Problems } from './problems.js';

/** A heading that reads like a phase's, and the blocks under it. */
export interface PhaseHeading {
  /** `Phase`, `Task` or `Step`. */
  keyword: string;
  id: string;
  /** Empty if the heading has only an id. */
  title: string;
  isMarkedDone: boolean;
  level: number;
  line: number;
  /** The line of the next heading of its level or above. */
  endLine: number;
  /** The line of the heading that it is under. */
  parentLine: number;
  subPhases: PhaseHeading[];
}

/** `2`, `2.5`, `3b`, `A`, `T01`, `IV` or `One`. */
export const ID = String.raw`(?:\d+(?:\.\d+)*[a-z]?|[a-z](?:\.?\d+)*|[ivx]{2,4}|one|two|three|four|five|six|seven|eight|nine|ten)(?![\p{L}\p{N}])`;

/** From the strongest. Beside phases, a `Step 1` elsewhere is an aside. */
const KEYWORDS = ['Phase', 'Task', 'Step'];

const OPENING = new RegExp(
  String.raw`^(?:\[x\]|:\w+:|\P{L})*?(phase|task|step)(?: #?|(?=\d))(\d+-\d+(?=:)|${ID})(.*)$`,
  'iu',
);
const AFTER_ID = /^((?:\([^)]*\)|\[[^\]]*\]|[^\p{L}\p{N}:：.–—([-])*)(?:[:：.–—-]+(.*))?$/u;
const DONE_MARK = /✅|[([](?:done|completed?)[)\]]|^\[x\]/giu;
/** A tick that is a word of the title, or that says how far it has come. */
const NO_MARK =
  /(?<=\p{Ll} )✅(?= (?!done|complete)\p{Ll})|✅\W*(?:partial|in progress|PARTIAL|Partial|IN PROGRESS|WIP)/gu;
const LONGEST_HEADING = 500;

/** The headings that are phases, in file order. */
export function findPhaseHeadings(blocks: Block[], problems: Problems): PhaseHeading[] {
  const headings = blocks.filter((block) => block.kind === 'heading');
  const outermost = nest(withoutTitle(findCandidates(headings), headings));
  const phases = withoutEchoes(ofStrongestKeyword(outermost));
  warnOfNearMisses(blocks, phases, problems);
  return phases;
}

/** Ids are the same whatever their case or leading zeros. */
export function idKey(id: string): string {
  return id.toLowerCase().replace(/(?<!\d)0+(?=\d)(?<!\.0+)/g, '');
}

/** A title less the marks of progress that come and go. */
export function titleKey(title: string): string {
  return title
    .replace(DONE_MARK, '')
    .replace(/\((?:in progress|not started|pending)\)/gi, '')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()
    .toLowerCase();
}

function findCandidates(headings: Heading[]): PhaseHeading[] {
  const candidates: PhaseHeading[] = [];
  const open: { level: number; line: number; endLine?: number }[] = [];
  for (const { level, line, source } of headings) {
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      last.endLine = line;
      open.pop();
    }
    const words = readHeading(source);
    const parentLine = open.at(-1)?.line ?? -1;
    const endLine = Number.POSITIVE_INFINITY;
    const candidate = words && { ...words, level, line, endLine, parentLine, subPhases: [] };
    if (candidate) candidates.push(candidate);
    open.push(candidate ?? { level, line });
  }
  return candidates;
}

function readHeading(
  source: string,
): Pick<PhaseHeading, 'keyword' | 'id' | 'title' | 'isMarkedDone'> | undefined {
  const opening = readOpening(source);
  const [matched, remark = '', title = ''] = AFTER_ID.exec(opening?.rest ?? 'no') ?? [];
  if (!opening || matched === undefined) return undefined;
  return {
    keyword: opening.keyword,
    id: opening.id,
    title: `${title.trim()} ${remark.trim()}`.trim(),
    isMarkedDone:
      opening.text.replace(NO_MARK, '').search(DONE_MARK) >= 0 || /^~~.*~~$/.test(source),
  };
}

function readOpening(
  source: string,
): { text: string; keyword: string; id: string; rest: string } | undefined {
  if (!/phase|task|step/i.test(source)) return undefined;
  const text = plainText(source.slice(0, LONGEST_HEADING));
  const [, word = '', id = '', rest = ''] = OPENING.exec(text) ?? [];
  const keyword = KEYWORDS.find((it) => it.toLowerCase() === word.toLowerCase());
  return keyword === undefined ? undefined : { text, keyword, id, rest };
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
    // The next phase stays one, though its heading has slipped a level.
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

function ofStrongestKeyword(candidates: PhaseHeading[]): PhaseHeading[] {
  const keyword = KEYWORDS.find((it) => candidates.some((other) => other.keyword === it));
  const strongest = candidates.filter((it) => it.keyword === keyword);
  const rowOf = ({ level, parentLine }: PhaseHeading): string => `${level} ${parentLine}`;
  const rows = new Set(strongest.map(rowOf));
  return candidates.filter((it) => it.keyword === keyword || rows.has(rowOf(it)));
}

/** A section on risks or dates may name the phases again, deeper down or without their titles. */
function withoutEchoes(candidates: PhaseHeading[]): PhaseHeading[] {
  const rankOf = ({ level, title }: PhaseHeading): number => level + (title === '' ? 0.5 : 0);
  const best = new Map<string, number>();
  for (const it of candidates)
    best.set(idKey(it.id), Math.min(rankOf(it), best.get(idKey(it.id)) ?? rankOf(it)));
  return candidates.filter((it) => rankOf(it) === best.get(idKey(it.id)));
}

/** A phase that is silently passed over would leave a run completed with work undone. */
function warnOfNearMisses(blocks: Block[], phases: PhaseHeading[], problems: Problems): void {
  const ids = new Set(phases.flatMap((it) => [it, ...it.subPhases]).map(({ id }) => idKey(id)));
  const missed = (source = ''): string | undefined => {
    const { keyword, id = '' } = readOpening(source) ?? {};
    const isOurs = keyword !== undefined && keyword === (phases[0]?.keyword ?? keyword);
    return isOurs && !ids.has(idKey(id)) ? `${keyword} ${id}` : undefined;
  };

  for (const { kind, line, source } of blocks) {
    if (kind === 'code' || source.startsWith('<!--')) continue;
    const lookalikes = kind === 'heading' ? [source] : (source.match(/^#+.*/gm) ?? []);
    const unnumbered =
      kind === 'heading'
        ? /^\W*((?:final|last|bonus|extra|optional) phase)\b/i.exec(source)?.[1]
        : undefined;
    const name = unnumbered ?? lookalikes.map(missed).find(Boolean);
    if (!name || (kind === 'heading' && readHeading(source))) continue;
    const remedy = {
      heading: `Put a colon after its id: "${name}: Title"`,
      text: `Begin its line with "## ${name}: Title"`,
      'unclosed-code': 'Close the code fence that opens here',
      html: 'Put a blank line after the HTML that begins here',
    }[kind];
    problems.warn(line, `${name} is not read as a phase. ${remedy}`);
  }
}
