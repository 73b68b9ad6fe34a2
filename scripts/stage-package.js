import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './pnpm.js';

/** @import { Package } from './packages.js' */

/**
 * Lays a package out so that its tarball installs alone. The `@ci` scope on npm is not ours, so the
 * siblings that it needs are bundled, and it depends on whatever they need from elsewhere.
 * @param {Package} main
 * @param {Package[]} all
 * @param {string} to
 * @returns {string} `to`
 */
export function stagePackage(main, all, to) {
  const needed = new Set([main]);
  for (const { dependencies = {} } of needed)
    for (const it of all) if (it.name in dependencies) needed.add(it);
  const siblings = [...needed].slice(1);
  // npm would take a bundled package's own dependencies to be in the bundle too, and not install them.
  for (const it of siblings) copy({ ...it, dependencies: {} }, join(to, 'node_modules', it.name));
  const dependencies = Object.fromEntries([
    ...[...needed].reverse().flatMap((it) => Object.entries(it.dependencies ?? {})),
    ...siblings.map(({ name, version }) => /** @type {const} */ ([name, version])),
  ]);
  copy({ ...main, dependencies, bundleDependencies: siblings.map(({ name }) => name) }, to);
  return to;
}

/**
 * @param {Package & { bundleDependencies?: string[] }} source
 * @param {string} to
 * @returns {void}
 */
function copy({ folder, ...manifest }, to) {
  cpSync(folder, to, {
    recursive: true,
    filter: (path) => !/^.(node_modules|src|test)$/.test(path.slice(folder.length)),
  });
  cpSync(join(root, 'LICENSE'), join(to, 'LICENSE'));
  const published = { ...manifest, devDependencies: undefined, scripts: undefined };
  writeFileSync(join(to, 'package.json'), `${JSON.stringify(published, null, 2)}\n`);
}
