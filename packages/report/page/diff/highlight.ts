import Prism from 'prismjs/components/prism-core.js';
// A grammar comes after those that it builds on.
import 'prismjs/components/prism-markup.js';
import 'prismjs/components/prism-css.js';
import 'prismjs/components/prism-clike.js';
import 'prismjs/components/prism-javascript.js';
import 'prismjs/components/prism-typescript.js';
import 'prismjs/components/prism-c.js';
import 'prismjs/components/prism-java.js';
import 'prismjs/components/prism-kotlin.js';
import 'prismjs/components/prism-go.js';
import 'prismjs/components/prism-rust.js';
import 'prismjs/components/prism-python.js';
import 'prismjs/components/prism-ruby.js';
import 'prismjs/components/prism-bash.js';
import 'prismjs/components/prism-sql.js';
import 'prismjs/components/prism-json.js';
import 'prismjs/components/prism-yaml.js';
import 'prismjs/components/prism-toml.js';

/** A part of a line, with its kind of token. */
export interface Token {
  text: string;
  kind?: string;
}

/** File extensions, by grammar. A language with no grammar here uses that of a similar language. */
const EXTENSIONS = {
  markup: 'html htm xml svg vue svelte',
  css: 'css scss less',
  javascript: 'js mjs cjs jsx',
  typescript: 'ts mts cts tsx',
  c: 'c h cc cpp cxx hpp m',
  java: 'java cs scala groovy gradle dart',
  kotlin: 'kt kts swift',
  clike: 'php proto',
  go: 'go',
  rust: 'rs',
  python: 'py pyi',
  ruby: 'rb rake gemspec',
  bash: 'sh bash zsh',
  sql: 'sql',
  json: 'json jsonc jsonl',
  yaml: 'yml yaml',
  toml: 'toml',
};

/**
 * Longer lines and files are not highlighted, because the grammars' regular expressions could hang
 * the page.
 */
const MAX_LINE_LENGTH = 5000;
const MAX_CHARACTERS = 300_000;

/**
 * Returns the tokens of each line. The lines are tokenized together, since a comment may span
 * several.
 */
export function highlight(lines: string[], path: string): Token[][] {
  const extension = path.slice(path.lastIndexOf('.') + 1).toLowerCase();
  const [name = ''] =
    Object.entries(EXTENSIONS).find(([, it]) => it.split(' ').includes(extension)) ?? [];
  const [grammar, text] = [Prism.languages[name], lines.join('\n')];
  if (!grammar || text.length > MAX_CHARACTERS || lines.some((it) => it.length > MAX_LINE_LENGTH))
    return lines.map((line) => [{ text: line }]);

  const tokenLines: Token[][] = [[]];
  function add(part: string | Prism.Token | (string | Prism.Token)[], kind?: string): void {
    if (Array.isArray(part)) for (const it of part) add(it, kind);
    else if (typeof part !== 'string') add(part.content, part.type);
    else
      for (const [index, piece] of part.split('\n').entries()) {
        if (index > 0) tokenLines.push([]);
        tokenLines.at(-1)?.push({ text: piece, kind });
      }
  }
  add(Prism.tokenize(text, grammar));
  return tokenLines;
}
