import {
  closeSync,
  createWriteStream,
  existsSync,
  fsyncSync,
  linkSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import {
  listFolder,
  makeFolder,
  PRIVATE,
  scratchPathBeside,
  sweepDrafts,
  writeAtomic,
} from '@ci/files';
import { type ArchiveManifest, errorCode, formatStamp, IterateError } from '@ci/schema';
import { type Pack, pack } from 'tar-stream';
import { type Archive, isArchive, SUFFIX } from './catalog.js';
import { type Entry, MANIFEST, type OnProgress } from './entry.js';
import { folderEntries } from './folder-entries.js';
import { parallelGzip } from './parallel-gzip.js';

/** What to pack, and where to. */
export interface SaveOptions {
  folder: string;
  /** The name of the archive's top folder. The archive's file name begins with it too. */
  name: string;
  archiveDir: string;
  /** For the manifest: where the folder was, relative to its project. */
  archivedFrom?: string;
  /** Paths within the folder to leave out. */
  exclude?: (path: string) => boolean;
  /** Whether to fail if the folder changes while it is packed. Set it before deleting the folder. */
  mustBeStill?: boolean;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

/** An archive that has just been written. */
export interface SavedArchive extends Archive {
  /** The paths of the sockets, pipes and devices that were left out, since they hold no data. */
  skipped: string[];
}

/** Leaves room, in a file name of 255 bytes, for a stamp, a counter and the suffix. */
const MAX_STEM_LENGTH = 220;

/**
 * Packs a folder into a new `.tar.gz`, and never overwrites one. It resolves once the archive is
 * safely on disk.
 */
export async function saveArchive(options: SaveOptions): Promise<SavedArchive> {
  const { folder, name, archiveDir, archivedFrom, exclude, signal } = options;
  const scan = (): Entry[] =>
    [...folderEntries(folder)].filter(({ path }) => path !== MANIFEST && !exclude?.(path));
  const found = scan();
  const entries = found.filter(({ type }) => type !== 'other');
  prepareFolder(archiveDir);

  const now = new Date();
  const stem = `${name.slice(0, MAX_STEM_LENGTH)}-${formatStamp(now)}`;
  const manifest = {
    originalName: name,
    archiveName: freeName(archiveDir, stem),
    archivedAt: now.toISOString(),
    archivedFrom,
  };
  // The manifest comes first, so that listing reads only the head of an archive.
  entries.splice(1, 0, manifestEntry(manifest));

  const draft = scratchPathBeside(join(archiveDir, stem));
  try {
    const tar = pack();
    // The stream would open the draft later, perhaps after an early failure has tried to delete it.
    const file = createWriteStream(draft, { fd: openSync(draft, 'wx', PRIVATE), flush: true });
    packEntries(tar, entries, options).catch((error: Error) => tar.destroy(error));
    await pipeline(parallelGzip(tar as AsyncIterable<Uint8Array>), file, { signal });
    if (options.mustBeStill) refuseIfChanged(found, scan());
    const archiveName = publish(draft, archiveDir, stem);
    const path = join(archiveDir, archiveName + SUFFIX);
    const skipped = found.filter(({ type }) => type === 'other').map((entry) => entry.path);
    return { ...manifest, archiveName, path, bytes: statSync(path).size, skipped };
  } finally {
    rmSync(draft, { force: true });
  }
}

async function packEntries(
  tar: Pack,
  entries: Entry[],
  { name, onProgress }: SaveOptions,
): Promise<void> {
  const total = entries.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  async function* counted(entry: Entry): AsyncGenerator<Uint8Array> {
    for await (const chunk of entry.content()) {
      yield chunk;
      done += chunk.length;
      onProgress?.(done, total);
    }
  }
  for (const entry of entries) {
    const { path, type, mode, mtime, size, target: linkname } = entry;
    const header = { name: `${name}/${path}`, mode, mtime, size, linkname };
    if (type === 'file')
      await pipeline(counted(entry), tar.entry(header) as unknown as NodeJS.WritableStream);
    else tar.entry({ ...header, type: type === 'symlink' ? 'symlink' : 'directory' });
  }
  tar.finalize();
}

function refuseIfChanged(before: Entry[], after: Entry[]): void {
  const stampOf = ({ path, type, size, mtime }: Entry): string =>
    type === 'directory' ? path : `${path} ${size} ${mtime.getTime()}`;
  const archived = new Set(before.map(stampOf));
  const changed = after.find((entry) => !archived.has(stampOf(entry)));
  if (!changed) return;
  throw new IterateError(
    'FILE_CHANGED',
    `${changed.path} was written while the archive was being made`,
    { hint: 'Try again when nothing is writing there.' },
  );
}

function manifestEntry(manifest: ArchiveManifest): Entry {
  const bytes = Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`);
  const mtime = new Date(manifest.archivedAt);
  return {
    path: MANIFEST,
    type: 'file',
    mode: 0o644,
    mtime,
    size: bytes.length,
    content: () => [bytes],
  };
}

/** Creates the folder, and has it ignore itself in git unless the user keeps other things there. */
function prepareFolder(archiveDir: string): void {
  makeFolder(archiveDir);
  sweepDrafts(archiveDir);
  const ignoreFile = join(archiveDir, '.gitignore');
  const isOurs = listFolder(archiveDir).every((name) => isArchive(join(archiveDir, name)));
  if (isOurs && !existsSync(ignoreFile)) writeAtomic(ignoreFile, '*\n');
}

function freeName(archiveDir: string, stem: string): string {
  for (let count = 1; ; count += 1) {
    const name = count === 1 ? stem : `${stem}-${count}`;
    if (![name, name + SUFFIX].some((it) => existsSync(join(archiveDir, it)))) return name;
  }
}

/**
 * Gives the draft its final name. A hard link, unlike a rename, fails if another process has just
 * taken that name.
 */
function publish(draft: string, archiveDir: string, stem: string): string {
  const name = freeName(archiveDir, stem);
  try {
    linkSync(draft, join(archiveDir, name + SUFFIX));
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return publish(draft, archiveDir, stem);
    // Some disks have no hard links.
    renameSync(draft, join(archiveDir, name + SUFFIX));
  }
  const folder = openSync(archiveDir, 'r');
  fsyncSync(folder);
  closeSync(folder);
  return name;
}
