import { HAN_NUMBER, ID, inDigits } from './ids.js';
import { plainText } from './markdown.js';

/** The parts of a heading that is made of a word and a number. */
export interface HeadingWords {
  /** `Phase`, `Fase` or `阶段`. */
  keyword: string;
  id: string;
  label: string;
  /** Empty if the heading has only an id. */
  title: string;
  /** Whether it may not be a phase: no colon, dash or full stop follows its id, or that is in letters. */
  isLoose: boolean;
}

/** Headings with these words are preferred to any others as phases. The strongest word comes first. */
export const KEYWORDS = ['Phase', 'Task', 'Step'];

/** Signs, emoji and tags such as `[WIP]` or `NEW:` may come first. */
const LEAD = String.raw`^(?:\[[\w ]{1,12}\]|\([\w ]{1,12}\)|(?:new|todo|wip|next):|:\w+:|${HAN_NUMBER}、|\P{L})*?`;
const SPAN = String.raw`\d+[-–]\d+(?= ?[:：])`;
const HAN = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー`;

const OPENINGS = [
  String.raw`${LEAD}(?<word>phase|task|step)(?: #?|(?=\d))(?<id>\d+-\d+(?=:| [–—])|${ID})`,
  // 第一阶段 and 1단계
  String.raw`^[^\p{L}\p{N}]*(?:第 ?(?=\S)|(?=\d+\p{sc=Hangul}))(?<id>\d+|${HAN_NUMBER}) ?(?<word>[${HAN}]{1,4})(?![${HAN}])`,
  // 阶段二
  String.raw`${LEAD}(?<word>[${HAN}]{1,6}?) ?(?<id>\d+(?:\.\d+)*|${HAN_NUMBER}(?![${HAN}]))`,
  // M1 and PR-2
  String.raw`${LEAD}(?<id>(?<word>[a-z]{1,3})-?\d+(?:\.\d+)*)(?![\p{L}\p{N}])`,
  String.raw`${LEAD}(?<word>[\p{L}\p{M}]+(?:[ -][\p{L}\p{M}]+)??)(?: [#№]? ?|-?(?=\d))(?<id>${SPAN}|${ID})`,
].map((opening) => new RegExp(`${opening}(?<rest>.*)$`, 'iu'));

/** Matches `Phase BX: Title`. Capital letters are less certain to be an id than a number is. */
const LETTERED =
  /^\P{L}*(?<word>[Pp]hase|PHASE) (?<id>[A-Z]{2,4}[a-z]?)(?<rest> ?[:–—].*| - .*|)$/u;

const AFTER_ID =
  /^((?:\([^)]*\)|\[[^\]]*\]|（[^）]*）|[^\p{L}\p{N}:：.、|·–—([（-])*)(?:[:：.、|·–—-]+(.*))?$/u;
const MAX_HEADING_LENGTH = 500;

/** The words for a step that has no heading of the usual form. */
export function wordsFor(id: string, title: string, keyword = 'Task'): HeadingWords {
  return { keyword, id, label: `${keyword} ${id}`, title, isLoose: false };
}

/** Reads `Phase 2: Cart`, `Etapa 2 — Carrito` or `阶段二：购物车`. Pure. */
export function readHeading(source: string): HeadingWords | undefined {
  const text = plainText(source.slice(0, MAX_HEADING_LENGTH));
  const numbered = OPENINGS.map((opening) => opening.exec(text)?.groups).find(Boolean);
  const groups = numbered ?? LETTERED.exec(text)?.groups;
  if (!groups) return undefined;
  const { word = '', id = '', rest = '' } = groups;
  const known = KEYWORDS.find((it) => it.toLowerCase() === word.toLowerCase());
  const opening = text.slice(0, text.length - rest.length);
  const start = Math.min(opening.lastIndexOf(word), opening.lastIndexOf(id));
  const [matched, remark = '', title = ''] = AFTER_ID.exec(rest) ?? [];
  return {
    keyword: known ?? word,
    id: inDigits(id),
    label: known
      ? `${known} ${id}`
      : `${/第 ?$/.exec(opening.slice(0, start))?.[0] ?? ''}${opening.slice(start)}`,
    title: matched === undefined ? rest.trim() : `${title.trim()} ${remark.trim()}`.trim(),
    isLoose: matched === undefined || !numbered,
  };
}
