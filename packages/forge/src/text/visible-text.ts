import MarkdownIt from 'markdown-it';
import footnotes from 'markdown-it-footnote';

type Token = ReturnType<typeof parser.parse>[number];

const parser = new MarkdownIt({ html: true }).use(footnotes);

/** Characters that show as nothing, or that reorder what is shown. */
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Co}]|[^\P{Cc}\n\t]/gu;

const ATTRIBUTES = `(?:"[^"]*"|'[^']*'|[^'">])*`;

/** Matches raw HTML that renders as nothing. An unclosed element runs to the end of the text. */
const HIDDEN_HTML = [
  /<!--[^]*?(?:-->|$)/g,
  /<(script|style|template|title|noscript|iframe|svg|math|rp|video|audio|object)\b[^]*?(?:<\/\1\s*>|$)/gi,
  /<(\w+)\s[^<>]*?(?:\bhidden\b|display\s*:\s*none|font-size\s*:\s*0)[^]*?(?:<\/\1\s*>|$)/gi,
  new RegExp(`<[a-z/?!]${ATTRIBUTES}(?:>|["'][^]*|$)`, 'gi'),
];

/** Elements that need no closing tag, or that hide all that follows if they lack one. */
const NEVER_A_TYPE =
  /^(br|hr|wbr|img|script|style|template|noscript|iframe|svg|math|rp|video|audio)$/;

/** No forge accepts a longer text than this. */
const MAX_TEXT_LENGTH = 65_536;

/**
 * What a reader of the rendered Markdown sees, as Markdown again. HTML comments and tags, unused link definitions and footnotes,
 * the titles of links, links with no text, images' descriptions and invisible characters are left out. Pure.
 */
export function visibleText(markdown: string): string {
  // Text and code are set aside, so that only real HTML is taken for HTML.
  const pieces: string[] = [];
  const keep = (piece: string): string => `\0${pieces.push(piece) - 1}\0`;
  const source = markdown.slice(0, MAX_TEXT_LENGTH);
  const closed = new Set(source.toLowerCase().match(/(?<=<\/)\w+/g));
  const html = write(parser.parse(source, {}), { keep, closed });
  return withoutInvisible(
    HIDDEN_HTML.reduce((rest, pattern) => rest.replace(pattern, ''), html)
      .replace(/\n\s*\n/g, '\n\n')
      .replace(/\0(\d+)\0/g, (_, index: string) => pieces[Number(index)] ?? ''),
  ).trim();
}

export function withoutInvisible(text: string): string {
  return text.replace(INVISIBLE, '');
}

interface Writer {
  keep(this: void, piece: string): string;
  /** The names of the elements that the text closes. */
  closed: Set<string>;
}

function write(tokens: Token[], writer: Writer): string {
  const { keep, closed } = writer;
  const links: string[] = [];
  let depth = 0;
  const textOf = (token: Token, index: number): string => {
    const { type, content, markup, info } = token;
    switch (type) {
      case 'inline':
        return write(token.children ?? [], writer);
      case 'text':
        return keep(content.replace(/\\[hv]?phantom\s*\{[^]*/, ''));
      case 'footnote_ref':
        return `[^${Number(token.meta?.id) + 1}]`;
      case 'footnote_open':
        return `[^${Number(token.meta?.id) + 1}]: `;
      case 'code_inline':
        return keep(`${markup}${content}${markup}`);
      case 'fence':
      case 'code_block':
        // Only the first word after a fence has a visible effect: it chooses the highlighting.
        return `${keep(`${markup || '````'}${/^[\w+#-]{0,20}/.exec(info)?.[0]}\n${info.startsWith('mermaid') ? content.replace(/%%.*/g, '') : content}${markup || '````'}`)}\n\n`;
      case 'html_inline':
        return isTypeArgument(content, tokens[index - 1], closed) ? keep(content) : content;
      case 'html_block':
        return content;
      case 'image':
        return keep(`![](${token.attrGet('src')})`);
      case 'link_open':
        links.push(showsText(tokens.slice(index)) ? String(token.attrGet('href')) : '');
        return '[';
      case 'link_close':
        return keep(`](${links.pop()})`);
      case 'list_item_open':
        return `${'  '.repeat(depth++)}${info}${markup} `;
      case 'list_item_close':
        depth -= 1;
        return '';
      case 'heading_open':
        return `${'#'.repeat(Number(token.tag.slice(1)))} `;
      case 'blockquote_open':
        return '> ';
      case 'th_open':
      case 'td_open':
        return ' | ';
      case 'paragraph_close':
        return token.hidden ? '\n' : '\n\n';
      case 'heading_close':
      case 'table_close':
        return '\n\n';
      default:
        if (/break$|^tr_close|list_close$/.test(type)) return '\n';
        return /^(em|strong|s)_/.test(type) ? markup : '';
    }
  };
  return tokens.map(textOf).join('');
}

/** Whether a tag is a type's argument, as in `Array<Item>` or `Box<dyn Error>`, and not an element. */
function isTypeArgument(tag: string, before: Token | undefined, closed: Set<string>): boolean {
  const name = /^<([a-z][a-z\d]{0,30})(?: [a-z][a-z\d]{0,30}){0,2}>$/i
    .exec(tag)?.[1]
    ?.toLowerCase();
  const isAttached = before?.type === 'text' && /(\w|::)$/.test(before.content);
  return (
    isAttached &&
    name !== undefined &&
    !closed.has(name) &&
    !NEVER_A_TYPE.test(name) &&
    !/ hidden\b/i.test(tag)
  );
}

/** Whether the link with which the tokens begin has anything to click on. */
function showsText(tokens: Token[]): boolean {
  const inner = tokens.slice(
    0,
    tokens.findIndex(({ type }) => type === 'link_close'),
  );
  return inner.some(
    ({ type, content }) => type !== 'html_inline' && withoutInvisible(content).trim() !== '',
  );
}
