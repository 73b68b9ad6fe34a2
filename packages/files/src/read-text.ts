import { readFileSync, type Stats, statSync } from 'node:fs';
import { errorCode, IterateError } from '@ci/schema';
import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js';

const MIB = 1024 * 1024;

/** The size limit for a file that a person or an agent wrote. */
const MAX_TEXT_BYTES = 4 * MIB;

/**
 * Reads a text file, or gives undefined if there is none.
 * It is synchronous because these files are small, and `list` reads thousands.
 */
export function readText(path: string): string | undefined {
  const stats = statIfPresent(path);
  if (!stats) return undefined;
  // Reading a named pipe would hang for good.
  if (!stats.isFile()) throw unreadable(`${path} is not a file`, 'Put a text file in its place.');
  refuseIfTooLong(stats.size, path);
  return decodeText(readFileSync(path), path);
}

/**
 * Decodes UTF-8, or UTF-16 with a byte order mark. Line ends are left alone.
 * @throws IterateError for any other encoding, since nothing in a file says which code page it has.
 */
export function decodeText(bytes: Buffer, source: string): string {
  let text: string;
  try {
    text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    const line = legacyHookDecode(bytes)
      .split('\ufffd', 1)
      .join()
      .split(/\r\n?|\n/).length;
    throw unreadable(
      `${source} is not UTF-8: line ${line} cannot be decoded`,
      'Save it as UTF-8, or convert it from its code page, as in: iconv -f WINDOWS-1252 -t UTF-8',
    );
  }
  if (text.includes('\0')) throw unreadable(`${source} is not text`, 'Save it as UTF-8.');
  return text;
}

/** Throws if a text is larger than {@link MAX_TEXT_BYTES}. */
export function refuseIfTooLong(bytes: number, source: string): void {
  if (bytes <= MAX_TEXT_BYTES) return;
  throw unreadable(
    `${source} is larger than the limit of ${MAX_TEXT_BYTES / MIB} MiB`,
    'Move the bulk into other files, and refer to them by path.',
  );
}

/** Like `statSync`, but gives undefined when nothing is at that path. */
export function statIfPresent(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

function unreadable(message: string, hint: string): IterateError {
  return new IterateError('UNREADABLE_FILE', message, { hint });
}
