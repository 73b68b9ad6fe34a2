import { DONE, type Edit, type Mark } from '../formats/format.js';
import type { PhaseHeading } from './headings.js';
import { plainText } from './markdown.js';
import { isOpen, isTicked, markOfRemark, markOfTitle, readStatus } from './marks.js';
import { type PlanText, within } from './plan-text.js';
import { type Section, tickBox } from './sections.js';

type Status = NonNullable<ReturnType<typeof readStatus>> & { line: number };

/** A phase with its mark, and the edits that would mark it. Its heading, its status line and its boxes each have a say. */
export function toSection(text: PlanText, phase: PhaseHeading): Section {
  const parts = [phase, ...phase.repeats];
  const boxes = parts.flatMap((it) => within(text.boxes, it));
  const open = boxes.filter(isOpen);
  const status = findStatus(text, phase);
  const isAllTicked = open.length === 0 && boxes.some((it) => isTicked(it) && !it.isOptional);
  const ofBoxes = isAllTicked ? { reason: 'all its boxes are ticked', isImplied: true } : undefined;
  const mark = parts.map(markOfHeading).find(Boolean) ?? (status ? status.mark : ofBoxes);

  const ticks = open.map((box) => tickBox(text, box));
  if (status && !status.mark) ticks.push(completeStatus(text, status));
  return {
    ...phase,
    mark:
      mark === DONE && open.length > 0
        ? { reason: `${mark.reason}, though not all its boxes are ticked` }
        : mark,
    tick: ticks.length > 0 || mark ? ticks : [tickHeading(text, phase)],
  };
}

function markOfHeading({ heading: { source, parent } }: PhaseHeading): Mark | undefined {
  if (/^~~.*~~$/.test(source)) return DONE;
  return markOfTitle(plainText(source)) ?? (parent && markOfRemark(plainText(parent.source)));
}

/** The phase's own status line. Where it has several, or one under a heading of its own, they are those of its parts. */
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

function completeStatus(text: PlanText, { line, column, value }: Status): Edit {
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
