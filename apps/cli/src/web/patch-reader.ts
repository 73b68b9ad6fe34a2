import { StringDecoder } from 'node:string_decoder';
import type { Diff, FileDiff } from '@ci/dashboard';
import { holdsSecrets, printable, type Redact } from '@ci/files/internal';

const LONGEST_LINE = 2000;
const MOST_OF_A_FILE = 40_000;
const MOST_OF_A_DIFF = 200_000;
const MOST_OF_ALL = 6_000_000;
const MOST_FILES = 100;

/** Reads git's patches as they stream by, and keeps only what a page can show. */
export class PatchReader {
  readonly diffs: Diff[] = [];
  readonly #decoder = new StringDecoder();
  readonly #redact: Redact;
  #rest = '';
  #file: FileDiff | undefined;
  #kept = { ofDiff: 0, ofAll: 0 };

  constructor(redact: Redact) {
    this.#redact = redact;
  }

  /** Ends the diff that is being read, and begins another. */
  begin(): void {
    this.#endFile();
    this.diffs.push({ files: [], moreFiles: 0 });
    this.#kept.ofDiff = 0;
  }

  write(chunk: Buffer): void {
    const lines = (this.#rest + this.#decoder.write(chunk)).split('\n');
    this.#rest = lines.pop()?.slice(0, LONGEST_LINE + 1) ?? '';
    for (const line of lines) this.#read(line);
  }

  end(): Diff[] {
    this.#endFile();
    return this.diffs;
  }

  #read(line: string): void {
    const file = this.#file;
    if (/^[0-9a-f]{40,64}$/.test(line)) this.begin();
    else if (line.startsWith('diff --git ')) {
      this.#endFile();
      this.#file = { path: pathIn(line), added: 0, removed: 0, patch: '' };
    } else if (file && line.startsWith('Binary files ')) file.omitted = 'binary';
    else if (file && (file.patch || line.startsWith('@@'))) {
      if (line.startsWith('+')) file.added += 1;
      if (line.startsWith('-')) file.removed += 1;
      if (line.length > LONGEST_LINE || file.patch.length > MOST_OF_A_FILE)
        file.omitted ??= 'large';
      file.patch = file.omitted
        ? '@@'
        : `${file.patch}${printable(line.replaceAll('\r', '')) || ' '}\n`;
    }
  }

  #endFile(): void {
    const [file, diff, kept] = [this.#file, this.diffs.at(-1), this.#kept];
    this.#file = undefined;
    if (!file || !diff) return;
    if (diff.files.length >= MOST_FILES) {
      diff.moreFiles += 1;
      return;
    }
    const { length } = file.patch;
    if (holdsSecrets(file.path, file.patch)) file.omitted = 'secret';
    if (kept.ofDiff + length > MOST_OF_A_DIFF || kept.ofAll + length > MOST_OF_ALL)
      file.omitted ??= 'large';
    const patch = file.omitted ? '' : this.#redact(file.patch);
    // A secret of several lines, such as a private key, takes the shape of its hunk with it.
    if (patch && patch.split('\n').length !== file.patch.split('\n').length)
      file.omitted = 'secret';
    kept.ofDiff += patch.length;
    kept.ofAll += patch.length;
    diff.files.push({
      ...file,
      path: this.#redact(printable(file.path)),
      patch: file.omitted ? '' : patch,
    });
  }
}

/** Renames are not looked for, so both halves of the header name the same file. */
function pathIn(header: string): string {
  const both = header.slice('diff --git '.length);
  const second = both.slice((both.length + 1) / 2);
  return second.startsWith('"') ? second.slice(3, -1).replace(/\\(["\\])/g, '$1') : second.slice(2);
}
