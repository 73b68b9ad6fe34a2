import { isWithin } from '@ci/files';

/** The paths that lie within none of the others, each once. */
export function outermost(paths: string[]): string[] {
  return [...new Set(paths)].filter(
    (path) => !paths.some((it) => it !== path && isWithin(path, it)),
  );
}
