import { defineConfig } from 'vitest/config';
import base from '../vitest.config.js';

export default defineConfig({
  ...base,
  // These tests start a forge or Redis, and wait for polls and leases.
  test: { include: ['tests-e2e/{forges,workers}/*.test.ts'], testTimeout: 120_000, maxWorkers: 3 },
});
