import { defineConfig } from 'tsup';

export default defineConfig({
  entry: ['src/{index,internal}.ts', 'src/*/index.ts'],
  format: 'esm',
  target: 'node20',
  tsconfig: '../../tsconfig.library.json',
  loader: { '.md': 'text' },
  removeNodeProtocol: false,
  dts: true,
  clean: true,
});
