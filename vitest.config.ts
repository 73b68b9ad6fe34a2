import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const packages = fileURLToPath(new URL('packages', import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^@ci\/([^/]+)\/internal$/, replacement: `${packages}/$1/src/internal.ts` },
      { find: /^@ci\/([^/]+)(\/.+)?$/, replacement: `${packages}/$1/src$2/index.ts` },
    ],
  },
  plugins: [
    {
      name: 'prompts-as-text',
      transform: (text, id) =>
        id.endsWith('.md') ? `export default ${JSON.stringify(text)};` : undefined,
    },
  ],
  test: {
    include: ['{apps,packages}/*/test/**/*.test.ts', 'tests-e2e/*.test.ts'],
    testTimeout: 60_000,
    // Most tests wait on child processes, so more workers than cores pays off.
    maxWorkers: availableParallelism() + 2,
    // Importing the packages afresh for each file would take longer than most files' tests.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
  },
});
