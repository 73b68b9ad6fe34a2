import { join, relative, resolve } from 'node:path';
import type { Checkpoints } from '@ci/sandbox';
import { IterateError } from '@ci/schema';
import picomatch from 'picomatch';
import { digestFile, filesUnder } from '../engine/digest.js';

export interface ProtectedFiles {
  /** The digest of each file, by its path in the project. */
  files: Record<string, string>;
  /** The patterns that match no file. */
  unmatched: string[];
}

/** A pattern as the matcher needs it: relative to the project, with no `./` or trailing slash. */
export function normalizePattern(pattern: string, root: string): string {
  const inside = relative(root, resolve(root, pattern));
  if (!pattern.startsWith('!') && inside !== '..' && !inside.startsWith('../'))
    return inside || '**';
  throw new IterateError('INVALID_PATTERN', `Cannot protect '${pattern}'`, {
    hint: `Give a path or glob within ${root}, without a leading "!", such as 'test/**'.`,
  });
}

/** Finds and hashes the files that the patterns protect. A folder's name protects all under it. */
export async function scanProtected(
  patterns: string[],
  root: string,
  checkpoints: Checkpoints,
): Promise<ProtectedFiles> {
  const listed = patterns.length > 0 ? await checkpoints.listFiles() : [];
  const matches = patterns.map((pattern) => matchFiles(pattern, listed, root));
  const files = [...new Set(matches.flat())].sort().flatMap((path) => {
    const digest = digestFile(join(root, path));
    return digest ? [[path, digest] as const] : [];
  });
  return {
    files: Object.fromEntries(files),
    unmatched: patterns.filter((_, index) => matches[index]?.length === 0),
  };
}

function matchFiles(pattern: string, listed: string[], root: string): string[] {
  const isGlobMatch = picomatch([pattern, `${pattern}/**`], { dot: true });
  // A real path such as `app/[id]` looks like a glob, but means itself.
  const isMatch = (path: string): boolean => isWithin(path, pattern) || isGlobMatch(path);

  // Ignored files are caches and build output, unless the pattern leads straight to them.
  const { base } = picomatch.scan(pattern);
  const leadsToIgnored = base !== '' && !listed.some((path) => isWithin(path, base));
  const candidates = leadsToIgnored
    ? filesUnder(join(root, base)).map((it) => relative(root, it))
    : listed;
  return candidates.filter(isMatch);
}

function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}
