import { defineConfig } from 'tsup';

export default defineConfig({
  entry: ['src/{index,internal}.ts', 'src/*/index.ts'],
  format: 'esm',
  target: 'node20',
  tsconfig: '../../tsconfig.library.json',
  loader: { '.md': 'text' },
  // tsup leaves out dependencies, but would bundle an optional one, which then cannot find its binary.
  external: ['node-pty'],
  removeNodeProtocol: false,
  dts: true,
  clean: true,
});
