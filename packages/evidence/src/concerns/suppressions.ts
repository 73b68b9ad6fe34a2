import type { Concern } from '@ci/schema';
import type { FileChange } from '../change.js';
import { without } from './without.js';

/** Matches a comment or an attribute that switches off coverage, a linter or a type checker. */
const MARKER = new RegExp(
  [
    /(?<=(?:\/\/|\/\*+) *)(?:(?:eslint|oxlint|tslint)[-:]disable[\w-]*|biome-ignore[\w-]*|deno-lint-ignore|@ts-(?:ignore|nocheck|expect-error))/,
    /(?<=(?:\/\/|\/\*+) *)(?:(?:istanbul|c8|v8) ignore|node:coverage (?:ignore|disable)|nolint|lint:ignore|NOLINT\w*|NOSONAR|NOPMD|CHECKSTYLE:OFF|LCOV_EXCL_\w+)/,
    /(?<=# *)(?:(?:ruff: |flake8: )?noqa|(?:type|pyright|ty): ?ignore|mypy: ignore-errors|pragma: ?no (?:cover|branch)|pylint: ?disable|nosec|rubocop:disable|shellcheck disable|:nocov:)/,
    /(?<=^[ \t]*)(?:#!?\[(?:allow|expect)\([^)\n]*\)\]|#\[coverage\(off\)\]|@Suppress\w*|#pragma warning disable)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);

/** In a test, this marker asserts that a type is refused. */
const TYPE_TEST = '@ts-expect-error';

/** The files that have gained a marker. One that has only moved from another file does not count. Pure. */
export function findSuppressions(sources: FileChange[], tests: FileChange[]): Concern[] {
  const files = [...sources, ...tests];
  let moved = files.flatMap(({ before, after }) => without(markersIn(before), markersIn(after)));
  return files.flatMap((file): Concern[] => {
    const gained = without(markersIn(file.after), markersIn(file.before));
    const marker = without(gained, moved).find((it) => it !== TYPE_TEST || !tests.includes(file));
    moved = without(moved, gained);
    const message = `A marker that switches off a check was added: ${marker}`;
    return marker ? [{ kind: 'suppressed', path: file.path, message }] : [];
  });
}

function markersIn(text = ''): string[] {
  return text.match(MARKER) ?? [];
}
