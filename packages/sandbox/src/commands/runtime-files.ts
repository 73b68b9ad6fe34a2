import { createRequire } from 'node:module';
import { dirname } from 'node:path';

/**
 * Finds the sandbox runtime's folder and program. The CLI's build replaces this module with its own
 * version.
 */
export function findRuntime(): { folder: string; program: string } {
  const program = createRequire(import.meta.url).resolve(
    '@anthropic-ai/sandbox-runtime/dist/cli.js',
  );
  return { folder: dirname(dirname(program)), program };
}
