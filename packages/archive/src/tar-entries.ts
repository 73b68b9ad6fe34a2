import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { IterateError } from '@ci/schema';
import { extract, type Header } from 'tar-stream';
import { badArchive, type Entry } from './entry.js';

const BLOCK = 512;
const CHUNK_BYTES = 256 * 1024;

/**
 * No tar program adds this much padding at the end. More than this is a decompression bomb of
 * zeros.
 */
const MAX_PADDING_BYTES = 64 * 1024 * 1024;

const TYPES: Record<string, Entry['type']> = {
  file: 'file',
  'contiguous-file': 'file',
  directory: 'directory',
  symlink: 'symlink',
  link: 'link',
};

/**
 * The entries of a `.tar.gz` with one top folder. It throws if the file is cut off, or if an entry
 * leads outside that folder.
 */
export async function* tarEntries(
  path: string,
  onRead?: (bytes: number) => void,
): AsyncGenerator<Entry> {
  const source = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  const tar = extract();
  let unpacked = 0;
  let endOfEntries = 0;
  async function* count(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      unpacked += chunk.length;
      if (unpacked > endOfEntries + MAX_PADDING_BYTES) throw badArchive('is padded beyond reason');
      onRead?.(source.bytesRead);
      yield chunk;
    }
  }
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  const piped = pipeline(source, gunzip, count, tar as unknown as NodeJS.WritableStream).then(
    () => undefined,
    (error: unknown) => error,
  );
  const toDamageError = async (error: unknown): Promise<IterateError> => {
    source.destroy();
    const cause = error instanceof IterateError ? error : ((await piped) ?? error);
    if (cause instanceof IterateError) return cause;
    return badArchive(
      `is cut off or damaged: ${cause instanceof Error ? cause.message : 'no end'}`,
      cause,
    );
  };

  try {
    const stripTopFolder = topFolderStripper();
    for await (const stream of tar) {
      const { header } = stream;
      endOfEntries = stream.offset + BLOCK + Math.ceil(header.size / BLOCK) * BLOCK;
      async function* content(): AsyncGenerator<Uint8Array> {
        try {
          yield* stream as AsyncIterable<Uint8Array>;
        } catch (error) {
          throw await toDamageError(error);
        }
      }
      if (!isNoise(header)) yield { ...toEntry(header, stripTopFolder), content };
      stream.resume();
    }
    // If a file is cut exactly between two gzip members and two entries, only its missing end
    // blocks reveal that.
    if ((await piped) || unpacked < endOfEntries + 2 * BLOCK) throw await toDamageError(undefined);
  } catch (error) {
    throw await toDamageError(error);
  } finally {
    source.destroy();
  }
}

/** Whether an entry is `./`, or the attributes file that macOS adds beside the top folder. */
function isNoise({ name }: Header): boolean {
  return /^\.\/?$|^(\.\/)?\._[^/]*$/.test(name);
}

function toEntry(header: Header, stripTopFolder: (name: string) => string): Omit<Entry, 'content'> {
  const { mode, mtime, size, linkname } = header;
  const isSparse = Object.keys(header.pax ?? {}).some((key) => key.startsWith('GNU.sparse'));
  const type = isSparse ? 'other' : (TYPES[header.type] ?? 'other');
  const path = stripTopFolder(header.name);
  if (path === '' && type !== 'directory')
    throw badArchive(`holds '${header.name}' outside any folder`);
  return {
    path,
    type,
    mode,
    mtime,
    size,
    target: type === 'link' ? stripTopFolder(linkname) : linkname,
  };
}

/**
 * Returns a function that strips the top folder from a name, and refuses a name that is not under
 * that folder.
 */
function topFolderStripper(): (name: string) => string {
  let top: string | undefined;
  return (name) => {
    const [first, ...rest] = name.split('/').filter((part) => part !== '' && part !== '.');
    if (name.startsWith('/') || first === '..' || rest.includes('..')) {
      throw badArchive(`has an entry that leads outside it: ${name}`);
    }
    top ??= first;
    if (first !== top) throw badArchive(`has more than one top folder: ${top} and ${first}`);
    return rest.join('/');
  };
}
