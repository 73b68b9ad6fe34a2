import { StringDecoder } from 'node:string_decoder';
import { ask, type Git, splitEntries } from './git.js';
import { pathOfHeader } from './patch-paths.js';
import { toProjectPath } from './project-path.js';

/** Two commits or trees, and a git that can read them. */
export interface Versions {
  git: Git;
  from: string;
  to: string;
  /** The project's folder within the trees. Without it, only the folder that git runs in is compared. */
  prefix?: string;
}

/** One file of a diff. */
export interface ChangedFile {
  /** Relative to the project. */
  path: string;
  isNew: boolean;
  /** The id of its new content, unless it was deleted. */
  blob?: string;
  /** The hunks of its patch. A file that is too large has none. */
  hunks: string;
  isBinary?: boolean;
  /** Its size, if it has grown past the limit. */
  excessBytes?: number;
}

interface Section extends ChangedFile {
  gitPath: string;
  oldBlob?: string;
}

const HEADER = '\ndiff --git ';
const LFS_POINTER = /^\+oid sha256:\w{64}\n(?:-.*\n)?[+ ]size (\d+)$/m;

/**
 * Reads all that a push of the change would publish, one file at a time: also what git takes for binary, and what
 * Git LFS stores. A file over `largestBytes` is only measured.
 */
export async function readChangedFiles(
  versions: Versions,
  largestBytes: number,
  onFile: (file: ChangedFile) => void,
): Promise<void> {
  const { git, to, prefix } = versions;
  const [binary, pointers]: [Section[], Section[]] = [[], []];
  const limit = ['-c', `core.bigFileThreshold=${largestBytes}`];
  await streamSections(versions, [...limit, 'diff-tree'], [], (file) => {
    const size = file.hunks.length < 500 && LFS_POINTER.exec(file.hunks)?.[1];
    if (file.isBinary) binary.push(file);
    else if (size && Number(size) <= largestBytes) pointers.push(file);
    else onFile(file);
  });
  for (const file of pointers) {
    const name = `${to}:${prefix === undefined ? './' : ''}${file.gitPath}`;
    const content = (await ask(git, ['cat-file', '--filters', name])) ?? '';
    onFile({
      ...file,
      isBinary: true,
      hunks: `@@ -0,0 +1 @@\n+${content.replaceAll('\n', '\n+')}`,
    });
  }
  if (binary.length === 0) return;

  const sizes = await measure(
    git,
    binary.flatMap((it) => [it.oldBlob ?? [], it.blob ?? []].flat()),
  );
  const isLarge = (blob = ''): boolean => (sizes.get(blob) ?? 0) > largestBytes;
  const large = binary.filter(({ blob }) => isLarge(blob));
  for (const file of large)
    onFile({
      ...file,
      excessBytes: isLarge(file.oldBlob) ? undefined : sizes.get(file.blob ?? ''),
    });
  const unread = new Set(binary.flatMap((it) => (it.blob && !isLarge(it.blob) ? it.path : [])));
  if (unread.size === 0) return;

  const magic = `:(${prefix === undefined ? '' : 'top,'}literal,exclude)`;
  const pathspec = binary
    .filter((it) => isLarge(it.blob ?? it.oldBlob))
    .map(({ gitPath }) => magic + gitPath);
  await streamSections(versions, ['diff-tree', '--text'], pathspec, (file) => {
    if (unread.has(file.path)) onFile({ ...file, isBinary: true });
  });
}

/** Those of these one-line texts that occur in `from`, outside the files at the absolute paths `except`. */
export async function findHeldTexts(
  { git, from }: Versions,
  texts: string[],
  except: string[] = [],
): Promise<Set<string>> {
  if (texts.length === 0) return new Set();
  const grep = [
    'grep',
    '--no-color',
    '--no-line-number',
    '--no-column',
    '--text',
    '-hoF',
    '-f',
    '-',
  ];
  const pathspec = [':/', ...except.map((path) => `:(literal,exclude)${path}`)];
  const input = Buffer.from(texts.map((it) => `${it}\n`).join(''));
  const found = await ask(git, [...grep, from, '--', ...pathspec], { input });
  // Of texts that overlap in a line, git prints only one.
  const lines = [...new Set(found?.split('\n'))].join('\n');
  return new Set(texts.filter((it) => lines.includes(it)));
}

/** The ids of all the files' contents in `from`. */
export async function listHeldBlobs({ git, from }: Versions): Promise<Set<string>> {
  const entries = splitEntries(await git(['ls-tree', '-r', '-z', '--full-tree', from]));
  return new Set(entries.map((entry) => entry.split(/[ \t]/)[2] ?? ''));
}

async function streamSections(
  { git, from, to, prefix }: Versions,
  command: string[],
  excluded: string[],
  onSection: (section: Section) => void,
): Promise<void> {
  if (from === to) return;
  const decoder = new StringDecoder();
  let [parts, tail]: [string[], string] = [[], '\n'];
  function flush(last: string): void {
    const text = parts.join('') + last;
    parts = [];
    if (text.trim() !== '') onSection(parseSection(text, prefix));
  }
  const scope =
    prefix === undefined
      ? ['--relative', from, to, '--', '.']
      : ['--no-relative', from, to, '--', ':/'];
  await git([...command, '-r', '--patch', '--full-index', '--no-renames', ...scope, ...excluded], {
    mostBytes: 0,
    onOutput(chunk) {
      const pieces = (tail + decoder.write(chunk)).split(HEADER);
      const open = pieces.pop() ?? '';
      for (const piece of pieces) flush(piece);
      // The next header may begin in this chunk's last characters.
      parts.push(open.slice(0, -HEADER.length));
      tail = open.slice(-HEADER.length);
    },
  });
  flush(tail);
}

function parseSection(text: string, prefix = ''): Section {
  const start = text.indexOf('\n@@ ');
  const head = start < 0 ? text : text.slice(0, start);
  const gitPath = pathOfHeader(head.split('\n', 1).join());
  const ids = /\nindex (\w+)\.\.(\w+)/.exec(head)?.slice(1) ?? [];
  const [oldBlob, blob] = ids.map((id) => (/^0+$/.test(id) ? undefined : id));
  return {
    gitPath,
    path: toProjectPath(prefix, gitPath),
    isNew: head.includes('\nnew file mode '),
    oldBlob,
    blob,
    hunks: start < 0 ? '' : text.slice(start + 1),
    isBinary: head.includes('\nBinary files '),
  };
}

async function measure(git: Git, blobs: string[]): Promise<Map<string, number>> {
  const input = Buffer.from(blobs.map((it) => `${it}\n`).join(''));
  const listing = await git(['cat-file', '--batch-check=%(objectname) %(objectsize)'], { input });
  const rows = listing.toString().matchAll(/^(\w+) (\d+)$/gm);
  return new Map(Array.from(rows, ([, blob = '', size]) => [blob, Number(size)]));
}
