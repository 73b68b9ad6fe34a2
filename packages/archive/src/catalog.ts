import { existsSync, statSync } from 'node:fs';
import { basename, isAbsolute, join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { decodeText, discard, listFolder, parseJson, refuseIfTooLong } from '@ci/files';
import {
  type ArchiveManifest,
  archiveManifestSchema,
  findProblems,
  IterateError,
  refuseIfNewer,
  toIterateError,
} from '@ci/schema';
import { badArchive, type Entry, MANIFEST } from './entry.js';
import { folderEntries } from './folder-entries.js';
import { tarEntries } from './tar-entries.js';

export const SUFFIX = '.tar.gz';

/** A `.tar.gz` with one top folder or, from the original claude-iterate, a plain folder. */
export interface Archive extends ArchiveManifest {
  path: string;
  /** The archive's size on disk, or null for a plain folder. */
  bytes: number | null;
}

/** An archive that cannot be read, and why. */
export interface BrokenArchive {
  archiveName: string;
  path: string;
  error: IterateError;
}

/** The path of an archive: by its name, with or without the suffix, or by an absolute path. */
export function findArchive(archiveDir: string, name: string): string {
  const path = [name, name + SUFFIX]
    .filter((file) => isAbsolute(file) || /^[^./][^/]*$/.test(file))
    .map((file) => resolve(archiveDir, file))
    .find(isArchive);
  if (path) return path;
  throw new IterateError('ARCHIVE_NOT_FOUND', `Archive not found: ${name}`, {
    hint: 'See what there is with: claude-iterate archive list',
  });
}

export function isArchive(path: string): boolean {
  return existsSync(path.endsWith(SUFFIX) ? path : join(path, MANIFEST));
}

/** Every archive, newest first. One that cannot be read does not hide the rest. */
export async function listArchives(archiveDir: string): Promise<(Archive | BrokenArchive)[]> {
  const archives: (Archive | BrokenArchive)[] = [];
  for (const path of listFolder(archiveDir)
    .map((name) => join(archiveDir, name))
    .filter(isArchive)) {
    const broken = (error: unknown): BrokenArchive => ({
      archiveName: basename(path, SUFFIX),
      path,
      error: toIterateError(error),
    });
    archives.push(await readArchive(path).catch(broken));
  }
  const timeOf = (it: Archive | BrokenArchive): number =>
    'error' in it ? 0 : Date.parse(it.archivedAt);
  return archives.sort((a, b) => timeOf(b) - timeOf(a));
}

/** Reads an archive as far as its manifest. */
export async function readArchive(path: string): Promise<Archive> {
  for await (const entry of entriesOf(path)) {
    if (entry.path !== MANIFEST || entry.type !== 'file') continue;
    refuseIfTooLong(entry.size, MANIFEST);
    const json = parseJson(
      decodeText(await buffer(Readable.from(entry.content())), MANIFEST),
      MANIFEST,
    );
    refuseIfNewer(json, path);
    const problems = findProblems(archiveManifestSchema, json);
    if (problems.length > 0) throw badArchive(`has an invalid ${MANIFEST}: ${problems.join('; ')}`);
    const { originalName, archivedAt, archivedFrom } = json as ArchiveManifest;
    const bytes = path.endsWith(SUFFIX) ? statSync(path).size : null;
    return {
      archiveName: basename(path, SUFFIX),
      originalName,
      archivedAt,
      archivedFrom,
      path,
      bytes,
    };
  }
  throw badArchive(`has no ${MANIFEST}`);
}

/**
 * Lists an archive's entries. It reads the whole archive, so it throws if that is cut off or
 * damaged.
 */
export async function listContents(path: string): Promise<Pick<Entry, 'path' | 'type' | 'size'>[]> {
  const contents: Pick<Entry, 'path' | 'type' | 'size'>[] = [];
  for await (const { path: inside, type, size } of entriesOf(path)) {
    if (inside !== '' && inside !== MANIFEST) contents.push({ path: inside, type, size });
  }
  return contents;
}

/** Deletes the archive at a path that {@link findArchive} gave. */
export function deleteArchive(path: string): void {
  discard(path);
}

export function entriesOf(
  path: string,
  onRead?: (bytes: number) => void,
): AsyncIterable<Entry> | Iterable<Entry> {
  return path.endsWith(SUFFIX) ? tarEntries(path, onRead) : folderEntries(path);
}
