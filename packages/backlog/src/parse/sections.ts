import type { Box } from '@ci/status/internal';
import type { Backlog, Edit, Item } from '../formats/format.js';
import { findAgentLine } from './agent-line.js';
import { findChecks, findValidationSections } from './check-commands.js';
import { DependencyResolver, findDeclarations } from './dependencies.js';
import { plainText } from './markdown.js';
import { isOpen } from './marks.js';
import { containsLine, type Lines, outside, type PlanText, within } from './plan-text.js';
import { MAX_DEPENDENCIES, MAX_PHASES, type Problems } from './problems.js';

/** The part of a Markdown file that is one item: a heading or a box, and what is under it. */
export interface Section extends Lines, Pick<Item, 'id' | 'label' | 'title' | 'mark' | 'tick'> {
  /** The word by which a dependency line names the section. */
  keyword: string;
  subPhases: (Lines & { keyword: string; id: string })[];
  /** Other parts of the file that are about the same item. */
  repeats?: Lines[];
  /** The section's open boxes that only a person can tick. */
  byHand?: Box[];
  /** Extra text that the agent is given after the section's own. */
  postscript?: string;
}

/** One way to divide a file that people write freely into steps. */
export interface Reading {
  format: string;
  /**
   * `series` is headings such as `Phase 2`, `tasks` is boxes or numbered headings, and `list` is
   * what a heading calls steps. A `plain` outline is a rival only if it is `mixed` with boxes, or if
   * nothing else is left to do. An `aside` is never more than a rival.
   */
  kind: 'series' | 'tasks' | 'list' | 'plain' | 'mixed' | 'aside' | 'whole';
  /** Whether only the file's structure suggests it. */
  isGuess?: boolean;
  /** Whether the file may well be a document about one change, and these its chapters or details. */
  mayBeOneStep?: boolean;
  steps: Section[];
  /** By default the steps are read as sections of Markdown. */
  read?(): Backlog;
}

/** Reads what every Markdown format shares: dependency lines, checks, and the text around the items. */
export function readSections(text: PlanText, sections: Section[], problems: Problems): Backlog {
  problems.refuseIfPast(MAX_PHASES, sections.length, 'phases');

  const validations = findValidationSections(text, problems);
  const shared = validations.filter(
    (it) => (validations.length === 1 && it.level <= 2) || !sections.some(containsLine(it.line)),
  );
  const resolver = new DependencyResolver(sections, problems);
  let dependencies = 0;

  const items = sections.map((section, index): Item => {
    const { id, label, title, line, endLine, mark, tick, subPhases, repeats = [] } = section;
    const body = within(text.blocks, { line: line + 1, endLine });
    // A sub-phase's dependencies only concern the order within its phase, so they are ignored.
    const declarations = findDeclarations(body).filter(
      (it) => !subPhases.some(containsLine(it.line)),
    );
    const dependsOn = resolver.resolve(index, declarations);
    dependencies += dependsOn?.length ?? 0;
    problems.refuseIfPast(
      MAX_DEPENDENCIES,
      dependencies,
      'dependencies',
      'Name only what a phase needs directly: it also waits for all that those wait for.',
    );

    const own = validations.filter((it) => containsLine(it.line)(section) && !shared.includes(it));
    const blocks = [...body, ...repeats.flatMap((it) => within(text.blocks, it))];
    const isDeclared = (at: number): boolean =>
      declarations.some((it) => it.line <= at && at <= it.lastLine);
    const coreText = text.lines
      .slice(line + 1, endLine)
      .filter((_, at) => !isDeclared(line + 1 + at));
    return {
      id,
      label,
      title,
      line,
      text: textOf(text, [section, ...repeats], section.postscript),
      coreText: coreText.join('\n'),
      dependsOn,
      checks: [...findChecks(blocks, problems), ...own.flatMap((it) => it.commands)],
      agent: findAgentLine(body),
      mark,
      tick,
    };
  });

  // A box such as `Phase 2: Cart` only points to its phase.
  const labels = new Set(sections.map(({ label }) => label));
  const isIndexEntry = (title: string): boolean =>
    labels.has(title.split(/[:：]| [-–—(]/)[0] ?? '');
  const rest = outside(sections.flatMap((it) => [it, ...(it.repeats ?? [])]));
  return {
    items,
    checks: shared.flatMap(({ commands }) => commands),
    context: textOf(text, rest),
    openBoxes: [
      ...rest.flatMap((it) => within(text.boxes, it)),
      ...sections.flatMap((it) => boxesLeftToUser(text, it)),
    ]
      .filter(isOpen)
      .map(({ title }) => plainText(title))
      .filter((title) => title !== '' && !isIndexEntry(title)),
  };
}

export function tickBox(text: PlanText, { line, column, sign }: Box): Edit {
  const content = sign.startsWith('☐') ? '☑' : 'x';
  return { offset: text.offsetOf(line, column), length: sign.length, content };
}

/** The boxes of a section that no agent will work on. */
function boxesLeftToUser(text: PlanText, { mark, byHand = [], ...lines }: Section): Box[] {
  if (!mark) return byHand;
  return mark.isSetAside ? [] : within(text.boxes, lines);
}

function textOf({ lines }: PlanText, parts: Lines[], postscript = ''): string {
  const texts = parts.map(({ line, endLine }) => lines.slice(line, endLine).join('\n').trim());
  return [...texts, postscript].filter(Boolean).join('\n\n');
}
