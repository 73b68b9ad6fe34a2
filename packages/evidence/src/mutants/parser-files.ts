import { createRequire } from 'node:module';

/** The path of the parser's script. Its WebAssembly files lie beside it. A bundle replaces this module. */
export function findParser(): string {
  return createRequire(import.meta.url).resolve('@vscode/tree-sitter-wasm');
}
