import {
  chmodSync,
  closeSync,
  linkSync,
  openSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { makeFolder } from '@ci/files';
import { errorCode, formatBytes, IterateError } from '@ci/schema';
import { entriesOf } from './catalog.js';
import { badArchive, type Entry, MANIFEST, type OnProgress } from './entry.js';

/** The size limit, abort signal and progress callback for unpacking. */
export interface UnpackOptions {
  /** The most that the files may add up to. The default is 4 GiB. */
  maxBytes?: number;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

const MAX_BYTES = 4 * 1024 ** 3;
const MAX_ENTRIES = 500_000;

/** The set-user-id, set-group-id and sticky bits are not restored. */
const PERMISSIONS = 0o777;

/**
 * Unpacks an archive into an empty folder, and writes nowhere else whatever the archive holds.
 * On an error the folder is left part filled, so give it one that can be thrown away.
 */
export async function unpackArchive(
  path: string,
  folder: string,
  options: UnpackOptions = {},
): Promise<{ outwardLinks: string[] }> {
  const { maxBytes = MAX_BYTES, signal, onProgress } = options;
  const total = statSync(path).size;
  const links: Omit<Entry, 'content'>[] = [];
  const folders: Omit<Entry, 'content'>[] = [];
  let bytes = 0;
  let count = 0;

  for await (const entry of entriesOf(path, (done) => onProgress?.(done, total))) {
    signal?.throwIfAborted();
    bytes += entry.size;
    count += 1;
    if (bytes > maxBytes) throw tooLarge(maxBytes);
    if (count > MAX_ENTRIES) throw badArchive(`has more than the limit of ${MAX_ENTRIES} entries`);
    if (entry.path === '' || entry.path === MANIFEST) continue;

    const { content: _content, ...header } = entry;
    await refuseOnClash(entry.path, () => writeEntry(entry, folder, signal));
    if (entry.type === 'symlink') links.push(header);
    if (entry.type === 'directory') folders.push(header);
  }

  // Symbolic links are made last, so that nothing can be written through one. An entry that tried
  // has made a real folder in the link's place, and the link is then refused.
  for (const link of links)
    await refuseOnClash(link.path, () => symlinkSync(link.target ?? '', join(folder, link.path)));
  for (const entry of folders.reverse()) setAttributes(join(folder, entry.path), entry);
  return { outwardLinks: links.filter(leadsOutside).map((link) => link.path) };
}

async function writeEntry(entry: Entry, folder: string, signal?: AbortSignal): Promise<void> {
  const path = join(folder, entry.path);
  makeFolder(entry.type === 'directory' ? path : dirname(path));
  if (entry.type === 'other')
    throw badArchive(`holds a sparse file, a device or a pipe: ${entry.path}`);
  if (entry.type === 'link') linkSync(join(folder, entry.target ?? ''), path);
  if (entry.type !== 'file') return;

  const file = openSync(path, 'wx', 0o600);
  try {
    for await (const chunk of entry.content()) {
      signal?.throwIfAborted();
      writeFileSync(file, chunk);
    }
  } finally {
    closeSync(file);
  }
  setAttributes(path, entry);
}

function setAttributes(path: string, { mode, mtime }: Pick<Entry, 'mode' | 'mtime'>): void {
  utimesSync(path, mtime, mtime);
  chmodSync(path, mode & PERMISSIONS);
}

/** Runs a write, and turns a clash on disk into an error that names the entry. */
async function refuseOnClash(path: string, write: () => Promise<void> | void): Promise<void> {
  try {
    await write();
  } catch (error) {
    if (!['EEXIST', 'ENOTDIR', 'ENOENT'].includes(errorCode(error) ?? '')) throw error;
    throw badArchive(
      `holds '${path}' twice, or would write through a link there to outside it`,
      error,
    );
  }
}

function leadsOutside({ path, target = '' }: Pick<Entry, 'path' | 'target'>): boolean {
  return isAbsolute(target) || /^\.\.(\/|$)/.test(join(dirname(path), target));
}

function tooLarge(maxBytes: number): IterateError {
  return new IterateError(
    'ARCHIVE_TOO_LARGE',
    `The archive unpacks to more than the limit of ${formatBytes(maxBytes)}`,
    {
      hint: 'Nothing was written. If you trust it and have the room, raise --max-size.',
    },
  );
}
