import { findPhaseSeries, isFirst, isUsualWord } from '../parse/choose-phases.js';
import { toSections } from '../parse/heading-section.js';
import { LINE_LEVEL, type PhaseHeading } from '../parse/headings.js';
import { countLines, type PlanText, within } from '../parse/plan-text.js';
import { MAX_PHASES, type Problems } from '../parse/problems.js';
import type { Reading } from '../parse/sections.js';
import { namesSteps } from '../parse/steps-heading.js';

/** Each series of headings such as `Phase 2: Cart`, in any language. */
export function phaseReadings(text: PlanText, problems: Problems): Reading[] {
  const allSeries = findPhaseSeries(text);
  problems.refuseIfPast(MAX_PHASES, allSeries[0]?.length ?? 0, 'phases');
  return allSeries.map((headings) => {
    const [isGuess, steps] = [isDoubtful(text, headings), toSections(text, headings)];
    return { format: 'Markdown phases', kind: 'series', isGuess, mayBeOneStep: isGuess, steps };
  });
}

/** A lone `Week 0`, a `Phase 2` of later work or an unusual word may not be the plan, if a long file lies around it. */
function isDoubtful(text: PlanText, headings: PhaseHeading[]): boolean {
  const [first] = headings;
  const boxes = headings.flatMap((it) => within(text.boxes, it));
  if (first?.heading.level === LINE_LEVEL && boxes.length < text.boxes.length / 2) return true;
  const isUsual = isUsualWord(first?.keyword ?? '') || namesSteps(first?.heading.parent);
  const isPlain = isUsual && isFirst(first);
  if (isPlain && headings.length > 2) return false;
  const lines = countLines(headings);
  const mostAround = Math.max(20, (isPlain ? 8 : isUsual ? 4 : 1) * lines);
  return boxes.length === 0 && text.lines.length - lines > mostAround;
}
