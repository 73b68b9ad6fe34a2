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

/** A stretch of a line, and what kind of token it is. */
export interface Token {
  text: string;
  kind?: string;
}

/** The endings of files, by grammar. Where a language has none of its own here, that of a relative will do. */
const ENDINGS = {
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

/** Grammars are regular expressions, which a very long line or file could keep busy. */
const LONGEST_LINE = 5000;
const MOST_CHARACTERS = 300_000;

/** The tokens of each line. The lines are read together, so that a comment may span them. */
export function colour(lines: string[], path: string): Token[][] {
  const ending = path.slice(path.lastIndexOf('.') + 1).toLowerCase();
  const [name = ''] =
    Object.entries(ENDINGS).find(([, it]) => it.split(' ').includes(ending)) ?? [];
  const [grammar, text] = [Prism.languages[name], lines.join('\n')];
  if (!grammar || text.length > MOST_CHARACTERS || lines.some((it) => it.length > LONGEST_LINE))
    return lines.map((line) => [{ text: line }]);

  const coloured: Token[][] = [[]];
  function add(part: string | Prism.Token | (string | Prism.Token)[], kind?: string): void {
    if (Array.isArray(part)) for (const it of part) add(it, kind);
    else if (typeof part !== 'string') add(part.content, part.type);
    else
      for (const [index, piece] of part.split('\n').entries()) {
        if (index > 0) coloured.push([]);
        coloured.at(-1)?.push({ text: piece, kind });
      }
  }
  add(Prism.tokenize(text, grammar));
  return coloured;
}
