import { IterateError } from './error.js';
import { isRecord } from './problems.js';

/** The `v` of every stored format but the journal. The original claude-iterate's formats carry none, which means 1. */
export const FORMAT_VERSION = 1;

/** The `v` of each line of a journal. Each version only adds events and fields, so older lines are read as they are. */
export const JOURNAL_VERSION = 3;

/** Call this before validating, so that a newer file is not taken for a damaged one. */
export function refuseIfNewer(stored: unknown, path: string, newest = FORMAT_VERSION): void {
  const version = isRecord(stored) ? stored.v : undefined;
  if (typeof version !== 'number' || version <= newest) return;
  throw new IterateError('NEWER_FORMAT', `${path} was written by a newer claude-iterate`, {
    hint: `Upgrade claude-iterate. This one reads format ${newest}, not ${version}.`,
  });
}
