import MarkdownIt from 'markdown-it';

/** The parts of a Markdown file that matter to a plan. `line` counts from 0. */
export type Block = Heading | TextLine | Verbatim;

export interface Heading {
  kind: 'heading';
  line: number;
  level: number;
  source: string;
  /** The line of the next heading of the same or a higher level. */
  endLine: number;
  parent?: Heading;
}

/** One line of a paragraph. */
export interface TextLine {
  kind: 'text';
  line: number;
  /** How many lists the line is nested in. */
  depth: number;
  startsItem: boolean;
  source: string;
}

interface Verbatim {
  kind: 'code' | 'unclosed-code' | 'html';
  line: number;
  endLine: number;
  source: string;
}

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n[\w"'-]+ *[:=][^]*?\n(?:\1|\.\.\.)[ \t]*(?=\n|$)/;

// The block parser reads a table's rows as plain lines. Inline markup is parsed only on demand.
const blockParser = new MarkdownIt({ html: true }).disable(['table', 'inline', 'text_join']);
const inlineParser = new MarkdownIt({ html: true });

/** The blocks of a text whose lines end in LF. A heading in a quote or a list is just text. */
export function readBlocks(text: string): Block[] {
  const body = text
    .replace(FRONT_MATTER, (matter) => matter.replace(/[^\n]/g, ''))
    // On a Mac, the key that types `#` also makes the next space a no-break one.
    .replace(/^(#{1,6})\u00a0/gm, '$1 ');
  const lines = body.split('\n');
  const tokens = blockParser.parse(body, {});
  const blocks: Block[] = [];
  let depth = 0;
  let open: Heading | undefined;
  for (const [index, { type, content: source, map, markup }] of tokens.entries()) {
    const [line = 0, end = 0] = map ?? [];
    const opener = tokens[index - 1];
    if (type === 'list_item_open') depth += 1;
    else if (type === 'list_item_close') depth -= 1;
    else if (type === 'html_block') blocks.push({ kind: 'html', line, endLine: end, source });
    else if (type === 'fence') {
      const isClosed = end - line > 1 && lines[end - 1]?.includes(markup);
      blocks.push({ kind: isClosed ? 'code' : 'unclosed-code', line, endLine: end, source });
    } else if (type !== 'inline') continue;
    else if (
      opener?.type === 'heading_open' &&
      opener.level === 0 &&
      !(opener.markup === '-' && isMeantAsRule(source, lines[end]))
    ) {
      const level = Number(opener.tag.slice(1));
      for (; open && open.level >= level; open = open.parent) open.endLine = line;
      open = { kind: 'heading', line, endLine: lines.length, level, source, parent: open };
      blocks.push(open);
    } else {
      const opensItem = tokens[index - 2]?.type === 'list_item_open';
      for (const [at, part] of source.split('\n').entries()) {
        const startsItem = opensItem && at === 0;
        blocks.push({ kind: 'text', line: line + at, depth, startsItem, source: part });
      }
    }
  }
  return blocks;
}

/** Blanks the fences within a block of quoted Markdown, since one of them would end it. */
export function withoutInnerFences(lines: string[]): string {
  let depth = 0;
  const kept = lines.map((line) => {
    const info = /^\s*`{3,}([^`]*)$/.exec(line)?.[1]?.trim();
    if (info === undefined || (depth === 0 && !/^(?:markdown|md)$/i.test(info))) return line;
    depth += info ? 1 : -1;
    return depth > (info ? 1 : 0) ? '' : line;
  });
  return (depth === 0 ? kept : lines).join('\n');
}

/** Markdown makes a heading of any paragraph above `---`. People mostly mean a dividing line. */
function isMeantAsRule(paragraph: string, underline = ''): boolean {
  if (paragraph.includes('\n') || paragraph.includes(':**')) return true;
  return (
    underline.trim() === '---' &&
    !/^\W*(?:(?:phase|task|step) |\p{L}+ \d+ ?[:–—-])/iu.test(paragraph)
  );
}

/** A line's text without emphasis, links or HTML. Code keeps its backticks. */
export function plainText(source: string): string {
  // Within a line, underscores are more likely a name such as `__init__` than emphasis.
  const keepsUnderscores = !/^\P{L}*_/u.test(source);
  const parts = inlineTokens(source).map(({ type, content, markup }) => {
    if (type === 'text') return content;
    if (type === 'code_inline') return `${markup}${content}${markup}`;
    if (type === 'softbreak') return ' ';
    return keepsUnderscores && markup.startsWith('_') ? markup : '';
  });
  return parts.join('').replace(/\s+/g, ' ').trim();
}

/** Whether the pattern matches the text of a heading, or of any heading that it is nested under. */
export function isUnder(heading: Heading | undefined, pattern: RegExp): boolean {
  if (!heading) return false;
  return pattern.test(plainText(heading.source)) || isUnder(heading.parent, pattern);
}

/** Each piece of code in a line, with the words that come before it. */
export function codeSpans(source: string): { before: string; code: string }[] {
  const spans = [];
  let before = '';
  for (const { type, content } of inlineTokens(source)) {
    if (type === 'text') before += content;
    if (type !== 'code_inline') continue;
    spans.push({ before, code: content.trim() });
    before = '';
  }
  return spans;
}

/** The items of the list that directly follows a block. */
export function listUnder(blocks: Block[], index: number): TextLine[] {
  const label = blocks[index];
  const depth = (label?.kind === 'text' ? label.depth : 0) + 1;
  const items: TextLine[] = [];
  for (let at = index + 1; ; at++) {
    const block = blocks[at];
    if (block?.kind !== 'text' || block.depth < depth) return items;
    if (block.depth === depth && block.startsItem) items.push(block);
  }
}

/** No heading, dependency or command is longer than this, and hostile markup could be slow. */
const MAX_LINE_LENGTH = 10_000;

function inlineTokens(source: string): { type: string; content: string; markup: string }[] {
  const content = source.slice(0, MAX_LINE_LENGTH);
  if (!/[*_`~<[&\\\0]/.test(content)) return [{ type: 'text', content, markup: '' }];
  return inlineParser.parseInline(content, {})[0]?.children ?? [];
}
