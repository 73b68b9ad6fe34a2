import { defineConfig } from 'tsup';

// Everything is bundled: the `@ci` scope is not ours on npm, so installing the CLI must never
// ask a registry for it. CommonJS in chunks starts fastest, and each command loads only its own.
export default defineConfig({
  entry: { 'claude-iterate': 'src/main.ts' },
  format: 'cjs',
  target: 'node20',
  tsconfig: '../../tsconfig.json',
  noExternal: [/./],
  splitting: true,
  loader: { '.md': 'text' },
  clean: true,
  esbuildOptions(options) {
    // The `main` build of jsonc-parser loads its parts in a way that cannot be bundled.
    options.mainFields = ['module', 'main'];
  },
});
