import { digestText } from '@ci/files';
import { isGenerated } from '@ci/files/internal';
import type { Mutant } from '@ci/schema';
import { diffLines } from 'diff';
import type { FileChange } from '../change.js';
import { splitAtTests } from '../file-kinds.js';
import { type Fault, findFaults } from './faults.js';
import { LANGUAGES } from './languages.js';
import { withSyntaxTree } from './parse.js';

/** A mutant that has not been tried yet, with the whole text of its file. */
export interface MutatedFile extends Omit<Mutant, 'killed'> {
  text: string;
}

interface Candidate extends Fault {
  path: string;
  original: string;
}

/** A larger file was not written by hand. */
const MAX_FILE_LENGTH = 1024 * 1024;

/** A diff takes quadratic time in the edited lines. Beyond this many, the whole file counts as changed. */
const MAX_EDITED_LINES = 2000;

/** Matches the files that no check is expected to run. */
const NOT_PRODUCT =
  /(^|\/)(examples?|docs?|bench(mark)?s?|vendor)\/|(^|\/)setup\.py$|\.config\.\w+$/;

/** Chooses mutants on the changed lines, spread over the hunks. The same change gives the same ones. */
export async function chooseMutants(sources: FileChange[], most: number): Promise<MutatedFile[]> {
  const files = sources.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const hunks: Candidate[][] = [];
  for (const file of files) hunks.push(...(await candidatesByHunk(file)));
  const logic = hunks.map((hunk) => hunk.filter(({ isWording }) => !isWording));

  const chosen: Candidate[] = [];
  let left = (logic.some((hunk) => hunk.length > 0) ? logic : hunks).map(inOrderOfChoice);
  for (; chosen.length < most; left = left.map((hunk) => hunk.slice(1))) {
    const firsts = left.flatMap((hunk) => hunk.slice(0, 1));
    if (firsts.length === 0) break;
    chosen.push(...spread(firsts, most - chosen.length));
  }
  return hunks
    .flat()
    .filter((it) => chosen.includes(it))
    .map(({ path, line, change, around, original, start, end, replacement }) => ({
      path,
      line,
      change: around ? `${change} in ${around}` : change,
      text: original.slice(0, start) + replacement + original.slice(end),
    }));
}

async function candidatesByHunk({
  path,
  before = '',
  after = '',
}: FileChange): Promise<Candidate[][]> {
  const language = LANGUAGES.find(({ file }) => file.test(path));
  // A file that is not UTF-8 would not be written back as it was.
  const isReadable = after.length <= MAX_FILE_LENGTH && !after.includes('\ufffd');
  if (!language || !isReadable || isGenerated(path) || NOT_PRODUCT.test(path)) return [];
  const hunks = findHunks(splitAtTests(before).code, splitAtTests(after).code);
  if (hunks.length === 0) return [];
  const lines = new Set(hunks.flat());
  const faults = await withSyntaxTree(language.grammar, after, (root) =>
    findFaults(root, language, lines),
  );
  return hunks.map(([first = 0, ...rest]) =>
    (faults ?? [])
      .filter(({ line }) => line >= first && line <= first + rest.length)
      .map((fault) => ({ ...fault, path, original: after })),
  );
}

/** The numbers of the new lines, in runs. A line that is only indented anew is not new. */
function findHunks(before: string, after: string): number[][] {
  const parts = diffLines(before, after, {
    ignoreWhitespace: true,
    maxEditLength: MAX_EDITED_LINES,
  }) ?? [{ added: true, removed: false, count: after.split('\n').length }];
  let line = 1;
  return parts.flatMap(({ added, removed, count }) => {
    const first = line;
    if (!removed) line += count;
    return added ? [Array.from({ length: count }, (_, at) => first + at)] : [];
  });
}

/** Shuffles by content alone, and takes one from each line before a second from any. */
function inOrderOfChoice(hunk: Candidate[]): Candidate[] {
  const taken = new Map<number, number>();
  return hunk
    .map((it, at) => ({ it, lot: digestText(`${it.path} ${at} ${it.change}`) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1))
    .map(({ it }) => {
      const round = taken.get(it.line) ?? 0;
      taken.set(it.line, round + 1);
      return { it, round };
    })
    .sort((a, b) => a.round - b.round)
    .map(({ it }) => it);
}

/** At most `count` items, at even distances. */
function spread<Item>(items: Item[], count: number): Item[] {
  const isPicked = (at: number): boolean =>
    Math.floor(((at + 1) * count) / items.length) > Math.floor((at * count) / items.length);
  return items.filter((_, at) => isPicked(at));
}
