import { IterateError } from './error.js';
import { isRecord } from './problems.js';

/** What every stored format carries as `v`. The original claude-iterate's formats carry none, which means 1. */
export const FORMAT_VERSION = 1;

/** Call this before validating, so that a newer file is not taken for a damaged one. */
export function refuseIfNewer(stored: unknown, path: string): void {
  const version = isRecord(stored) ? stored.v : undefined;
  if (typeof version !== 'number' || version <= FORMAT_VERSION) return;
  throw new IterateError('NEWER_FORMAT', `${path} was written by a newer claude-iterate`, {
    hint: `Upgrade claude-iterate. This one reads format ${FORMAT_VERSION}, not ${version}.`,
  });
}
