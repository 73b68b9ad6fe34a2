import {
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { filesUnder, isWithin } from '@ci/files';
import { readFolder } from '@ci/files/internal';
import { type Move, relocateText } from './relocate-text.js';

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
 * Rewrites the paths in a copied dependency folder, which would otherwise go on running the original
 * checkout's code: its absolute links, and the files of a Python environment.
 */
export function relocateDependencies(folder: string, move: Move): void {
  for (const link of listPackageLinks(folder)) {
    const target = readlinkSync(link);
    if (!isWithin(target, move.from)) continue;
    rmSync(link);
    symlinkSync(relocateText(target, move), link);
  }
  if (!isPythonEnvironment(folder)) return;
  for (const file of filesUnder(folder, { depth: 4 })) {
    if (!HOLDS_PATHS.test(file.slice(folder.length))) continue;
    const stats = lstatSync(file);
    const text = stats.isFile() && stats.size <= MAX_SCRIPT_BYTES && readFileSync(file, 'utf8');
    if (text && text.includes(move.from) && !text.includes('\0'))
      writeFileSync(file, relocateText(text, move));
  }
}

/** The links that stand for packages in a dependency folder, at its top and within its scopes. */
export function listPackageLinks(folder: string): string[] {
  return readFolder(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink()) return path;
    return entry.name.startsWith('@') ? listPackageLinks(path) : [];
  });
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
