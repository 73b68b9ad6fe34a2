import { StringDecoder } from 'node:string_decoder';
import { printable, type Redact } from '@ci/files';
import { isGenerated } from '@ci/files/internal';
import { pathOfHeader, toProjectPath, unquotePath } from '@ci/git/internal';
import type { Diff, FileDiff } from '../model.js';
import { maskPatch } from './mask-patch.js';

/** How much of the patches is kept, in characters. */
export interface Limits {
  perFile: number;
  /**
   * A generated file, such as a lock file, is shown collapsed, and must not use up the other files'
   * room.
   */
  perGeneratedFile: number;
  perDiff: number;
  total: number;
  /** How many files of a diff are listed. */
  files: number;
}

/** Reads git's patches as they stream by, and keeps only what a page can show. */
export class PatchReader {
  readonly #diffs: Diff[] = [];
  readonly #decoder = new StringDecoder();
  readonly #redact: Redact;
  readonly #limits: Limits;
  readonly #shownPath: (path: string) => string;
  readonly #only: string | undefined;
  #rest = '';
  #file: FileDiff | undefined;
  #isInHunks = false;
  #kept = { perDiff: 0, total: 0 };

  /** With `only`, no other file is kept. `prefix` is the project's folder within the patch's paths. */
  constructor(options: {
    redact: Redact;
    limits: Limits;
    only?: string;
    prefix?: string;
  }) {
    const { redact, limits, only, prefix = '' } = options;
    this.#redact = redact;
    this.#limits = limits;
    this.#only = only;
    this.#shownPath = (path) => redact(printable(toProjectPath(prefix, path)));
  }

  /** Ends the diff that is being read, and begins another. */
  begin(): void {
    this.#endFile();
    this.#diffs.push({ files: [], moreFiles: 0 });
    this.#kept.perDiff = 0;
  }

  write(chunk: Buffer): void {
    const lines = this.#decoder.write(chunk).split('\n');
    lines[0] = this.#rest + lines[0];
    this.#rest = lines.pop() ?? '';
    if (this.#rest.length > this.#maxLineLength)
      this.#rest = this.#rest.slice(0, this.#maxLineLength);
    for (const line of lines) this.#read(line);
  }

  end(): Diff[] {
    this.#endFile();
    return this.#diffs;
  }

  /**
   * How much of an unfinished line is buffered: enough for any header, and to tell that a line is
   * too long.
   */
  get #maxLineLength(): number {
    return this.#limits.perFile + 20_000;
  }

  #read(line: string): void {
    const file = this.#file;
    if (/^[0-9a-f]{40,64}$/.test(line)) this.begin();
    else if (line.startsWith('diff --git ')) {
      this.#endFile();
      this.#file = {
        path: pathOfHeader(line),
        status: 'modified',
        added: 0,
        removed: 0,
        patch: '',
      };
    } else if (file && (this.#isInHunks || line.startsWith('@@'))) this.#readHunk(file, line);
    else if (file) readHeader(file, line);
  }

  #readHunk(file: FileDiff, line: string): void {
    if (!this.#isInHunks) file.isGenerated = isGenerated(`/${file.path}`) || undefined;
    this.#isInHunks = true;
    if (line.startsWith('+')) file.added += 1;
    if (line.startsWith('-')) file.removed += 1;
    const limit = file.isGenerated ? this.#limits.perGeneratedFile : this.#limits.perFile;
    if (file.patch.length + line.length > limit) file.omitted ??= 'large';
    if (!file.omitted) file.patch += `${printable(line.replaceAll('\r', '')) || ' '}\n`;
  }

  #endFile(): void {
    const [file, diff, kept, limits] = [this.#file, this.#diffs.at(-1), this.#kept, this.#limits];
    this.#file = undefined;
    this.#isInHunks = false;
    if (!file || !diff) return;
    const path = this.#shownPath(file.path);
    if (this.#only !== undefined && path !== this.#only) return;
    if (diff.files.length >= limits.files) {
      diff.moreFiles += 1;
      return;
    }
    const { length } = file.patch;

    if (kept.perDiff + length > limits.perDiff || kept.total + length > limits.total)
      file.omitted ??= 'large';
    const masked = file.omitted ? undefined : maskPatch(file, this.#redact);
    if (masked) Object.assign(file, masked);
    const patch = file.omitted ? '' : file.patch;
    kept.perDiff += patch.length;
    kept.total += patch.length;
    const from = file.from && this.#shownPath(file.from);
    diff.files.push({ ...file, path, from, patch });
  }
}

function readHeader(file: FileDiff, line: string): void {
  const [, side, name = ''] = /^rename (from|to) (.*)/s.exec(line) ?? [];
  if (side === 'from') Object.assign(file, { status: 'renamed', from: unquotePath(name) });
  else if (side === 'to') file.path = unquotePath(name);
  else if (line.startsWith('old mode ')) file.modes = [line.slice('old mode '.length), ''];
  else if (line.startsWith('new mode ') && file.modes)
    file.modes[1] = line.slice('new mode '.length);
  else if (line.startsWith('new file mode')) file.status = 'added';
  else if (line.startsWith('deleted file mode')) file.status = 'deleted';
  else if (/^(?:Binary files |GIT binary patch)/.test(line)) file.omitted = 'binary';
}
