import { digestText, oneLine } from '@ci/files';
import { clip, IterateError, listSome } from '@ci/schema';
import { beads } from '../formats/beads.js';
import { BMAD_STORY, boxReadings } from '../formats/checklist.js';
import type { Backlog, Item } from '../formats/format.js';
import { gsd } from '../formats/gsd.js';
import { looksLikeJson } from '../formats/json.js';
import { listReadings, plainListReadings } from '../formats/listed-steps.js';
import { bareReadings, numberedReadings, outlineReadings } from '../formats/numbered-sections.js';
import { phaseReadings } from '../formats/phases.js';
import { ralph, storyReadings } from '../formats/ralph.js';
import { specKit } from '../formats/spec-kit.js';
import { taskMaster } from '../formats/task-master.js';
import { findCycle } from '../graph.js';
import { normalizeTask } from '../normalize-task.js';
import { chooseReading, type ReadingChoice } from './choose-reading.js';
import { warnOfHiddenPhases } from './hidden-phases.js';
import { idKey } from './ids.js';
import { PlanText } from './plan-text.js';
import { MAX_CHECKS, MAX_LINES, MAX_PHASES, offerDraft, Problems } from './problems.js';
import { wordsFor } from './read-heading.js';
import { type Reading, readSections } from './sections.js';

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

const MAX_TITLE_LENGTH = 500;

/**
 * Reads a plan or a backlog, in whichever format it is. `file` is the name that messages give it. Pure.
 * @throws IterateError with the line of each problem, or with the code `AMBIGUOUS_PLAN` until a `reading` is chosen.
 */
export function parsePlan(
  source: string,
  file: string,
  { independent = false, reading }: { independent?: boolean; reading?: ReadingChoice } = {},
): Plan {
  const problems = new Problems(file);
  const text = new PlanText(source);
  problems.refuseIfPast(MAX_LINES, text.lines.length, 'lines');
  const found = read(text, problems, (all) => chooseReading(all, file, reading));
  problems.throwIfAny();
  if (!found || found.items.length === 0) throw noPhases(file, problems);
  const { format, items, context = '', openBoxes = [] } = found;
  problems.refuseIfPast(MAX_PHASES, items.length, 'phases');

  findDuplicates(items, looksLikeJson(text) ? String : idKey, problems);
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

function read(
  text: PlanText,
  problems: Problems,
  choose: (all: Reading[]) => Reading | undefined,
): (Backlog & { format: string }) | undefined {
  const isJson = looksLikeJson(text);
  for (const format of isJson ? [beads, ralph, taskMaster] : [gsd, specKit]) {
    const backlog = format.read(text, problems);
    if (backlog) return { ...backlog, format: format.name };
  }
  const all = isJson ? storyReadings(text, problems) : markdownReadings(text, problems);
  const chosen = choose(all.filter(({ steps }) => steps.length > 0));
  if (!isJson) warnOfHiddenPhases(text, chosen?.kind === 'series' ? chosen.steps : [], problems);
  if (!chosen) return undefined;
  const backlog = chosen.read?.() ?? readSections(text, chosen.steps, problems);
  return { ...backlog, format: chosen.format };
}

/** Every way to read a Markdown file, the likeliest first. */
function markdownReadings(text: PlanText, problems: Problems): Reading[] {
  const [series, boxes] = [phaseReadings(text, problems), boxReadings(text)];
  const tasks = [...numberedReadings(text), ...boxes];
  if (boxes[0]?.format === BMAD_STORY) tasks.reverse();
  const lists = [...listReadings(text), ...plainListReadings(text)];
  const all = [...series, ...tasks, ...bareReadings(text), ...lists];
  if (all.every(({ steps }) => steps.length === 0)) all.push(...outlineReadings(text));
  const whole = { line: 0, endLine: text.lines.length, subPhases: [] };
  const steps = [{ ...wordsFor('1', 'The whole file'), ...whole }];
  if (all.some((it) => it.mayBeOneStep)) all.push({ format: 'one step', kind: 'whole', steps });
  return all;
}

/** An item that states no dependency depends on the one before it, unless they are all independent. */
function toPhases(items: Item[], independent: boolean, problems: Problems): Phase[] {
  const ids = new Set(items.map(({ id }) => id));
  return items.map((item, index) => {
    const { id, label, line, text, agent, mark, tick } = item;
    // A finished phase may depend on one that has since been deleted.
    for (const unknown of mark ? [] : (item.dependsOn ?? []).filter((it) => !ids.has(it)))
      problems.add(
        line,
        `${label} depends on ${unknown}, which is not in the file`,
        `Remove that dependency, or name one that is there: ${listSome([...ids], 12)}.`,
      );
    const previous = independent ? undefined : items[index - 1];
    const implied = previous ? [previous.id] : [];
    return {
      id,
      label,
      title: clip(oneLine(item.title), MAX_TITLE_LENGTH) || label,
      line: line + 1,
      text,
      digest: digestOf(item.coreText),
      dependsOn: [...new Set(item.dependsOn ?? implied)].filter((it) => ids.has(it)),
      hasStatedDependencies: item.dependsOn !== undefined,
      checks: [...new Set(item.checks)],
      agent,
      mark,
      tick,
    };
  });
}

/** A tool's ids are exact. In Markdown, `01` and `1` are the same. */
function findDuplicates(items: Item[], keyOf: (id: string) => string, problems: Problems): void {
  const firsts = new Map(items.toReversed().map((item) => [keyOf(item.id), item]));
  const remedy = 'Give each an id of its own, or reword what is no phase.';
  for (const it of items) {
    const first = firsts.get(keyOf(it.id)) ?? it;
    const message = `${it.label} has the same id as the one on line ${first.line + 1}`;
    if (first !== it) problems.add(it.line, message, remedy);
  }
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
