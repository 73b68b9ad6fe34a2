import { findPhaseSeries } from '../parse/choose-phases.js';
import { toSections } from '../parse/heading-section.js';
import { type PhaseHeading, toPhaseHeading } from '../parse/headings.js';
import { warnOfHiddenPhases } from '../parse/hidden-phases.js';
import { titleKey } from '../parse/ids.js';
import { plainText } from '../parse/markdown.js';
import { type PlanText, within } from '../parse/plan-text.js';
import { wordsFor } from '../parse/read-heading.js';
import { readSections } from '../parse/sections.js';
import type { Format, Item } from './format.js';

const TASK_ID = /^T\d{3}/;
const PHASES =
  /\bphases? (\d+)(?:(\+)| ?(?:[-–]|to) ?(?:phase )?(\d+)|((?:(?:, ?| and | & )\d+)+))?/gi;
const STORY = /\b(?:US ?|user story |story )(\d+)/gi;
const NEEDS =
  /\b(?:depends? on|requires?|(?:start|begin)s? after|blocked by|builds on|needs)\b(.*)/i;
/** From one of these words onwards, a sentence is about what the phase does not wait for. */
const REMARK =
  /\b(?:blocks|no depend|independent|in parallel|may integrate|can (?:then|run|proceed))/i;

/** spec-kit's `tasks.md`: phases that hold `- [ ] T001`, and a closing section on their order. */
export const specKit: Format = {
  name: 'spec-kit',
  read(text, problems) {
    const hasPhases = text.headings.some(({ source }) => /^\W*phase \d+:/i.test(source));
    if (!hasPhases || !text.boxes.some(({ title }) => TASK_ID.test(title))) return undefined;
    const [numbered = []] = findPhaseSeries(text);
    const headings = [...numbered, ...findFinalPhase(text, numbered)];
    const sections = toSections(text, headings);
    warnOfHiddenPhases(text, sections, problems);
    const backlog = readSections(text, sections, problems);
    const stated = readClosingSection(text, backlog.items);
    const items = backlog.items.map((it) => ({ ...it, dependsOn: it.dependsOn ?? stated.get(it) }));
    return { ...backlog, items };
  },
};

/** spec-kit's template heads its last phase `Final Phase:`, with no number. */
function findFinalPhase({ headings }: PlanText, numbered: PhaseHeading[]): PhaseHeading[] {
  const heading = headings.find(
    ({ source, line }) => /^final phase:/i.test(source) && line >= (numbered.at(-1)?.endLine ?? 0),
  );
  if (!heading) return [];
  const title = plainText(heading.source).replace(/^.*?: */, '');
  return [toPhaseHeading(heading, { ...wordsFor('final', title, 'Phase'), label: 'Final Phase' })];
}

/**
 * Reads lines such as `**User Stories (Phase 3+)**: All depend on Foundational`. A phase with no
 * clear line waits for all phases before it, since those may no longer wait for each other.
 */
function readClosingSection(text: PlanText, items: Item[]): Map<Item, string[]> {
  const section = text.headings.find(
    ({ source, line }) => /^\W*dependencies\b/i.test(source) && line > (items.at(-1)?.line ?? 0),
  );
  const needs = new Map<Item, Item[]>();
  for (const block of section ? within(text.blocks, section) : []) {
    if (block.kind !== 'text' || !block.startsItem) continue;
    const [, subject = '', sentence = ''] = /^(.+?): (.*)/.exec(plainText(block.source)) ?? [];
    const subjects = findNamed(subject, items);
    for (const item of subjects) {
      const earlier = items.slice(0, items.indexOf(item));
      const needed = readNeeds(sentence, earlier, subjects);
      if (needed) needs.set(item, [...(needs.get(item) ?? []), ...needed]);
    }
  }
  if (needs.size === 0) return new Map();
  return new Map(
    items.map((item, at) => {
      const needed = needs.get(item) ?? items.slice(0, at);
      return [item, items.filter((it) => needed.includes(it)).map(({ id }) => id)];
    }),
  );
}

/** The earlier phases that a sentence says are needed, or undefined if it is not about dependencies. */
function readNeeds(sentence: string, earlier: Item[], subjects: Item[]): Item[] | undefined {
  const clauses = sentence.split(/ [-–—] |[;.](?: |$)/);
  const needed = clauses.flatMap((clause) => NEEDS.exec(clause.split(REMARK)[0] ?? '')?.[1] ?? []);
  if (needed.length === 0)
    return /^(?:no dependencies|none)\W*(?:$|can)/i.test(sentence) ? [] : undefined;
  return needed.flatMap((words) => {
    const named = findNamed(words, earlier);
    const isPlain = named.length > 0 && !/\b(?:all|stories|T\d{3})\b/i.test(words);
    return isPlain ? named : [...named, ...earlier.filter((it) => !subjects.includes(it))];
  });
}

/** The phases that some words name: by number, by user story, or by the first word of the title. */
function findNamed(words: string, items: Item[]): Item[] {
  const spans = [...words.matchAll(PHASES)].flatMap(([, first, isOpen, last, more = '']) => [
    { from: Number(first), to: isOpen ? Number.POSITIVE_INFINITY : Number(last ?? first) },
    ...(more.match(/\d+/g) ?? []).map((it) => ({ from: Number(it), to: Number(it) })),
  ]);
  const storiesIn = (it: string): unknown[] => [...it.matchAll(STORY)].map(([, number]) => number);
  const stories = storiesIn(words);
  const keys = titleKey(words).split(' ');
  return items.filter(({ id, title }) => {
    const [story] = storiesIn(title);
    const span = spans.find(({ from, to }) => from <= Number(id) && Number(id) <= to);
    // `Phase 3+` means the stories, and not the polish after them.
    if (span) return Number.isFinite(span.to) || story !== undefined;
    if (story !== undefined) return stories.includes(story);
    const [name = ''] = titleKey(title).split(' ');
    return /^(?:setup|foundation(?:al)?|polish)$/.test(name) && keys.includes(name);
  });
}
