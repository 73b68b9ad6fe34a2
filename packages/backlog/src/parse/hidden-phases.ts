import { idKey } from './ids.js';
import { type Block, plainText } from './markdown.js';
import type { PlanText } from './plan-text.js';
import type { Problems } from './problems.js';
import { KEYWORDS, readHeading } from './read-heading.js';
import type { Section } from './sections.js';

/**
 * Matches a line that is meant as a heading: a misplaced `#`, one with no space after it, an HTML
 * heading, or a line all in bold.
 */
const LOOKALIKE =
  /^[\s>*+-]*(?:<!--\s*)?#+\s*(.*)|^\s*(?:<details\b[^>]*>\s*)?<(?:h\d|summary)\b[^>]*>(.*)|^(\*\*[^*]+\*\*):?\s*$/;
/** An item of a list, or a row of a table. */
const LISTED = /^(?:[-*+] (?:\[ \] )?|\| *)([^|]*)/;
const UNNUMBERED = /^\W*((?:final|last|bonus|extra|optional) phase)\b/i;

/**
 * Warns of lines that look like phases but are not read as phases. Skipping one silently would
 * complete a run with work undone.
 */
export function warnOfHiddenPhases(text: PlanText, phases: Section[], problems: Problems): void {
  const all = phases.flatMap((it) => [it, ...it.subPhases]);
  const ids = new Set(all.map(({ id }) => idKey(id)));
  const read = new Set(all.map(({ line }) => line));
  const words = (phases[0] ? [phases[0].keyword] : KEYWORDS).map((it) => it.toLowerCase());
  const numbers = new Set(phases[0] ? phases.map(({ id }) => Number(id)) : [-1, 0]);
  // Any words may stand before a phase's name, if a colon follows it.
  const prefix = new RegExp(String.raw`^.*?\P{L}(?=(?:${words.join('|')}) \d[\w.]*:)`, 'iu');
  const { blocks } = text;
  let next = 0;

  for (const [line, source] of text.lines.entries()) {
    while ((blocks[next]?.line ?? Number.POSITIVE_INFINITY) <= line) next += 1;
    const last = blocks[next - 1];
    const block = last && covers(last, line) ? last : undefined;
    const [, ...forms] = LOOKALIKE.exec(source.slice(0, 1000)) ?? [];
    const entry =
      phases.length > 0 && block?.kind === 'text' ? LISTED.exec(source)?.[1] : undefined;
    const heading = block?.kind === 'heading' ? block.source : (forms.find(Boolean) ?? entry);
    if (!heading || read.has(line)) continue;

    const isHeading = block?.kind === 'heading';
    const found = readHeading(isHeading ? plainText(heading).replace(prefix, '') : heading);
    const { keyword = '', id = '', label, isLoose } = found ?? {};
    const isMissed = words.includes(keyword.toLowerCase()) && !ids.has(idKey(id));
    const name = isMissed ? label : isHeading && UNNUMBERED.exec(heading)?.[1];
    const isAside = isHeading && isMissed && !isLoose && !prefix.test(plainText(heading));
    if (!name || isAside) continue;
    // A code block may quote a plan, and a list may mention another. Either gets a warning only if
    // it has the phase that would come next.
    const isMention = block?.kind === 'code' || heading === entry;
    if (isMention && (isLoose || !numbers.has(Number(id) - 1))) continue;
    numbers.add(Number(id));
    problems.warn(line, `${name} is not read as a phase. ${remedyFor(name, block)}`);
  }
}

function covers(block: Block, line: number): boolean {
  return block.kind === 'heading' || block.kind === 'text'
    ? block.line === line
    : line < block.endLine;
}

function remedyFor(name: string, block: Block | undefined): string {
  const opening = `line ${(block?.line ?? 0) + 1}`;
  switch (block?.kind) {
    case 'heading':
      return 'Begin its heading with the word, one id and a colon, as in "Phase 7: Title"';
    case 'code':
    case 'unclosed-code':
      return `If it is one, close the code fence that opens on ${opening} before it`;
    case 'html':
      return block.source.trimStart().startsWith('<!--')
        ? `If it is one, close the comment that opens on ${opening} before it`
        : `Write it as "## ${name}: Title", after a blank line and outside the HTML on ${opening}`;
    default:
      return `Begin its line with "## ${name}: Title"`;
  }
}
