import { choosePhases, isUsualWord } from '../parse/choose-phases.js';
import { toSections } from '../parse/heading-section.js';
import type { PhaseHeading } from '../parse/headings.js';
import { warnOfHiddenPhases } from '../parse/hidden-phases.js';
import { containsLine, countLines, type PlanText, within } from '../parse/plan-text.js';
import { KEYWORDS } from '../parse/read-heading.js';
import { readSections } from '../parse/sections.js';
import type { Format } from './format.js';
import { findListedSteps } from './listed-steps.js';

/** Markdown with a series of headings such as `Phase 2: Cart`, in any language. */
export const phases: Format = {
  name: 'Markdown phases',
  read(text, problems) {
    const headings = choosePhases(text, problems);
    const [first] = headings;
    if (first && isDoubtful(text, headings)) {
      const [listed] = findListedSteps(text) ?? [];
      if (listed && !headings.some(containsLine(listed.line))) return undefined;
      problems.warnOfGuess(
        first.line,
        `${first.label} and any headings like it are read as the steps`,
      );
    }
    warnOfHiddenPhases(text, headings, problems);
    return first && readSections(text, toSections(text, headings), problems);
  },
};

/**
 * A lone `Week 0`, or a series with an unusual word, may not be the plan if most of the file lies
 * outside it.
 */
function isDoubtful(text: PlanText, headings: PhaseHeading[]): boolean {
  const keyword = headings[0]?.keyword ?? '';
  if (KEYWORDS.includes(keyword) || (isUsualWord(keyword) && headings.length > 1)) return false;
  const lines = countLines(headings);
  const hasBoxes = headings.some((it) => within(text.boxes, it).length > 0);
  return !hasBoxes && lines < text.lines.length / 2;
}
