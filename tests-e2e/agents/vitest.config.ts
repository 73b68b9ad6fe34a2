import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

export default defineConfig({
  ...base,
  // OpenCode alone can take a minute to start on a busy machine.
  test: { include: ['tests-e2e/agents/*.test.ts'], testTimeout: 180_000, maxWorkers: 2 },
});
