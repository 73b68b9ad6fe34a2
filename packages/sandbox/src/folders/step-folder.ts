import { existsSync, mkdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin, makeFolder, realPath, removeTree } from '@ci/files';
import {
  type Change,
  type CopyOptions,
  compareSnapshots,
  copyTree,
  readEntry,
  removeLargeTree,
  takeSnapshot,
} from '@ci/files/internal';
import { type Mount, mountOf, outermostFirst, sourceOf } from './mount.js';
import { type Delivery, isDelivered } from './write-back.js';

export interface Layout {
  path: string;
  mounts: Mount[];
  /** Whether read-only mounts are copied too. If not, they stay empty until bubblewrap mounts them. */
  copiesAll: boolean;
  /** Folders that no mount may show. */
  hidden: string[];
  /** Files and folders to copy in, and texts to write, keyed by their path in the step's folder. */
  copies: Record<string, string>;
  texts: Record<string, string>;
}

/** What a step changed in its folder, as plain JSON. */
export interface Harvest {
  /** When the copying of the step's mounts began. */
  copiedAt: number;
  /** The files that the step changed, relative to the folder. */
  files: string[];
  /** The paths that the step changed in a read-only mount. */
  violations: string[];
  /** Changes that cannot be written back: a whole mount removed, or a name that is not UTF-8. */
  undeliverable: string[];
  /** The changes to the step's read-write mounts. */
  deliveries: Delivery[];
  /**
   * Every path that the step left outside its mounts, relative to the folder. Format 1 did not
   * record this.
   */
  left?: string[];
}

/** Creates a step's folder. Returns a function that lists what has changed in it since. */
export async function layOutFolder(
  layout: Layout,
  options: Omit<CopyOptions, 'leaveOut'>,
): Promise<() => Harvest> {
  const { path } = layout;
  const copiedAt = Date.now();
  mkdirSync(path, { mode: 0o700 });
  for (const name of ['artifacts', 'output', '.claude']) mkdirSync(join(path, name));

  await mountSources(layout, options);
  for (const [name, from] of Object.entries(layout.copies))
    await copyTree(from, join(path, name), { ...options, leaveOut: [] });
  for (const [name, text] of Object.entries(layout.texts)) write(join(path, name), text);

  const snapshot = takeSnapshot(path);
  return () => {
    const now = takeSnapshot(path);
    const left = [...now.keys()].filter((name) => !mountOf(name, layout.mounts));
    return { ...classifyChanges(compareSnapshots(snapshot, now), layout, copiedAt), left };
  };
}

/**
 * Replaces the mounts in a step's folder with their sources as they are now. If `left` is given,
 * everything outside the mounts that it does not list is removed. Returns false if the folder is
 * gone, or a link leads out of it.
 */
export async function mountAgain(
  layout: Layout,
  left: string[] | undefined,
  options: Omit<CopyOptions, 'leaveOut'>,
): Promise<boolean> {
  const targets = outermostFirst(layout.mounts).map(({ target }) => join(layout.path, target));
  if (!existsSync(layout.path) || targets.some((it) => realPath(dirname(it)) !== dirname(it)))
    return false;
  for (const target of targets) await removeLargeTree(target);
  const kept = new Set(left);
  for (const name of left ? takeSnapshot(layout.path).keys() : [])
    if (!kept.has(name)) removeTree(join(layout.path, name));
  await mountSources(layout, options);
  return true;
}

async function mountSources(layout: Layout, options: Omit<CopyOptions, 'leaveOut'>): Promise<void> {
  const { path, mounts, hidden } = layout;
  for (const mount of outermostFirst(mounts)) {
    const target = join(path, mount.target);
    const inner = mounts.filter((it) => it !== mount && isWithin(it.target, mount.target));
    const leaveOut = [...hidden, ...inner.map((it) => sourceOf(it.target, mount))];
    // In a linked worktree, this file would lead git to the user's real branch, which nothing
    // protects without bubblewrap.
    const gitLink = join(mount.source, '.git');
    if (layout.copiesAll && readEntry(gitLink)?.kind === 'file') leaveOut.push(gitLink);
    if (layout.copiesAll || mount.mode === 'readwrite')
      await copyTree(mount.source, target, { ...options, leaveOut });
    else if (statSync(mount.source).isDirectory()) makeFolder(target);
    else write(target, '');
  }
}

/** Renames a step's folder, if it exists, to `<path>~attempt-<number>`, and returns the new path. */
export function setAside(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  for (let number = 1; ; number++) {
    const aside = `${path}~attempt-${number}`;
    if (existsSync(aside)) continue;
    renameSync(path, aside);
    return aside;
  }
}

function classifyChanges(
  changes: Change[],
  { path: folder, mounts, hidden }: Layout,
  copiedAt: number,
): Harvest {
  const harvest: Harvest = {
    copiedAt,
    files: [],
    violations: [],
    undeliverable: [],
    deliveries: [],
  };
  for (const { path, before, after } of changes) {
    const isFolder = [before, after].every((it) => !it || it.kind === 'folder');
    const mount = mountOf(path, mounts);
    if (mount) {
      const delivery = { copy: join(folder, path), source: sourceOf(path, mount), before };
      // Changes to `.git` are never written back. In a read-only mount, a changed index is no
      // violation, since even `git status` rewrites it.
      const isIgnored = mount.mode === 'readonly' ? /(^|\/)\.git\/index$/ : /(^|\/)\.git(\/|$)/;
      const isMisnamed = (before ?? after)?.isMisnamed;
      if (isIgnored.test(path) || (before && !isMisnamed && isDelivered(delivery))) continue;
      const isMountReplaced = path === mount.target && before?.kind !== after?.kind;
      if (mount.mode === 'readonly') harvest.violations.push(path);
      else if (isMountReplaced || isMisnamed) harvest.undeliverable.push(path);
      else if (!hidden.some((it) => isWithin(delivery.source, it)))
        harvest.deliveries.push(delivery);
    }
    if (!isFolder) harvest.files.push(path);
  }
  return harvest;
}

function write(path: string, text: string): void {
  makeFolder(dirname(path));
  writeFileSync(path, text);
}
