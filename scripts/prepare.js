// npm runs this when it installs the monorepo from a git URL, to build what `bin` names.
import { cpSync, lstatSync, mkdtempSync, realpathSync, rmSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pnpm, root } from './pnpm.js';

const DIST = 'apps/cli/dist';

// pnpm runs it too, on every install in a checkout, where turbo does the building.
if (!process.env.npm_config_user_agent?.startsWith('pnpm/')) {
  buildInCopy();
  replaceGlobalLink();
}

/**
 * npm has filled this folder's node_modules in its own way, so pnpm gets a copy to work in.
 * @returns {void}
 */
function buildInCopy() {
  const copy = mkdtempSync(join(tmpdir(), 'claude-iterate-build-'));
  process.on('exit', () => rmSync(copy, { recursive: true, force: true }));
  const skipped = ['node_modules', '.git', '.turbo', 'dist'];
  cpSync(root, copy, {
    recursive: true,
    filter: (path) => path === root || !skipped.includes(basename(path)),
  });

  const filters = ['--filter', 'claude-iterate...', '--filter', '.'];
  pnpm(['install', '--frozen-lockfile', '--ignore-scripts', ...filters], { cwd: copy });
  pnpm(['--config.verify-deps-before-run=false', '--filter', 'claude-iterate', 'run', 'bundle'], {
    cwd: copy,
  });
  rmSync(join(root, DIST), { recursive: true, force: true });
  cpSync(join(copy, DIST), join(root, DIST), { recursive: true });
}

/**
 * `npm install -g <git URL>` links the global folder to a temporary clone, unpacks the package
 * through that link, and deletes the clone. With a folder in the link's place, the package stays.
 * @returns {void}
 */
function replaceGlobalLink() {
  const {
    npm_config_global: isGlobal,
    npm_config_global_prefix: prefix,
    npm_package_name: name,
  } = process.env;
  if (isGlobal !== 'true' || !prefix || !name || !basename(root).startsWith('git-clone')) return;
  const link = join(prefix, 'lib/node_modules', name);
  if (!lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (realpathSync(link) !== realpathSync(root)) return;
  unlinkSync(link);
  for (const path of ['package.json', DIST])
    cpSync(join(root, path), join(link, path), { recursive: true });
}
