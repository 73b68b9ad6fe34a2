import { describeListing, findEnd } from '../parse/list-items.js';
import { type Heading, plainText, type TextLine } from '../parse/markdown.js';
import { findDoneAbove, findDroppedAbove, findStruckOut, markOfTitle } from '../parse/marks.js';
import { countLines, type Lines, type PlanText, within } from '../parse/plan-text.js';
import { readSections, type Section } from '../parse/sections.js';
import { namesOtherSteps, namesSteps } from '../parse/steps-heading.js';
import type { Format } from './format.js';
import { findPhaseTables } from './phase-table.js';

const NUMBER = /^\s*(\d+)[.)]\s/;
const MIN_NUMBERED_ITEMS = 3;

/** A document that gives its steps in a table, or in a list under a heading such as "Implementation order". */
export const listedSteps: Format = {
  name: 'a list or table of steps',
  read(text, problems) {
    const sections = findListedSteps(text);
    if (!sections?.[0]) return undefined;
    problems.warnOfGuess(
      sections[0].line,
      `The ${sections.length} items from here on are read as the steps`,
    );
    return readSections(text, sections, problems);
  },
};

/** A short file with no boxes: its numbered items, or if its title is such as "To do", its bullets. */
export const plainList: Format = {
  name: 'a plain list',
  read(text, problems) {
    const items = findItems(text, { line: 0, endLine: text.lines.length });
    const isToDo = /\bto[ -]?dos?\b|\btasks\b|\bbacklog\b/i.test(text.lines[0] ?? '');
    const numbered = items.filter(
      ({ line }) =>
        NUMBER.test(text.lines[line] ?? '') && !namesOtherSteps(text.headingAbove(line)),
    );
    const isNumbered = numbered.length >= MIN_NUMBERED_ITEMS;
    const sections = toSections(text, isNumbered ? numbered : isToDo ? items : []);
    const listed = countLines(sections);
    if (!sections[0] || listed < text.lines.length / 4) return undefined;
    const reading = `Each ${isNumbered ? 'numbered item' : 'item'} from here on is read as a step`;
    problems.warnOfGuess(sections[0].line, reading);
    return readSections(text, sections, problems);
  },
};

/** The longest list or table that the file calls its steps. */
export function findListedSteps(text: PlanText): Section[] | undefined {
  const lists = text.headings.filter(namesSteps).map((it) => findStepsUnder(text, it));
  const [longest] = [...findPhaseTables(text), ...lists].sort((a, b) => b.length - a.length);
  return longest && longest.length > 1 ? longest : undefined;
}

/** The steps under a heading. Numbered items are preferred to bullets, which are often only remarks. */
function findStepsUnder(text: PlanText, heading: Heading): Section[] {
  if (within(text.boxes, heading).some(({ indent }) => indent === 0)) return [];
  const items = findItems(text, heading);
  const numbered = items.filter(({ line }) => NUMBER.test(text.lines[line] ?? ''));
  return toSections(text, numbered.length > 1 ? numbered : items);
}

/**
 * The top-level list items. Markdown reads a list that begins at 5, straight after a line of text,
 * as more of that text. Its author meant a list, so such lines count too.
 */
function findItems(text: PlanText, lines: Lines): TextLine[] {
  return within(text.blocks, lines).flatMap((block) => {
    if (block.kind !== 'text') return [];
    const isItem =
      block.depth === 0 ? NUMBER.test(block.source) : block.depth === 1 && block.startsItem;
    return isItem ? { ...block, source: block.source.replace(NUMBER, '') } : [];
  });
}

function toSections(text: PlanText, items: TextLine[]): Section[] {
  const numbers = items.map(({ line }) => NUMBER.exec(text.lines[line] ?? '')?.[1]);
  const hasOwnIds = new Set(numbers.filter(Boolean)).size === items.length;
  return items.map(({ line, source }, at) => {
    const id = (hasOwnIds && numbers[at]) || String(at + 1);
    const written = text.lines[line] ?? '';
    const heading = text.headingAbove(line);
    const next = items[at + 1]?.line;
    // Text between two numbered items belongs to the first, though it is not indented.
    const runsOn = next && Number(numbers[at + 1]) > 1 && text.headingAbove(next) === heading;
    const title = plainText(source);
    const mark =
      findStruckOut(source) ??
      markOfTitle(title) ??
      findDoneAbove(heading) ??
      findDroppedAbove(heading);
    const end = text.offsetOf(line, written.trimEnd().length);
    return {
      keyword: 'Task',
      id,
      label: `Task ${id}`,
      title,
      line,
      endLine: runsOn ? next : findEnd(text, { line, indent: written.search(/\S/) }),
      subPhases: [],
      postscript: describeListing(heading),
      mark,
      tick: mark ? [] : [{ offset: end, length: 0, content: ' ✅' }],
    };
  });
}
