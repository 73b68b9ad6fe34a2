import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './pnpm.js';

/** @typedef {{ name: string, version: string, private?: boolean, dependencies?: Record<string, string>, exports?: Record<string, { types?: string }> }} Manifest */

/** @typedef {Manifest & { folder: string }} Package */

/** @returns {Package[]} The libraries and the CLI. */
export function listPublished() {
  const folders = readdirSync(join(root, 'packages')).map((name) => join(root, 'packages', name));
  return [...folders, join(root, 'apps/cli')]
    .map((folder) => {
      const manifest = /** @type {unknown} */ (
        JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
      );
      return { .../** @type {Manifest} */ (manifest), folder };
    })
    .filter((it) => !it.private);
}
