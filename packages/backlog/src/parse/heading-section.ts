import type { Box } from '@ci/status/internal';
import { DONE, type Edit, type Mark } from '../formats/format.js';
import type { PhaseHeading } from './headings.js';
import { plainText } from './markdown.js';
import {
  findMarkAbove,
  findStruckOut,
  isOpen,
  isTicked,
  markOfTitle,
  readStatus,
} from './marks.js';
import { type IndexEntry, readIndex } from './phase-index.js';
import { type PlanText, within } from './plan-text.js';
import { type Section, tickBox } from './sections.js';

type Status = NonNullable<ReturnType<typeof readStatus>> & { line: number };

/** Within a phase, the boxes under a heading that matches one of these are not the agent's work. */
const PREREQUISITES_HEADING = /^\W*pre-?req/i;
const MANUAL_WORK_HEADING = /\bmanual (?:verif|test|check|step|qa)|\bby hand\b/i;

/**
 * Turns phase headings into sections, each with its mark and the edits that would tick it. A mark
 * may come from the heading, a status line, the boxes or an index.
 */
export function toSections(text: PlanText, phases: PhaseHeading[]): Section[] {
  const index = readIndex(text, phases);
  return phases.map((phase) => toSection(text, phase, index.get(phase)));
}

function toSection(text: PlanText, phase: PhaseHeading, entry?: IndexEntry): Section {
  const parts = [phase, ...phase.repeats];
  const below = parts.flatMap(({ line, endLine }) =>
    within(text.headings, { line: line + 1, endLine }),
  );
  const boxesUnder = (pattern: RegExp): Set<Box> =>
    new Set(below.flatMap((it) => (pattern.test(it.source) ? within(text.boxes, it) : [])));
  const prerequisites = boxesUnder(PREREQUISITES_HEADING);
  const manualBoxes = boxesUnder(MANUAL_WORK_HEADING);
  const all = parts.flatMap((it) => within(text.boxes, it));
  const boxes = all.filter((it) => !prerequisites.has(it));
  const open = boxes.filter(isOpen);
  const byHand = open.filter((it) => manualBoxes.has(it));
  const status = findStatus(text, phase);

  const isAllTicked = open.length === 0 && boxes.some((it) => isTicked(it) && !it.isOptional);
  const reason =
    (isAllTicked && 'all its boxes are ticked') ||
    (entry?.isDone && "done by the plan's list of phases");
  // A tick in a repeated heading is only decoration if open boxes follow it, as in a list of
  // success criteria.
  const records = phase.repeats.filter((it) => !within(text.boxes, it).some(isOpen));
  const mark =
    [phase, ...records].map(markOfHeading).find(Boolean) ??
    (status ? status.mark : reason ? { reason, isImplied: true } : undefined);

  const own = [
    ...open.filter((it) => !manualBoxes.has(it)),
    ...(entry?.box && !entry.isDone ? [entry.box] : []),
  ];
  const tick = own.map((box) => tickBox(text, box));
  if (status?.column !== undefined) tick.push(completeStatus(text, status, status.column));
  const isEnough = status
    ? status.column !== undefined
    : entry?.box || (own.length > 0 && byHand.length === 0);
  if (!mark && !isEnough) tick.push(tickHeading(text, phase));
  return { ...phase, mark, tick, byHand };
}

function markOfHeading({ heading }: PhaseHeading): Mark | undefined {
  const { source, parent } = heading;
  if (findStruckOut(source)) return DONE;
  return markOfTitle(plainText(source)) ?? findMarkAbove(parent) ?? findMarkAbove(heading);
}

/**
 * The phase's own status line. If there are several, or the line is under a sub-heading, they
 * describe the phase's parts and are ignored.
 */
function findStatus(text: PlanText, phase: PhaseHeading): Status | undefined {
  const blocks = within(text.blocks, { line: phase.line + 1, endLine: phase.endLine });
  const end = blocks.findIndex(({ kind }) => kind === 'heading');
  const found = blocks.slice(0, end < 0 ? undefined : end).flatMap((block) => {
    const isOwn = block.kind === 'text' && block.depth <= 1;
    const status = isOwn && readStatus(text.lines[block.line] ?? '');
    return status ? { ...status, line: block.line } : [];
  });
  return found.length === 1 ? found[0] : undefined;
}

function completeStatus(text: PlanText, { line, value }: Status, column: number): Edit {
  const isEnglish = /status/i.test(text.lines[line] ?? '');
  const offset = text.offsetOf(line, column);
  return { offset, length: value.length, content: isEnglish ? 'Complete' : '✅' };
}

function tickHeading(text: PlanText, { line }: PhaseHeading): Edit {
  const end = (text.lines[line] ?? '').replace(/(?:\s#+)?\s*$/, '').length;
  const offset = text.offsetOf(line, end);
  return text.source.endsWith('[ ]', offset)
    ? { offset: offset - 2, length: 1, content: 'x' }
    : { offset, length: 0, content: ' ✅' };
}
