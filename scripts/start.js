import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { pnpm, root } from './pnpm.js';

const cli = join(root, 'apps/cli/dist/claude-iterate.cjs');
pnpm(['exec', 'turbo', 'run', 'bundle'], { quiet: existsSync(cli) });

// npm runs scripts in the monorepo's folder, but the command is meant for where it was typed.
process.chdir(process.env.INIT_CWD ?? '.');
if (process.argv.length === 2) process.argv.push('demo');
await import(pathToFileURL(cli).href);
