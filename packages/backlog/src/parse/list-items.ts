import { type Heading, plainText } from './markdown.js';
import { type PlanText, within } from './plan-text.js';

/**
 * The line after the end of a list item. The item includes the lines that are indented further, and
 * those that continue its sentence.
 */
export function findEnd(
  text: PlanText,
  { line, indent }: { line: number; indent: number },
): number {
  const [first] = within(text.blocks, { line, endLine: line + 1 });
  if (first?.kind === 'heading') return first.endLine;
  let end = line + 1;
  for (let at = end; at < text.lines.length; at++) {
    const source = (text.lines[at] ?? '').replaceAll('\t', '    ');
    if (source.trim() === '') continue;
    const isCarriedOn = at === end && !/^[\s>]*(?:[-*+•#[☐☑☒✅]|\d+[.)]|```)/.test(source);
    if (source.search(/[^\s>]/) <= indent && !isCarriedOn) break;
    end = at + 1;
  }
  return end;
}

/** A sentence that tells an item's agent which heading the item is listed under. */
export function describeListing(heading: Heading | undefined): string {
  return heading && heading.level > 1 ? `It is listed under "${plainText(heading.source)}".` : '';
}
