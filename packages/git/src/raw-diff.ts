import { splitEntries } from './git.js';

/** One path of a diff. A version is a mode and an object's id, or undefined if that side lacks the file. */
export interface RawChange {
  path: string;
  before?: string;
  after?: string;
  /** Whether the path has conflicts in an index, and so has no version there. */
  isUnmerged: boolean;
}

/** Reads the output of `--raw -z`. */
export function parseRawDiff(output: Buffer, encoding: 'utf8' | 'latin1' = 'latin1'): RawChange[] {
  const fields = splitEntries(output, encoding);
  const version = (mode = '', id = ''): string | undefined =>
    Number(mode) === 0 ? undefined : `${mode} ${id}`;
  return Array.from({ length: fields.length / 2 }, (_, at) => {
    const [oldMode, newMode, oldId, newId, status] = fields[2 * at]?.slice(1).split(' ') ?? [];
    return {
      path: fields[2 * at + 1] ?? '',
      before: version(oldMode, oldId),
      after: version(newMode, newId),
      isUnmerged: status === 'U',
    };
  });
}

/** The line for `update-index --index-info` that gives a path one of its two versions. */
export function toIndexEntry(change: RawChange, side: 'before' | 'after'): string {
  const absent = (change.before ?? change.after ?? '').replace(/^\d+/, '0');
  return `${change[side] ?? absent}\t${change.path}`;
}
