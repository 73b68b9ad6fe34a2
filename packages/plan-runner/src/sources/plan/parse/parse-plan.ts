import { digestText } from '@ci/files/internal';
import { IterateError } from '@ci/schema';
import { findCycle } from '../../../model/graph.js';
import { normalizeTask } from '../../../model/step.js';
import { findChecks, findValidationSections } from './check-commands.js';
import { DependencyResolver, findDeclarations, warnOfOtherLabels } from './dependencies.js';
import { findPhaseHeadings, idKey, type PhaseHeading } from './headings.js';
import { type Block, readBlocks } from './markdown.js';
import { Problems } from './problems.js';

export interface Plan {
  phases: Phase[];
  /** The checks that it lists for every phase. */
  checks: string[];
  /** All of the file that is in no phase. */
  context: string;
  warnings: string[];
}

export interface Phase {
  /** As it is written. */
  id: string;
  /** `Phase 2`, `Task 2` or `Step 2`. */
  label: string;
  title: string;
  /** Of its heading, from 1. */
  line: number;
  /** From its heading on. */
  text: string;
  /** Of its text, less what renumbering, retitling or ticking a box changes. Empty if that is all. */
  digest: string;
  dependsOn: string[];
  checks: string[];
  isMarkedDone: boolean;
}

const MOST_PHASES = 5000;
const MOST_LINES = 100_000;

// These grow with the square of the file, as when every phase depends on all before it.
const MOST_DEPENDENCIES = 1_000_000;
const MOST_CHECKS = 500_000;

/**
 * Reads a plan's Markdown. `file` is the name that messages give it. Pure.
 * @throws IterateError with the line of each problem.
 */
export function parsePlan(markdown: string, file: string): Plan {
  const lines = markdown.split(/\r\n?|\n/);
  if (lines.length > MOST_LINES) throw tooLarge(file, MOST_LINES, 'lines');
  const problems = new Problems(file);
  const blocks = readBlocks(lines.join('\n'));
  const headings = findPhaseHeadings(blocks, problems);
  if (headings.length > MOST_PHASES) throw tooLarge(file, MOST_PHASES, 'phases');
  if (headings.length === 0) throw noPhases(file, problems);
  findDuplicates(headings, problems);

  const sections = findValidationSections(blocks, problems);
  const shared = sections.filter(
    (it) => (sections.length === 1 && it.level <= 2) || !headings.some(holds(it.line)),
  );
  const resolver = new DependencyResolver(headings, problems);
  let dependencies = 0;
  const phases = headings.map((heading, index): Phase => {
    const { keyword, id, title, line, endLine, isMarkedDone, subPhases } = heading;
    const body = blocksBetween(blocks, line + 1, endLine);
    // What a sub-phase depends on is a matter within its phase.
    const declarations = findDeclarations(body).filter((it) => !subPhases.some(holds(it.line)));
    if (declarations.length === 0) warnOfOtherLabels(body, problems);
    const own = sections.filter((it) => holds(it.line)(heading) && !shared.includes(it));
    const text = lines.slice(line, endLine);
    const substance = text.filter(
      (_, at) =>
        at > 0 && !declarations.some((it) => it.line <= line + at && line + at <= it.lastLine),
    );
    const dependsOn = resolver.resolve(index, declarations);
    dependencies += dependsOn.length;
    if (dependencies > MOST_DEPENDENCIES)
      throw tooLarge(
        file,
        MOST_DEPENDENCIES,
        'dependencies',
        'Name only what a phase needs directly: it also waits for all that those wait for.',
      );
    return {
      id,
      label: `${keyword} ${id}`,
      title: title || `${keyword} ${id}`,
      line: line + 1,
      text: text.join('\n').trim(),
      digest: digestOf(substance),
      dependsOn,
      checks: [...new Set([...findChecks(body, problems), ...own.flatMap((it) => it.commands)])],
      isMarkedDone,
    };
  });
  problems.throwIfAny();
  refuseCycle(phases, problems);

  const checks = [...new Set(shared.flatMap(({ commands }) => commands))];
  if (checks.length * phases.length > MOST_CHECKS)
    throw tooLarge(
      file,
      MOST_CHECKS,
      'checks, with a shared one counted for every phase',
      'Put the shared checks into one script.',
    );
  return { phases, checks, context: contextOf(lines, headings), warnings: problems.warnings };
}

function holds(line: number): (heading: PhaseHeading) => boolean {
  return (heading) => heading.line <= line && line < heading.endLine;
}

function blocksBetween(blocks: Block[], from: number, to: number): Block[] {
  const firstAt = (line: number): number => {
    let [low, high] = [0, blocks.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((blocks[middle]?.line ?? line) < line) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return blocks.slice(firstAt(from), firstAt(to));
}

function digestOf(lines: string[]): string {
  const words = normalizeTask(
    lines.filter((line) => !/^\s*([-*_=])\1{2,}\s*$/.test(line)).join('\n'),
  );
  return words === '' ? '' : digestText(words.replace(/\s+/g, ' '));
}

function contextOf(lines: string[], headings: PhaseHeading[]): string {
  const starts = [0, ...headings.map(({ endLine }) => endLine)];
  return starts
    .map((start, index) => lines.slice(start, headings[index]?.line).join('\n').trim())
    .filter(Boolean)
    .join('\n\n');
}

function findDuplicates(headings: PhaseHeading[], problems: Problems): void {
  const seen = new Map<string, number>();
  for (const { keyword, id, line } of headings) {
    const first = seen.get(idKey(id));
    if (first === undefined) seen.set(idKey(id), line);
    else {
      problems.add(
        line,
        `${keyword} ${id} has the same id as the one on line ${first + 1}`,
        'Give each phase an id of its own, or reword a heading that is no phase.',
      );
    }
  }
}

function refuseCycle(phases: Phase[], problems: Problems): void {
  const cycle = findCycle(phases);
  const [first] = cycle;
  if (!first) return;
  const chain = cycle.map(({ label, line }) => `${label} (line ${line})`).join(' → ');
  problems.add(
    first.line - 1,
    `The dependencies form a cycle: ${chain} → ${first.label}`,
    'Remove one of them. A phase with no dependency line depends on the one before it, unless it says "Depends on: none".',
  );
  problems.throwIfAny();
}

function noPhases(file: string, { warnings }: Problems): IterateError {
  const message = [`${file} has no phases`, ...warnings.slice(0, 3)].join('\n  ');
  return new IterateError('INVALID_PLAN', message, {
    hint: 'Begin each with a heading such as "## Phase 1: Set up", or have a plan written: claude-iterate plan draft "<goal>"',
  });
}

function tooLarge(
  file: string,
  most: number,
  what: string,
  hint = 'Split it into several plans.',
): IterateError {
  const message = `${file} has more than the limit of ${most.toLocaleString('en')} ${what}`;
  return new IterateError('INVALID_PLAN', message, { hint });
}
