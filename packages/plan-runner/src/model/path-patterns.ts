import { isWithin } from '@ci/files';
import picomatch from 'picomatch';

/** Returns a test for the paths that a pattern covers. A folder's name covers everything under it. */
export function matcherOf(pattern: string): (path: string) => boolean {
  const isGlobMatch = picomatch([pattern, `${pattern}/**`], { dot: true });
  // A real path such as `app/[id]` looks like a glob, so the pattern is also matched literally.
  return (path) => isWithin(path, pattern) || isGlobMatch(path);
}

export function matcherOfAny(patterns: string[]): (path: string) => boolean {
  const matchers = patterns.map(matcherOf);
  return (path) => matchers.some((isMatch) => isMatch(path));
}
