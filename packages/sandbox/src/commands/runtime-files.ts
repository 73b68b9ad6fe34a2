import { createRequire } from 'node:module';
import { dirname } from 'node:path';

/** Where the sandbox runtime is installed, and its program. The CLI's build puts its own copy of this file in its place. */
export function findRuntime(): { folder: string; program: string } {
  const program = createRequire(import.meta.url).resolve(
    '@anthropic-ai/sandbox-runtime/dist/cli.js',
  );
  return { folder: dirname(dirname(program)), program };
}
