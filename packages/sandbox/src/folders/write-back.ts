import {
  accessSync,
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  lchownSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { realPath, scratchPathBeside } from '@ci/files';
import { type Entry, readEntry, removeIfEmpty } from '@ci/files/internal';
import { IterateError } from '@ci/schema';

/** A change to a copy, and the original that it is meant for. Both paths are absolute. */
export interface Delivery {
  copy: string;
  source: string;
  /** The copy's metadata when it was made. It is absent for a new path. */
  before?: Entry;
}

const CHUNK_BYTES = 256 * 1024;

/** Whether the source already matches the copy. */
export function isDelivered({ copy, source }: Delivery): boolean {
  const [ours, theirs] = [readDirectly(copy), readEntry(source)];
  if (!ours || !theirs) return ours === theirs;
  if (ours.kind !== theirs.kind || ours.link !== theirs.link) return false;
  if (ours.kind === 'link') return true;
  if (ours.mode !== theirs.mode) return false;
  return ours.kind !== 'file' || (ours.size === theirs.size && haveSameContent(copy, source));
}

/** The sources that someone else has changed since `copiedAt`, so that delivering would undo that. */
export function findConflicts(deliveries: Delivery[], copiedAt: number): string[] {
  const own = new Set(deliveries.map(({ source }) => source));
  const isConflict = (delivery: Delivery): boolean => {
    const { copy, source, before } = delivery;
    const [ours, theirs, parent] = [readDirectly(copy), readEntry(source), dirname(source)];
    // The source's parent is not a real folder. That is a conflict only if there is something to
    // write and no delivery replaces the parent.
    if (!isPlainFolder(parent)) return ours !== undefined && !own.has(parent);
    if (isDelivered(delivery)) return false;
    if (theirs?.kind === 'folder' && before?.kind === 'folder') {
      const wouldBeLost = ours !== undefined && ours.kind !== 'folder';
      return wouldBeLost && readdirSync(source).some((name) => !own.has(`${source}/${name}`));
    }
    return !isUnchangedSinceCopy(theirs, before, copiedAt);
  };
  return deliveries.filter(isConflict).map(({ source }) => source);
}

/**
 * Makes each source match its copy. Each file is replaced atomically, and no link is followed. It
 * is safe to repeat.
 */
export function deliver(deliveries: Delivery[]): void {
  const due = deliveries
    .filter((it) => !isPlainFolder(dirname(it.source)) || !isDelivered(it))
    .sort((a, b) => (a.source < b.source ? -1 : 1));
  for (const { source } of due.filter((it) => isPlainFolder(dirname(it.source))))
    refuseUnwritable(dirname(source));

  for (const { copy, source } of due.toReversed()) {
    const [ours, theirs] = [
      readDirectly(copy),
      isPlainFolder(dirname(source)) && readEntry(source),
    ];
    if (!theirs || (ours && (ours.kind === 'folder') === (theirs.kind === 'folder'))) continue;
    // A folder stays if someone has put something new in it.
    if (theirs.kind === 'folder') removeIfEmpty(source);
    else rmSync(source);
  }
  const folders: [path: string, mode: number][] = [];
  for (const { copy, source } of due) {
    const ours = readDirectly(copy);
    if (ours?.kind === 'folder') {
      if (!existsSync(source)) {
        mkdirSync(source);
        copyOwner(dirname(source), source);
      }
      folders.unshift([source, ours.mode]);
    } else if (ours) replace(source, copy, ours);
  }
  for (const [path, mode] of folders) chmodSync(path, mode);
}

function replace(source: string, copy: string, { link, mode }: Entry): void {
  const draft = scratchPathBeside(source);
  try {
    if (link === undefined) {
      copyFileSync(copy, draft, constants.COPYFILE_FICLONE);
      chmodSync(draft, mode);
    } else symlinkSync(link, draft);
    copyOwner(readEntry(source) ? source : dirname(source), draft);
    renameSync(draft, source);
  } finally {
    rmSync(draft, { force: true });
  }
}

function refuseUnwritable(folder: string): void {
  try {
    accessSync(folder, constants.W_OK);
  } catch (cause) {
    throw new IterateError(
      'NOT_WRITABLE',
      `Nothing was written back, since ${folder} cannot be written`,
      {
        hint: 'Make it writable, and resume. The step need not run again.',
        cause,
      },
    );
  }
}

/**
 * Gives `path` the owner of `model` when we run as root, so that root does not take over the files
 * it writes back.
 */
function copyOwner(model: string, path: string): void {
  if (process.getuid?.() !== 0) return;
  const { uid, gid } = lstatSync(model);
  lchownSync(path, uid, gid);
}

/**
 * Reads an entry, but treats as absent a pipe, a socket, and anything that is reached through a
 * link.
 */
export function readDirectly(path: string): Entry | undefined {
  const entry = isPlainFolder(dirname(path)) ? readEntry(path) : undefined;
  return entry?.kind === 'other' ? undefined : entry;
}

export function isPlainFolder(path: string): boolean {
  return readEntry(path)?.kind === 'folder' && realPath(path) === path;
}

/** Whether an original has been left alone since its copy was made. */
function isUnchangedSinceCopy(
  now: Entry | undefined,
  copy: Entry | undefined,
  copiedAt: number,
): boolean {
  if (!now || !copy) return now === copy;
  if (now.kind !== copy.kind || now.link !== copy.link) return false;
  const isSameAge = Math.abs(now.mtimeMs - copy.mtimeMs) < 1 && now.ctimeMs < copiedAt + 1;
  return now.kind !== 'file' || (now.size === copy.size && isSameAge);
}

function haveSameContent(one: string, other: string): boolean {
  const files = [one, other].map((path) => openSync(path, 'r'));
  try {
    for (;;) {
      const [a = Buffer.alloc(0), b = a] = files.map((file) => {
        const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
        return chunk.subarray(0, readSync(file, chunk));
      });
      if (!a.equals(b)) return false;
      if (a.length === 0) return true;
    }
  } finally {
    for (const file of files) closeSync(file);
  }
}
