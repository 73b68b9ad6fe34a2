import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { IterateError } from '@ci/schema';
import { extract, type Header } from 'tar-stream';
import { type Entry, refusal } from './entry.js';

const BLOCK = 512;
const CHUNK_BYTES = 256 * 1024;

/** More than any tar pads its end with. Past this, it is a bomb made of zeros. */
const MOST_SLACK_BYTES = 64 * 1024 * 1024;

const TYPES: Record<string, Entry['type']> = {
  file: 'file',
  'contiguous-file': 'file',
  directory: 'directory',
  symlink: 'symlink',
  link: 'link',
};

/** The entries of a `.tar.gz` with one top folder. It throws if that is cut off or leads outside. */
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
      if (unpacked > endOfEntries + MOST_SLACK_BYTES) throw refusal('is padded beyond reason');
      onRead?.(source.bytesRead);
      yield chunk;
    }
  }
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  const piped = pipeline(source, gunzip, count, tar as unknown as NodeJS.WritableStream).then(
    () => undefined,
    (error: unknown) => error,
  );
  const damage = async (error: unknown): Promise<IterateError> => {
    source.destroy();
    const cause = error instanceof IterateError ? error : ((await piped) ?? error);
    if (cause instanceof IterateError) return cause;
    return refusal(
      `is cut off or damaged: ${cause instanceof Error ? cause.message : 'no end'}`,
      cause,
    );
  };

  try {
    const inside = pathsInOneFolder();
    for await (const stream of tar) {
      const { header } = stream;
      endOfEntries = stream.offset + BLOCK + Math.ceil(header.size / BLOCK) * BLOCK;
      async function* content(): AsyncGenerator<Uint8Array> {
        try {
          yield* stream as AsyncIterable<Uint8Array>;
        } catch (error) {
          throw await damage(error);
        }
      }
      if (!isNoise(header)) yield { ...describe(header, inside), content };
      stream.resume();
    }
    // A file cut between two gzip members and two entries shows only by its missing end blocks.
    if ((await piped) || unpacked < endOfEntries + 2 * BLOCK) throw await damage(undefined);
  } catch (error) {
    throw await damage(error);
  } finally {
    source.destroy();
  }
}

/** `./`, and the attributes that macOS keeps beside the top folder. */
function isNoise({ name }: Header): boolean {
  return /^\.\/?$|^(\.\/)?\._[^/]*$/.test(name);
}

function describe(header: Header, inside: (name: string) => string): Omit<Entry, 'content'> {
  const { mode, mtime, size, linkname } = header;
  const isSparse = Object.keys(header.pax ?? {}).some((key) => key.startsWith('GNU.sparse'));
  const type = isSparse ? 'other' : (TYPES[header.type] ?? 'other');
  const path = inside(header.name);
  if (path === '' && type !== 'directory')
    throw refusal(`holds '${header.name}' outside any folder`);
  return { path, type, mode, mtime, size, target: type === 'link' ? inside(linkname) : linkname };
}

/** Gives a function that takes the top folder off each name, and refuses one that is not under it. */
function pathsInOneFolder(): (name: string) => string {
  let top: string | undefined;
  return (name) => {
    const [first, ...rest] = name.split('/').filter((part) => part !== '' && part !== '.');
    if (name.startsWith('/') || first === '..' || rest.includes('..')) {
      throw refusal(`has an entry that leads outside it: ${name}`);
    }
    top ??= first;
    if (first !== top) throw refusal(`has more than one top folder: ${top} and ${first}`);
    return rest.join('/');
  };
}
