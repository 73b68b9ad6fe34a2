import { addTo } from '../add-to.js';
import { toSections } from '../parse/heading-section.js';
import { type PhaseHeading, toPhaseHeading } from '../parse/headings.js';
import { type Heading, plainText } from '../parse/markdown.js';
import { markOfTitle } from '../parse/marks.js';
import { countLines, type PlanText, within } from '../parse/plan-text.js';
import { wordsFor } from '../parse/read-heading.js';
import type { Reading } from '../parse/sections.js';
import { isAboutWork, isToDoList, namesSteps } from '../parse/steps-heading.js';

const NUMBERED = /^[^\p{L}\p{N}]*(\d+(?:\.\d+)*)(?:[.):]? +|[.、](?=\p{L}))(.*)/u;
/** In a longer file, numbered headings straight under the title are more often chapters than steps. */
const SHORT_FILE_LINES = 40;
/** A series of headings that has one of these titles is a document's chapters, and not its steps. */
const CHAPTER =
  /^\P{L}*(?:\S+ )?(?:overview|summary|introduction|background|context[oe]?|concept|mission|vision|purpose|problem|goals?|objectives?|objetivos?|scope|requirements|architecture|arquite[ck]?tura|stack|risks|questions|decisions)\b|概述|概要|背景|目[标的]|架构|개요|목표|배경|обзор|цель|архитектура/iu;

/**
 * OpenSpec's `tasks.md` has `## 2. Title`, holding `- [ ] 2.1`. Other numbered headings are chapters, unless most of them hold
 * boxes, some are marked as done, the heading above calls them steps, or their numbers carry on from one section to the next.
 */
export function numberedReadings(text: PlanText): Reading[] {
  const allSeries = findSeries(text);
  const holdsOwnTask = (it: PhaseHeading): boolean =>
    within(text.boxes, it).some(({ title }) => title.startsWith(`${it.id}.`));
  const openSpec = allSeries.find((headings) => headings.some(holdsOwnTask));
  if (openSpec) return [toReading(text, withBoxes(text, openSpec), 'OpenSpec')];
  const ticked = allSeries.find((series) => {
    const boxes = series.reduce((sum, it) => sum + within(text.boxes, it).length, 0);
    const holders = withBoxes(text, series).length;
    return holders > Math.max(1, series.length / 2) && boxes > text.boxes.length / 2;
  });
  if (ticked) return [toReading(text, withBoxes(text, ticked))];
  const named = allSeries.filter((series) => {
    const marked = text.boxes.length > 0 ? [] : series.filter(({ title }) => markOfTitle(title));
    const isMarked = marked.length > (hasChapter(series) ? series.length / 2 : 0);
    return series.length > 1 && (isMarked || namesSteps(series[1]?.heading.parent));
  });
  if (named.length === 1) return named.map((it) => toReading(text, it));
  const all = allSeries.flat();
  const isOneList = allSeries.length > 1 && all.every(({ id }, at) => id === String(at + 1));
  return isOneList && text.boxes.length === 0 ? [toReading(text, all)] : [];
}

/** Each series of numbered headings in which none has the title of a chapter. The longest is a guess if it fills a third of the file, outside such a chapter. */
export function bareReadings(text: PlanText): Reading[] {
  const allSeries = findSeries(text).sort((a, b) => countLines(b) - countLines(a));
  return allSeries.flatMap((it, at): Reading[] => {
    const { level = 1, source = '' } = it[0]?.heading.parent ?? {};
    const isLongest = at === 0 && countLines(it) >= text.lines.length / 3;
    const kind = isLongest && !(level > 1 && CHAPTER.test(source)) ? 'tasks' : 'aside';
    if (it.length < 2 || hasChapter(it)) return [];
    const mayBeOneStep = kind === 'tasks' && level === 1 && text.lines.length > SHORT_FILE_LINES;
    return [{ ...toReading(text, it), kind, isGuess: true, mayBeOneStep }];
  });
}

/** The sections of a to-do list, or of a heading such as "Proposed changes", unless they are chapters. */
export function outlineReadings(text: PlanText): Reading[] {
  const above = isToDoList(text) ? text.headings[0] : text.headings.find(namesSteps);
  const steps = text.headings
    .filter((it) => it.parent === above && !isAboutWork(it) && !/^\W*notes$/i.test(it.source))
    .map((it, at) => toPhaseHeading(it, wordsFor(String(at + 1), plainText(it.source))));
  if (!above || steps.length < 2 || hasChapter(steps)) return [];
  const mayBeOneStep = /roadmap/i.test(above.source);
  return [{ ...toReading(text, steps, 'sections'), mayBeOneStep }];
}

function hasChapter(series: PhaseHeading[]): boolean {
  return series.some(({ title, heading }) => CHAPTER.test(title) || namesSteps(heading));
}

function toReading(text: PlanText, series: PhaseHeading[], format = 'numbered sections'): Reading {
  return { format, kind: 'tasks', steps: toSections(text, series) };
}

function withBoxes(text: PlanText, series: PhaseHeading[]): PhaseHeading[] {
  return series.filter((it) => within(text.boxes, it).length > 0);
}

/** The numbered headings under each parent heading, unless they repeat a number. */
function findSeries({ headings }: PlanText): PhaseHeading[][] {
  const allSeries = new Map<Heading | undefined, PhaseHeading[]>();
  for (const heading of headings) {
    const [, id, title = ''] = NUMBERED.exec(plainText(heading.source)) ?? [];
    if (id) addTo(allSeries, heading.parent, toPhaseHeading(heading, wordsFor(id, title)));
  }
  return [...allSeries.values()].filter(
    (series) => new Set(series.map(({ id }) => id)).size === series.length,
  );
}
