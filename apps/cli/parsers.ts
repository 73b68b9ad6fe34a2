import { cpSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Options } from 'tsup';
import { LANGUAGES } from '../../packages/evidence/src/mutants/languages.js';

const SOURCE = realpathSync('../../packages/evidence/node_modules/@vscode/tree-sitter-wasm');

/** Copies Tree-sitter and the grammars that mutants need. As files of their own, they load only for a mutant. */
export function copyParsers(): void {
  const grammars = LANGUAGES.map(({ grammar }) => `tree-sitter-${grammar}.wasm`);
  for (const name of ['tree-sitter.wasm', ...grammars])
    cpSync(join(SOURCE, 'wasm', name), join('dist/parsers', name));
  cpSync(join(SOURCE, 'wasm/tree-sitter.js'), 'dist/parsers/tree-sitter.cjs');
  cpSync(join(SOURCE, 'LICENSE'), 'dist/parsers/LICENSE');
}

/** Has @ci/evidence use that copy. */
export const withBundledParsers: NonNullable<Options['esbuildPlugins']>[number] = {
  name: 'bundled-parsers',
  setup(build) {
    build.onLoad({ filter: /evidence\/src\/mutants\/parser-files\.ts$/ }, () => ({
      contents: `export const findParser = () => __dirname + '/parsers/tree-sitter.cjs';`,
    }));
  },
};
