import type { Options } from 'tsup';
import { writeLicences } from './tsup.licences.js';

// The page of reports and of the dashboard. @ci/report and the CLI each build it into their own `dist`.
export default {
  entry: { page: '../../packages/report/page/main.tsx' },
  format: 'iife',
  outExtension: () => ({ js: '.js' }),
  platform: 'browser',
  target: 'es2022',
  tsconfig: '../../packages/report/page/tsconfig.json',
  noExternal: [/./],
  minify: true,
  esbuildPlugins: [writeLicences('dist/page.licences.txt')],
} satisfies Options;
