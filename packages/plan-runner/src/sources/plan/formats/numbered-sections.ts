import { toSections } from '../parse/heading-section.js';
import type { PhaseHeading } from '../parse/headings.js';
import { type Heading, plainText } from '../parse/markdown.js';
import { markOfTitle } from '../parse/marks.js';
import { type PlanText, within } from '../parse/plan-text.js';
import type { Problems } from '../parse/problems.js';
import { readSections } from '../parse/sections.js';
import type { Backlog, Format } from './format.js';

const NUMBERED = /^[^\p{L}\p{N}]*(\d+(?:\.\d+)*)[.):]? +(.*)/u;
const OF_STEPS =
  /^\P{L}*(?:(?:proposed|implementation|execution|detailed) )?(?:steps|tasks|phases|changes|implementation|plan|order|to-?do)\P{L}*$/iu;

/** OpenSpec's `tasks.md`: `## 2. Title`, holding `- [ ] 2.1`. */
export const openSpec: Format = {
  name: 'OpenSpec',
  read(text, problems) {
    const holdsOwnTask = (it: PhaseHeading): boolean =>
      within(text.boxes, it).some(({ title }) => title.startsWith(`${it.id}.`));
    const run = findRuns(text).find((headings) => headings.some(holdsOwnTask));
    return run && read(text, withBoxes(text, run), problems);
  },
};

/**
 * Numbered headings are chapters, unless most of them hold boxes, some are marked as done, the heading
 * above calls them steps, or their numbers carry on from one section to the next.
 */
export const numberedSections: Format = {
  name: 'numbered sections',
  read(text, problems) {
    const runs = findRuns(text);
    const ticked = runs.find((run) => {
      const boxes = run.reduce((sum, it) => sum + within(text.boxes, it).length, 0);
      return (
        withBoxes(text, run).length > Math.max(1, run.length / 2) && boxes > text.boxes.length / 2
      );
    });
    if (ticked) return read(text, withBoxes(text, ticked), problems);
    const [named, ...others] = runs.filter((run) => {
      const parent = run[1]?.heading.parent;
      const isMarked = text.boxes.length === 0 && run.some(({ title }) => markOfTitle(title));
      // A file's title may be "Plan" whatever its chapters are.
      const words = plainText(parent?.source ?? '');
      const isNamed = OF_STEPS.test(words) && (parent?.level !== 1 || !/plan/i.test(words));
      return run.length > 1 && (isMarked || isNamed);
    });
    if (named && others.length === 0) return read(text, named, problems);
    const all = runs.flat();
    const isOneList = runs.length > 1 && all.every(({ id }, at) => id === String(at + 1));
    return isOneList && text.boxes.length === 0 ? read(text, all, problems) : undefined;
  },
};

function read(text: PlanText, headings: PhaseHeading[], problems: Problems): Backlog {
  return readSections(text, toSections(text, headings), problems);
}

function withBoxes(text: PlanText, run: PhaseHeading[]): PhaseHeading[] {
  return run.filter((it) => within(text.boxes, it).length > 0);
}

/** The numbered headings under each other heading, where no number comes twice. */
function findRuns({ headings }: PlanText): PhaseHeading[][] {
  const runs = new Map<Heading | undefined, PhaseHeading[]>();
  for (const heading of headings) {
    const [, id, title = ''] = NUMBERED.exec(plainText(heading.source)) ?? [];
    if (id === undefined) continue;
    const { line, endLine, parent } = heading;
    const words = { keyword: 'Task', id, label: `Task ${id}`, title, isLoose: false };
    const phase = { ...words, line, endLine, heading, subPhases: [], repeats: [] };
    if (!runs.get(parent)?.push(phase)) runs.set(parent, [phase]);
  }
  return [...runs.values()].filter((run) => new Set(run.map(({ id }) => id)).size === run.length);
}
