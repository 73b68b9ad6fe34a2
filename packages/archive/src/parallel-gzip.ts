import { promisify } from 'node:util';
import { deflateRawSync, gzip } from 'node:zlib';

const compress = promisify(gzip);

const MEMBER_BYTES = 1024 * 1024;
const SAMPLE_BYTES = 2048;
const SAMPLES = 4;

/** The number of members that are compressed at once, which is the size of Node's thread pool. */
const AT_ONCE = 4;

/**
 * Gzips a stream as a series of members, several at a time. A member that would not shrink is
 * stored uncompressed. Every gzip reader treats such a series as one stream.
 */
export async function* parallelGzip(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  const pending: Promise<Buffer>[] = [];
  for await (const member of batches(chunks)) {
    // With room for the whole result, zlib makes one trip to the thread pool instead of many.
    pending.push(
      compress(member, { level: shrinks(member) ? 1 : 0, chunkSize: member.length + 1024 }),
    );
    if (pending.length >= AT_ONCE) yield* pending.splice(0, 1);
  }
  yield* pending;
}

async function* batches(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    parts.push(chunk);
    size += chunk.length;
    if (size < MEMBER_BYTES) continue;
    yield Buffer.concat(parts);
    parts = [];
    size = 0;
  }
  if (size > 0) yield Buffer.concat(parts);
}

function shrinks(member: Buffer): boolean {
  const sample = Buffer.concat(
    Array.from({ length: SAMPLES }, (_, index) => {
      const start = Math.floor((member.length * (index + 0.5)) / SAMPLES);
      return member.subarray(start, start + SAMPLE_BYTES);
    }),
  );
  return deflateRawSync(sample, { level: 1 }).length < sample.length * 0.95;
}
