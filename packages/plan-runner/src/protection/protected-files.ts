import { join, relative, resolve } from 'node:path';
import { digestFile, filesUnder, isWithin } from '@ci/files';
import type { Checkpoints } from '@ci/git/internal';
import { IterateError } from '@ci/schema';
import picomatch from 'picomatch';
import { matcherOf } from '../model/path-patterns.js';
import type { ProtectedFolder } from '../model/place.js';

/** A pattern as the matcher needs it: relative to the project, with no `./` or trailing slash. */
export function normalizePattern(pattern: string, root: string): string {
  const inside = relative(root, resolve(root, pattern));
  if (!pattern.startsWith('!') && inside !== '..' && !inside.startsWith('../'))
    return inside || '**';
  throw new IterateError('INVALID_PATTERN', `Cannot protect '${pattern}'`, {
    hint: `Give a path or glob within ${root}, without a leading "!", such as 'test/**'.`,
  });
}

/** Like {@link normalizePattern}, for `--allow-land`. What lands may lie elsewhere in the repository. */
export function normalizeLandPattern(pattern: string, root: string): string {
  if (!pattern.startsWith('!')) return relative(root, resolve(root, pattern)) || '**';
  throw new IterateError('INVALID_PATTERN', `--allow-land cannot take '${pattern}'`, {
    hint: `Give a path or glob without a leading "!", such as 'test/keys/**'.`,
  });
}

/**
 * The digest of each protected file by path, and the patterns that match no file. Files in `seen`
 * are included even if no pattern matches them.
 */
export async function readProtectedFiles(
  { root, checkpoints }: ProtectedFolder,
  patterns: string[],
  { seen, exempt }: { seen: string[]; exempt: Set<string> },
): Promise<{ files: Record<string, string>; unmatched: string[] }> {
  const matches = await matchProtected(patterns, root, checkpoints);
  const paths = [...matches.flat(), ...seen].filter((path) => !exempt.has(path));
  return {
    files: digestFiles(paths, root),
    unmatched: patterns.filter((_, index) => matches[index]?.length === 0),
  };
}

/** The files that these patterns freeze: all that match, apart from those for which `isNew` holds. */
export async function listFrozenFiles(
  { root, checkpoints }: ProtectedFolder,
  patterns: string[],
  isNew: (path: string) => boolean,
): Promise<{ files: string[]; unmatched: string[] }> {
  const matches = await matchProtected(patterns, root, checkpoints);
  return {
    files: matches.flat().filter((path) => !isNew(path)),
    unmatched: patterns.filter((_, index) => matches[index]?.length === 0),
  };
}

/** The files that each pattern protects. */
async function matchProtected(
  patterns: string[],
  root: string,
  checkpoints: Checkpoints,
): Promise<string[][]> {
  const listed = patterns.length > 0 ? await checkpoints.listFiles() : [];
  const onDisk = (path: string, depth?: number): string[] =>
    filesUnder(join(root, path), { depth, followLinks: true }).map((file) => relative(root, file));

  return Promise.all(
    patterns.map(async (pattern) => {
      const isMatch = matcherOf(pattern);
      const { base } = picomatch.scan(pattern);

      // Ignored files are taken to be caches and build output, unless the pattern names their folder directly.
      if (base !== '' && !listed.some((path) => isWithin(path, base)))
        return onDisk(base).filter(isMatch);
      const named = pattern.includes('/') || pattern === '**' ? [] : onDisk('.', 1);
      const hidden = base === '' ? [] : await checkpoints.newlyIgnored(base);
      // Git lists a link to a folder as one file.
      return [...listed, ...named, ...hidden].filter(isMatch).flatMap((path) => onDisk(path));
    }),
  );
}

/** The digest of each of these files that exists, by its path in the project. */
export function digestFiles(paths: string[], root: string): Record<string, string> {
  const entries = [...new Set(paths)].sort().flatMap((path) => {
    const digest = digestFile(join(root, path));
    return digest ? [[path, digest] as const] : [];
  });
  return Object.fromEntries(entries);
}
