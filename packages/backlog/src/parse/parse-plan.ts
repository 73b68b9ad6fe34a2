import { digestText, oneLine } from '@ci/files';
import { clip, IterateError, listSome } from '@ci/schema';
import { beads } from '../formats/beads.js';
import { bmadStory, checklist, kiro } from '../formats/checklist.js';
import type { Backlog, Format, Item } from '../formats/format.js';
import { gsd } from '../formats/gsd.js';
import { looksLikeJson } from '../formats/json.js';
import { listedSteps, plainList } from '../formats/listed-steps.js';
import { bareSections, numberedSections, openSpec } from '../formats/numbered-sections.js';
import { phases as markdownPhases } from '../formats/phases.js';
import { otherStories, ralph } from '../formats/ralph.js';
import { specKit } from '../formats/spec-kit.js';
import { taskMaster } from '../formats/task-master.js';
import { findCycle } from '../graph.js';
import { normalizeTask } from '../normalize-task.js';
import { PlanText } from './plan-text.js';
import { MAX_CHECKS, MAX_LINES, MAX_PHASES, offerDraft, Problems } from './problems.js';

export interface Plan {
  /** The name of the format that the file was read as. */
  format: string;
  phases: Phase[];
  /** The checks that the file lists for every phase. */
  checks: string[];
  /** All the text of the file that is in no phase. */
  context: string;
  /** The open boxes that are in no phase. */
  openBoxes: string[];
  warnings: string[];
}

export interface Phase
  extends Pick<Item, 'id' | 'label' | 'title' | 'text' | 'agent' | 'mark' | 'tick'> {
  /** The line on which the phase begins, counted from 1. */
  line: number;
  /**
   * A digest of the phase's text, which renumbering, retitling or ticking a box does not change. It
   * is empty if the phase has no other text.
   */
  digest: string;
  dependsOn: string[];
  /** Whether the file says what the phase depends on. */
  hasStatedDependencies: boolean;
  checks: string[];
}

// The first format that accepts a file reads it, so the more specific formats come first.
const JSON_FORMATS = [beads, ralph, taskMaster, otherStories];
const MARKDOWN_FORMATS = [
  gsd,
  specKit,
  markdownPhases,
  bmadStory,
  openSpec,
  numberedSections,
  kiro,
  checklist,
  bareSections,
  listedSteps,
  plainList,
];

const MAX_TITLE_LENGTH = 500;

/**
 * Reads a plan or a backlog, in whichever format it is. `file` is the name that messages give it. Pure.
 * @throws IterateError with the line of each problem.
 */
export function parsePlan(source: string, file: string, { independent = false } = {}): Plan {
  const problems = new Problems(file);
  const text = new PlanText(source);
  problems.refuseIfPast(MAX_LINES, text.lines.length, 'lines');
  const found = readFirst(looksLikeJson(text) ? JSON_FORMATS : MARKDOWN_FORMATS, text, problems);
  problems.throwIfAny();
  if (!found || found.items.length === 0) throw noPhases(file, problems);
  const { format, items, context = '', openBoxes = [] } = found;
  problems.refuseIfPast(MAX_PHASES, items.length, 'phases');

  const phases = toPhases(items, independent, problems);
  problems.throwIfAny();
  refuseCycle(phases, problems);
  const checks = [...new Set(found.checks)];
  problems.refuseIfPast(
    MAX_CHECKS,
    checks.length * phases.length,
    'checks, with a shared one counted for every phase',
    'Put the shared checks into one script.',
  );
  return { format, phases, checks, context, openBoxes, warnings: problems.warnings };
}

function readFirst(
  formats: Format[],
  text: PlanText,
  problems: Problems,
): (Backlog & { format: string }) | undefined {
  for (const format of formats) {
    const backlog = format.read(text, problems);
    if (backlog) return { ...backlog, format: format.name };
  }
  return undefined;
}

/** An item that states no dependency depends on the one before it, unless they are all independent. */
function toPhases(items: Item[], independent: boolean, problems: Problems): Phase[] {
  const firsts = new Map(items.toReversed().map((item) => [item.id, item]));
  return items.map((item, index) => {
    const { id, label, line, text, agent, mark, tick } = item;
    const first = firsts.get(id);
    if (first && first !== item)
      problems.add(
        line,
        `${label} has the same id as the one on line ${first.line + 1}`,
        'Give each an id of its own.',
      );
    // A finished phase may depend on one that has since been deleted.
    for (const unknown of mark ? [] : (item.dependsOn ?? []).filter((it) => !firsts.has(it)))
      problems.add(
        line,
        `${label} depends on ${unknown}, which is not in the file`,
        `Remove that dependency, or name one that is there: ${listSome(
          items.map((it) => it.id),
          12,
        )}.`,
      );
    const implied = independent
      ? []
      : items.slice(Math.max(0, index - 1), index).map((it) => it.id);
    return {
      id,
      label,
      title: clip(oneLine(item.title), MAX_TITLE_LENGTH) || label,
      line: line + 1,
      text,
      digest: digestOf(item.coreText),
      dependsOn: [...new Set(item.dependsOn ?? implied)].filter((it) => firsts.has(it)),
      hasStatedDependencies: item.dependsOn !== undefined,
      checks: [...new Set(item.checks)],
      agent,
      mark,
      tick,
    };
  });
}

function digestOf(coreText: string): string {
  const lines = coreText.split('\n').filter((line) => !/^\s*([-*_=])\1{2,}\s*$/.test(line));
  const words = normalizeTask(lines.join('\n'));
  return words === '' ? '' : digestText(words.replace(/\s+/g, ' '));
}

function refuseCycle(phases: Phase[], problems: Problems): void {
  const cycle = findCycle(phases);
  const [first] = cycle;
  if (!first) return;
  const chain = cycle.map(({ label, line }) => `${label} (line ${line})`);
  const implied = cycle.every((it) => it.hasStatedDependencies)
    ? ''
    : ' A phase with no dependency line depends on the one before it, unless it says "Depends on: none".';
  problems.add(
    first.line - 1,
    `The dependencies form a cycle: ${clip(chain.join(' → '), 1000)} → ${first.label}`,
    `Remove one of them.${implied}`,
  );
  problems.throwIfAny();
}

function noPhases(file: string, { warnings }: Problems): IterateError {
  const message = [`${file} has no phases`, ...warnings.slice(0, 3)].join('\n  ');
  return new IterateError('INVALID_PLAN', message, {
    hint: `Begin each with a heading such as "## Phase 1: Set up", or with a box, "- [ ]". ${offerDraft(file)}`,
  });
}
