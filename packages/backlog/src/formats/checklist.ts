import type { Box } from '@ci/status/internal';
import { describeListing, findEnd } from '../parse/list-items.js';
import { type Heading, isUnder, plainText } from '../parse/markdown.js';
import { findDropped, findDroppedAbove, findStruckOut, isOpen, isTicked } from '../parse/marks.js';
import { countLines, type Lines, type PlanText, within } from '../parse/plan-text.js';
import type { Problems } from '../parse/problems.js';
import { readSections, type Section, tickBox } from '../parse/sections.js';
import type { Backlog, Format, Mark } from './format.js';
import { findListedSteps } from './listed-steps.js';

/** A top-level box, and the lines that belong to it. */
interface Entry extends Lines {
  box: Box;
  id?: string;
  title: string;
  heading?: Heading;
}

const OWN_ID =
  /^(?:task )?(\d+(?:\.\d+)*(?=[.:)]| [-–—] )|\d+(?:\.\d+)+|[A-Z]{1,4}-?\d+(?:\.\d+)*)[.:)]? +(?:[-–—] )?(.*)/i;
/** Boxes under these headings say how to judge the work, and are not the work. */
const CRITERIA_HEADING =
  /^\P{L}*(?:(?:acceptance|success|exit) criteria|definition of done)\P{L}*$/iu;
const TESTING_HEADING = /\b(?:test|verif|validat|criteria|metrics)/i;
const LONG_PROSE = 20;
const TASKS_HEADING = /^\P{L}*tasks ?(?:\/|&|and) ?sub-?tasks\P{L}*$/iu;

/** A BMAD story: the boxes under "Tasks / Subtasks". */
export const bmadStory: Format = {
  name: 'BMAD story',
  read(text, problems) {
    const entries = findEntries(text).filter(({ heading }) => isUnder(heading, TASKS_HEADING));
    return read(text, entries, problems);
  },
};

/** The `tasks.md` of Kiro and spec-workflow: `- [ ] 2.`, with its `2.1`. */
export const kiro: Format = {
  name: 'Kiro or spec-workflow tasks',
  read(text, problems) {
    const entries = findEntries(text);
    const numbered = entries.filter(({ id = '' }) => /^\d/.test(id));
    return numbered.length > entries.length / 2 ? read(text, entries, problems) : undefined;
  },
};

/** Any other list of boxes. */
export const checklist: Format = {
  name: 'checklist',
  read(text, problems) {
    const entries = findEntries(text);
    const listed = countLines(entries);
    const rest = text.lines.filter((line) => !/^\s*(?:#|$)/.test(line)).length - listed;
    const [first] = entries;
    if (!first) return undefined;
    const isMostlyProse = rest >= Math.max(LONG_PROSE, 3 * listed);
    // Next to a long text or a list of steps, boxes under "Testing" say how to judge the work, and
    // are not the work.
    const areTests = entries.every(({ heading }) => TESTING_HEADING.test(heading?.source ?? ''));
    if (isMostlyProse && areTests) return undefined;
    if ((isMostlyProse || areTests) && findListedSteps(text)) return undefined;
    if (isMostlyProse)
      problems.warnOfGuess(
        first.line,
        `Only the boxes are read as steps, and not the other ${rest} lines`,
      );
    return read(text, entries, problems);
  },
};

function read(text: PlanText, entries: Entry[], problems: Problems): Backlog | undefined {
  if (entries.length === 0) return undefined;
  const ids = new Set(entries.flatMap(({ id }) => id?.toLowerCase() ?? []));
  const hasOwnIds = ids.size === entries.length;
  const sections = entries.map((entry, index): Section => {
    const { box, line, endLine, heading } = entry;
    const id = (hasOwnIds && entry.id) || String(index + 1);
    const boxes = within(text.boxes, entry);
    return {
      keyword: 'Task',
      id,
      label: /^\d/.test(id) ? `Task ${id}` : id,
      title: entry.id === id ? entry.title : plainText(box.title),
      line,
      endLine,
      subPhases: boxes.slice(1).flatMap((it) => {
        const { id: sub } = readTitle(it);
        return sub ? { keyword: 'Task', id: sub, line: it.line, endLine } : [];
      }),
      postscript: describeListing(heading),
      mark: markOf(entry),
      tick: boxes
        .filter((it) => (it === box ? !isTicked(it) : isOpen(it)))
        .map((it) => tickBox(text, it)),
    };
  });
  return readSections(text, sections, problems);
}

function markOf({ box, title, heading }: Entry): Mark | undefined {
  if (isTicked(box)) return { reason: 'ticked in the plan' };
  if (box.isOptional) return { reason: 'marked as optional', isSetAside: true };
  return findStruckOut(box.title) ?? findDropped(title) ?? findDroppedAbove(heading);
}

/** The boxes that are under no other box. `2.1` is under `2`, however it is indented. */
function findEntries(text: PlanText): Entry[] {
  const entries: Entry[] = [];
  for (const box of text.boxes) {
    const last = entries.at(-1);
    if (last && box.line < last.endLine) continue;
    const { id, title } = readTitle(box);
    const endLine = findEnd(text, box);
    if (last?.id && id?.startsWith(`${last.id}.`)) last.endLine = endLine;
    else if (title !== '') {
      const heading = text.headingAbove(box.line);
      entries.push({ box, id, title, line: box.line, endLine, heading });
    }
  }
  return entries.filter(({ heading }) => !isUnder(heading, CRITERIA_HEADING));
}

function readTitle(box: Box): { id?: string; title: string } {
  const words = plainText(box.title);
  const [, id, title = words] = OWN_ID.exec(words) ?? [];
  return { id, title };
}
