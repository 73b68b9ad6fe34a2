import { shellJoin } from '@ci/schema';
import { type Block, codeSpans, type Heading, listUnder, plainText } from './markdown.js';
import { type PlanText, within } from './plan-text.js';
import type { Problems } from './problems.js';

const CHECK_LABEL = /^(?:\[[ x]\]|[^\p{L}\p{N}`])*?(\*\*|__)?checks?(?:\1)? ?:(?:\1)?(.*)$/iu;

/** Matches lines that make sense only as part of a script, together with the lines after them. */
const IS_SCRIPT = /^(?:cd|export|source|set|for|while|if|case|\.)\s|^\w+=\S*$|<<|(?:&&|\|)$/m;

const ENDS_VALIDATION = /^\P{L}*(?:phase|task|step|validation command)/iu;

type Validation = Pick<Heading, 'line' | 'level'> & { commands: string[] };

const isValidation = ({ source }: Heading): boolean =>
  /valid/i.test(source) && /^\P{L}*validation commands?\P{L}*$/iu.test(plainText(source));

/** The commands of the `**Check:**` lines among some blocks. */
export function findChecks(blocks: Block[], problems: Problems): string[] {
  return blocks.flatMap(({ kind, line, source }, index) => {
    const [, bold, value] = (kind === 'text' && CHECK_LABEL.exec(source.slice(0, 10_000))) || [];
    // Without the bold, `Check: that the page loads` is an instruction like any other.
    if (value === undefined || (!bold && !/^`[^`]+`$/.test(value.trim()))) return [];
    const next = blocks[index + 1];
    const below = next?.kind === 'code' ? [next] : listUnder(blocks, index);
    const commands =
      value.trim() === ''
        ? below.flatMap((it) => commandsOf(it, problems))
        : commandsInLine(value, line, problems);
    if (commands.length === 0)
      problems.warn(line, 'This check has no command in backticks, so nothing is run for it');
    return commands;
  });
}

/** Each `Validation Commands` section, with the commands that it lists. A phase's heading ends it too. */
export function findValidationSections(text: PlanText, problems: Problems): Validation[] {
  const sections = text.headings.filter(isValidation).map(({ line, endLine, level }) => {
    const blocks = within(text.blocks, { line: line + 1, endLine });
    const end = blocks.findIndex((it) => it.kind === 'heading' && ENDS_VALIDATION.test(it.source));
    const listed = blocks.slice(0, end < 0 ? undefined : end);
    return { line, level, commands: listed.flatMap((it) => commandsOf(it, problems)) };
  });
  for (const { line } of sections.filter(({ commands }) => commands.length === 0))
    problems.warn(line, 'This section lists no command in backticks, so nothing is run for it');
  return sections;
}

function commandsOf(block: Block, problems: Problems): string[] {
  if (block.kind === 'code') return commandsInFence(block.source);
  const isListed = block.kind === 'text' && (block.startsItem || /^`.*`$/.test(block.source));
  return isListed ? commandsInLine(block.source, block.line, problems) : [];
}

/** Matches the words that may stand between two commands that are both meant as checks. */
const JOINER =
  /^\s*(?:(?:must |should )?(?:pass(?:es)?|succeeds?|is (?:clean|green)|exits 0))?[\s,;.&]*(?:and|then|and then)?\s*$/i;

/**
 * The first code span of a line, and those that are listed straight after it. Later spans are taken
 * for remarks.
 */
function commandsInLine(source: string, line: number, problems: Problems): string[] {
  const spans = codeSpans(source);
  const isFolder = spans.length > 1 && /\b(?:in|from|under) $/i.test(spans[0]?.before ?? '');
  const cd = isFolder ? `${shellJoin(['cd', spans.shift()?.code ?? ''])} && ` : '';
  const end = spans.findIndex(({ before }, index) => index > 0 && !JOINER.test(before));
  for (const { code } of end < 0 ? [] : spans.slice(end).filter((it) => it.code.includes(' ')))
    problems.warn(
      line,
      `\`${code}\` is taken for a remark. If it is a check, give it a line of its own`,
    );
  return spans.slice(0, end < 0 ? undefined : end).flatMap(({ code }) => (code ? cd + code : []));
}

function commandsInFence(source: string): string[] {
  const lines = source
    .replace(/\s*\\\n\s*/g, ' ')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'));
  // In a shell transcript, a line with no prompt is output.
  const typed = lines.filter((line) => line.startsWith('$ ')).map((line) => line.slice(2));
  const commands = typed.length > 0 ? typed : lines;
  if (commands.length < 2 || !IS_SCRIPT.test(commands.join('\n'))) return commands;
  return [`set -e\n${typed.length > 0 ? typed.join('\n') : source.trim()}`];
}
