import type { Box } from '@ci/status/internal';
import { describeListing, findEnd } from '../parse/list-items.js';
import { type Heading, isUnder, plainText } from '../parse/markdown.js';
import { findDropped, findDroppedAbove, findStruckOut, isOpen, isTicked } from '../parse/marks.js';
import { countLines, type Lines, type PlanText, within } from '../parse/plan-text.js';
import { wordsFor } from '../parse/read-heading.js';
import { type Reading, type Section, tickBox } from '../parse/sections.js';
import { isAboutWork, namesSteps } from '../parse/steps-heading.js';
import type { Mark } from './format.js';

/** A top-level box, and the lines that belong to it. */
interface Entry extends Lines {
  box: Box;
  id?: string;
  title: string;
  heading?: Heading;
}

const OWN_ID =
  /^(?:task )?(\d+(?:\.\d+)*(?=[.:)]| [-–—] )|\d+(?:\.\d+)+|[A-Z]{1,4}-?\d+(?:\.\d+)*)[.:)]? +(?:[-–—] )?(.*)/i;
/** Three or more boxes with such titles are a legend. */
const LEGEND = /^\W*(?:not started|in progress|to ?do|pending|done|completed?|blocked)\W*$/i;
const TESTING_HEADING = /\b(?:test|verif|validat|criteria|metrics)/i;
const LONG_PROSE = 20;
const MOST_PROSE_PER_BOX = 40;
export const BMAD_STORY = 'BMAD story';
const TASKS_HEADING = /^\P{L}*tasks ?(?:\/|&|and) ?sub-?tasks\P{L}*$/iu;

/** A BMAD story's boxes under "Tasks / Subtasks", the `- [ ] 2.` of Kiro and spec-workflow, or any other boxes. */
export function boxReadings(text: PlanText): Reading[] {
  const all = findEntries(text);
  const ofStory = all.filter(({ heading }) => isUnder(heading, TASKS_HEADING));
  if (ofStory.length > 0)
    return [{ format: BMAD_STORY, kind: 'tasks', steps: toSections(text, ofStory) }];
  const steps = toSections(text, all);
  if (all.filter(({ id = '' }) => /^\d/.test(id)).length > all.length / 2)
    return [{ format: 'Kiro or spec-workflow tasks', kind: 'tasks', steps }];
  const listed = countLines(all);
  const rest = text.lines.filter((line) => !/^\s*(?:#|$)/.test(line)).length - listed;
  const isMostlyProse = rest >= Math.max(LONG_PROSE, 3 * listed);
  // Next to a long text, boxes under "Testing" say how to judge the work, and are not the work.
  const areTests = all.every(({ heading }) => TESTING_HEADING.test(heading?.source ?? ''));
  if (all.length === 0 || (isMostlyProse && areTests)) return [];
  const isGuess = isMostlyProse || areTests;
  // A few ticks in a document do not show that its work is done.
  const mostProse = steps.length <= 3 && steps.every(({ mark }) => mark) ? 2 : MOST_PROSE_PER_BOX;
  const mayBeOneStep = rest > mostProse * listed && !namesSteps(all[0]?.heading);
  return [{ format: 'checklist', kind: 'tasks', isGuess, mayBeOneStep, steps }];
}

function toSections(text: PlanText, entries: Entry[]): Section[] {
  const ids = new Set(entries.flatMap(({ id }) => id?.toLowerCase() ?? []));
  const hasOwnIds = ids.size === entries.length;
  return entries.map((entry, index): Section => {
    const { box, line, endLine, heading } = entry;
    const id = (hasOwnIds && entry.id) || String(index + 1);
    const boxes = within(text.boxes, entry);
    return {
      ...wordsFor(id, entry.id === id ? entry.title : plainText(box.title)),
      label: /^\d/.test(id) ? `Task ${id}` : id,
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
  const tasks = entries.filter(({ heading }) => !isAboutWork(heading));
  const others = tasks.filter(({ title }) => !LEGEND.test(title));
  return others.length > 0 && tasks.length - others.length >= 3 ? others : tasks;
}

function readTitle(box: Box): { id?: string; title: string } {
  const words = plainText(box.title);
  const [, id, title = words] = OWN_ID.exec(words) ?? [];
  return { id, title };
}
