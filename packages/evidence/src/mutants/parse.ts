import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import { findParser } from './parser-files.js';

export type SyntaxNode = TreeSitter.Node;

let runtime: Promise<typeof TreeSitter> | undefined;
const parsers = new Map<string, Promise<TreeSitter.Parser>>();

/** Parses a text, and gives its syntax tree to `read`. The tree is freed afterwards. */
export async function withSyntaxTree<Result>(
  grammar: string,
  text: string,
  read: (root: SyntaxNode) => Result,
): Promise<Result | undefined> {
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  const tree = (await parser).parse(text);
  try {
    return tree ? read(tree.rootNode) : undefined;
  } finally {
    tree?.delete();
  }
}

async function loadParser(grammar: string): Promise<TreeSitter.Parser> {
  runtime ??= loadRuntime();
  const { Parser, Language } = await runtime;
  return new Parser().setLanguage(await Language.load(besideParser(`tree-sitter-${grammar}.wasm`)));
}

async function loadRuntime(): Promise<typeof TreeSitter> {
  const script = findParser();
  const loaded = createRequire(script)(script) as typeof TreeSitter;
  await loaded.Parser.init({ locateFile: besideParser });
  return loaded;
}

function besideParser(name: string): string {
  return join(dirname(findParser()), name);
}
