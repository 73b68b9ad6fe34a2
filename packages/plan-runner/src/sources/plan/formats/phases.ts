import { choosePhases } from '../parse/choose-phases.js';
import { toSections } from '../parse/heading-section.js';
import { warnOfHiddenPhases } from '../parse/hidden-phases.js';
import { readSections } from '../parse/sections.js';
import type { Format } from './format.js';

/** Markdown with a run of headings such as `Phase 2: Cart`, in any language. */
export const phases: Format = {
  name: 'Markdown phases',
  read(text, problems) {
    const headings = choosePhases(text, problems);
    warnOfHiddenPhases(text, headings, problems);
    if (headings.length === 0) return undefined;
    return readSections(text, toSections(text, headings), problems);
  },
};
