import { existsSync, lstatSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { filesUnder } from '@ci/files';

/**
 * The names of what package managers install. A name that could also be a source folder counts only
 * next to one of the listed manifests.
 */
const INSTALLED: Record<string, string[]> = {
  node_modules: [],
  bower_components: [],
  __pypackages__: [],
  '.venv': [],
  venv: [],
  '.bundle': [],
  '.dart_tool': [],
  '.pnp.cjs': [],
  '.pnp.loader.mjs': [],
  vendor: ['composer.json', 'Gemfile', 'go.mod', 'Cargo.toml'],
  deps: ['mix.exs'],
  Pods: ['Podfile'],
};

/** The files in which a Python environment names its own path, and those of editable packages. */
const HOLDS_PATHS = /\/bin\/[^/]+$|\.(pth|egg-link)$|\/__editable__[^/]+\.py$/;

const MAX_SCRIPT_BYTES = 64 * 1024;

/** Whether the ignored file or folder at that absolute path is what a package manager installs. */
export function isDependencyFolder(path: string): boolean {
  const [name, parent] = [basename(path), dirname(path)];
  if (isPythonEnvironment(path) || /\/(\.yarn(\/[^/]+)?|vendor\/bundle)$/.test(path)) return true;
  const manifests = Object.hasOwn(INSTALLED, name) ? INSTALLED[name] : undefined;
  if (!manifests) return false;
  return manifests.length === 0 || manifests.some((it) => existsSync(join(parent, it)));
}

/**
 * Rewrites the paths in a copied Python environment, which would otherwise go on running the
 * original checkout's code.
 */
export function relocateDependencies(folder: string, from: string, to: string): void {
  if (!isPythonEnvironment(folder)) return;
  for (const file of filesUnder(folder, { depth: 4 })) {
    if (!HOLDS_PATHS.test(file.slice(folder.length))) continue;
    const stats = lstatSync(file);
    const text = stats.isFile() && stats.size <= MAX_SCRIPT_BYTES && readFileSync(file, 'utf8');
    if (text && text.includes(from) && !text.includes('\0'))
      writeFileSync(
        file,
        text.replaceAll(from, () => to),
      );
  }
}

function isPythonEnvironment(path: string): boolean {
  return existsSync(join(path, 'pyvenv.cfg'));
}

/** Whether what git ignores at that absolute path is a folder that builds write to. */
export function isOutputFolder(path: string): boolean {
  return (
    lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === true && !isDependencyFolder(path)
  );
}
