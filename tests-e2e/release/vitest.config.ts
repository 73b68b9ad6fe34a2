import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

export default defineConfig({
  ...base,
  // These tests install and build whole releases.
  test: { include: ['tests-e2e/release/*.test.ts'], testTimeout: 300_000, hookTimeout: 900_000 },
});
