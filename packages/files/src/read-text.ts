import { readFileSync, type Stats, statSync } from 'node:fs';
import { errorCode, IterateError } from '@ci/schema';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

const MIB = 1024 * 1024;

/** The size limit for a file that a person or an agent wrote. */
const MAX_TEXT_BYTES = 4 * MIB;

/**
 * Reads a text file however it was saved, or gives undefined if there is none.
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

/** Decodes UTF-8, UTF-16 with a byte order mark, or Windows-1252. Line ends are left alone. */
export function decodeText(bytes: Buffer, source: string): string {
  const unicode = legacyHookDecode(bytes);
  // A stray byte in UTF-8 spoils only one character. If most non-ASCII characters are spoilt, the
  // text was never UTF-8. An encoding detector cannot make this choice: jschardet takes short UTF-8
  // with a stray byte for a legacy encoding.
  const lost = unicode.split('\ufffd').length - 1;
  const isUnicode = lost === 0 || 2 * lost <= unicode.replace(/\p{ASCII}+/gu, '').length;
  const text = isUnicode ? unicode : legacyHookDecode(bytes, 'windows-1252');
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
