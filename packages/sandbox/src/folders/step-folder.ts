import { existsSync, mkdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin, makeFolder, realPath, removeTree } from '@ci/files';
import { removeLargeTree } from '../registered-worktrees.js';
import { type CopyOptions, copyTree } from './copy-tree.js';
import { type Mount, mountOf, outermostFirst, sourceOf } from './mount.js';
import { type Change, compareSnapshots, readEntry, takeSnapshot } from './snapshot.js';
import { type Delivery, isDelivered } from './write-back.js';

export interface Layout {
  path: string;
  mounts: Mount[];
  /** Whether read-only mounts are copies too. If not, they are empty until bubblewrap fills them. */
  copiesAll: boolean;
  /** Folders that no mount may show. */
  hidden: string[];
  /** Files and folders to copy in, and files to write, by their place in the step's folder. */
  copies: Record<string, string>;
  texts: Record<string, string>;
}

/** What a step did in its folder. Plain JSON. */
export interface Harvest {
  /** When the copying of its mounts began. */
  copiedAt: number;
  /** The files that it changed, relative to the folder. */
  files: string[];
  /** What it changed in a read-only mount. */
  violations: string[];
  /** Changes that cannot be written back: a whole mount removed, or a name that is not UTF-8. */
  undeliverable: string[];
  /** The changes to its read-write mounts. */
  deliveries: Delivery[];
  /** All that it left outside its mounts, relative to the folder. Format 1 did not record this. */
  left?: string[];
}

/** Makes a step's folder, and gives a way to see what has become of it. */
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
    return { ...sortOut(compareSnapshots(snapshot, now), layout, copiedAt), left };
  };
}

/**
 * Replaces the mounts in a step's folder with their sources as they are now, and removes what has been added
 * beside them since the step left `left`. Gives false if the folder is gone, or leads elsewhere.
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
    // In a linked worktree this file leads git to the real branch, which nothing here would guard.
    const gitLink = join(mount.source, '.git');
    if (layout.copiesAll && readEntry(gitLink)?.kind === 'file') leaveOut.push(gitLink);
    if (layout.copiesAll || mount.mode === 'readwrite')
      await copyTree(mount.source, target, { ...options, leaveOut });
    else if (statSync(mount.source).isDirectory()) makeFolder(target);
    else write(target, '');
  }
}

/** Moves a step's folder, if it has one, to a name beside it, and gives that. */
export function setAside(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  for (let number = 1; ; number++) {
    const aside = `${path}~attempt-${number}`;
    if (existsSync(aside)) continue;
    renameSync(path, aside);
    return aside;
  }
}

function sortOut(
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
      // The user's history is never written to, and merely looking at it rewrites its index.
      const isIgnored = mount.mode === 'readonly' ? /(^|\/)\.git\/index$/ : /(^|\/)\.git(\/|$)/;
      const isMisnamed = (before ?? after)?.isMisnamed;
      if (isIgnored.test(path) || (before && !isMisnamed && isDelivered(delivery))) continue;
      const isUprooted = path === mount.target && before?.kind !== after?.kind;
      if (mount.mode === 'readonly') harvest.violations.push(path);
      else if (isUprooted || isMisnamed) harvest.undeliverable.push(path);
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
