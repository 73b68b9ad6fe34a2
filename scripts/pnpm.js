import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The monorepo's folder. */
export const root = join(import.meta.dirname, '..');

const manifest = /** @type {unknown} */ (
  JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
);
const { packageManager } = /** @type {{ packageManager: string }} */ (manifest);

/** What an outer npm or pnpm says about its own job, which would misdirect ours. */
const LEAKED =
  /^npm_(package_|lifecycle_|config_(global|prefix|local_prefix|location|omit|include|call|package|dry_run)$)|^NODE_ENV$/i;

/** The environment for an npm or pnpm of our own. */
export const ownEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !LEAKED.test(name)),
);

/**
 * Runs the pinned pnpm, which need not be installed, and exits if it fails.
 * Its output goes to standard error, to keep standard output for the CLI.
 * @param {string[]} args
 * @param {{ cwd?: string, quiet?: boolean }} [options] `quiet` shows output only on failure.
 * @returns {void}
 */
export function pnpm(args, { cwd = root, quiet = false } = {}) {
  const { status, output, error } = spawnSync('npx', ['--yes', packageManager, ...args], {
    cwd,
    env: { ...ownEnv, TURBO_TELEMETRY_DISABLED: '1' },
    stdio: quiet ? ['ignore', 'pipe', 'pipe'] : ['ignore', 2, 2],
  });
  if (status === 0) return;
  process.stderr.write(`${error?.message ?? output.join('')}\npnpm ${args.join(' ')} failed.\n`);
  process.exit(status ?? 1);
}
