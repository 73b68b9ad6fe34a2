import { describeListing, findEnd } from '../parse/list-items.js';
import { type Heading, plainText, type TextLine } from '../parse/markdown.js';
import { findMarkAbove, findStruckOut, markOfTitle } from '../parse/marks.js';
import { type Lines, type PlanText, within } from '../parse/plan-text.js';
import { wordsFor } from '../parse/read-heading.js';
import type { Reading, Section } from '../parse/sections.js';
import { isAboutWork, isToDoList, namesOtherSteps, namesSteps } from '../parse/steps-heading.js';
import { findPhaseTables } from './phase-table.js';

const NUMBER = /^\s*(\d+)[.)]\s/;
const MIN_NUMBERED_ITEMS = 3;

/** Each table of steps and each list under a heading such as "Implementation order", the longest first, and then all the lists as one. */
export function listReadings(text: PlanText): Reading[] {
  const lists = text.headings.filter(namesSteps).map((it) => findStepsUnder(text, it));
  const apart = [...findPhaseTables(text), ...lists.map((it) => toSections(text, it))];
  const together = new Map(lists.flat().map((it) => [it.line, it]));
  const all = [...together.values()].sort((a, b) => a.line - b.line);
  return [...apart.sort((a, b) => b.length - a.length), toSections(text, all)]
    .filter(({ length }) => length > 1)
    .map((steps) => ({ format: 'a list or table of steps', kind: 'list', steps }));
}

/** Items such as `Phase 2: Cart`. Or, of a file that is largely a list, its numbered items or its to-do bullets. */
export function plainListReadings(text: PlanText): Reading[] {
  const whole = { line: 0, endLine: text.lines.length };
  const items = findItems(text, whole);
  const named = items.filter(({ source }) => /^\W*(?:phase|stage) \d+ ?[:–—]/i.test(source));
  if (named.length > 2 && text.boxes.length === 0)
    return [{ format: 'a plain list', kind: 'plain', steps: toSections(text, named) }];
  const isToDo = items[0]?.line === 0 || isToDoList(text);
  const numbered = items.filter(
    ({ line }) => NUMBER.test(text.lines[line] ?? '') && !namesOtherSteps(text.headingAbove(line)),
  );
  const isNumbered = numbered.length >= MIN_NUMBERED_ITEMS;
  const steps = toSections(text, isNumbered ? numbered : isToDo ? ifWhole(text, items, whole) : []);
  const below = steps.flatMap(({ line, endLine }) => text.lines.slice(line + 1, endLine));
  const listed = steps.length + below.filter((it) => /^\s+\S/.test(it)).length;
  const unboxed = steps.filter((it) => within(text.boxes, it).length === 0);
  if (unboxed.length === 0 || listed < text.lines.filter((it) => it.trim()).length / 4) return [];
  const firsts = steps.filter(({ line }) => NUMBER.exec(text.lines[line] ?? '')?.[1] === '1');
  const mayBeOneStep = !isToDo && firsts.length > 1;
  const boxed = new Set(text.boxes.map(({ line }) => text.headingAbove(line)));
  const isAmongBoxes = unboxed.some(({ line }) => boxed.has(text.headingAbove(line)));
  return [{ format: 'a plain list', kind: isAmongBoxes ? 'mixed' : 'plain', mayBeOneStep, steps }];
}

/** The steps under a heading. Numbered items are preferred to bullets, which are often only remarks. */
function findStepsUnder(text: PlanText, heading: Heading): TextLine[] {
  if (within(text.boxes, heading).some(({ indent }) => indent === 0)) return [];
  const items = findItems(text, heading);
  const numbered = items.filter(({ line }) => NUMBER.test(text.lines[line] ?? ''));
  return numbered.length > 1 ? numbered : ifWhole(text, items, heading);
}

/** The bullets, unless a section among them has prose alone, which may be work that they leave out. */
function ifWhole(text: PlanText, bullets: TextLine[], lines: Lines): TextLine[] {
  const isProse = (it: Heading): boolean =>
    !isAboutWork(it) && within(bullets, it).length === 0 && within(text.blocks, it).length > 1;
  return within(text.headings, lines).some(isProse) ? [] : bullets;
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
    if (!isItem || isAboutWork(text.headingAbove(block.line))) return [];
    return { ...block, source: block.source.replace(NUMBER, '') };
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
    const title = plainText(source).replace(/^\[ ?\] /, '');
    const mark = findStruckOut(source) ?? markOfTitle(title) ?? findMarkAbove(heading);
    const end = text.offsetOf(line, written.trimEnd().length);
    return {
      ...wordsFor(id, title),
      line,
      endLine: runsOn ? next : findEnd(text, { line, indent: written.search(/\S/) }),
      subPhases: [],
      postscript: describeListing(heading),
      mark,
      tick: mark ? [] : [{ offset: end, length: 0, content: ' ✅' }],
    };
  });
}
