import type { Concern } from '@ci/schema';
import type { FileChange } from '../change.js';
import { isTestPath } from '../file-kinds.js';
import { without } from './without.js';

/** Matches a test's declaration in each language. The first group that matches is the test's name. */
const DECLARATION = new RegExp(
  [
    /^[ \t]*(?:await )?(?:t\.|Deno\.)?[xf]?(?:it|test|specify)(?:\.\w+)*[( ]\s*['"`]([^'"`\n]*)/,
    /^[ \t]*(?:async )?(?:def|func|(?:public )?function) ([tT]est\w*)/,
    /^[ \t]*(?:#\[(?:\w+::)?test\b|@(?:Parameterized)?Test\b|\[(?:Fact|Test|Theory)\b)[^{]{0,400}?\b(?:fn|void|fun|Task) +`?([\w ]+)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);

/**
 * Matches a marker that keeps a test from running or from counting. `only` skips all the other
 * tests.
 */
const SKIP_MARKER = new RegExp(
  [
    /\b(?:it|test|describe|suite|context|t|this|Deno\.test)(?:\.\w+)*\.(?:skip|skipIf|only|todo|fixme)\b/,
    /^[ \t]*(?:x(?:it|test|describe|context)|f(?:it|describe))[( ]|[{,] *(?:skip|todo|only): *(?!false)\S/,
    /\b(?:pytest\.(?:mark\.)?(?:skip|skipif|importorskip)|unittest\.skip\w*|skipTest|SkipTest)\b|^[ \t]*@skip\w*/,
    /\b[tb]\.Skip(?:f|Now)?\(|^\/\/go:build ignore|#\[ignore\b|@(?:Disabled|Ignore)\w*|\bmarkTestSkipped\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);

/**
 * The tests that these changes delete or skip. The old tests are run on the new code, but that shows
 * nothing if they pass. A test that has only moved, or has a new name, is no concern. Pure.
 */
export function findWeakenedTests(changes: FileChange[]): Concern[] {
  const added = new Set(
    changes.flatMap(({ before, after }) => without(testsIn(after), testsIn(before))),
  );
  const newFiles = new Set(changes.flatMap((it) => (it.before === undefined ? it.after : [])));
  const oldFiles = new Set(changes.flatMap((it) => (it.after === undefined ? it.before : [])));

  return changes.flatMap(({ path, before, after }): Concern[] => {
    if (after === undefined ? newFiles.has(before) : oldFiles.has(after)) return [];
    const [was, is] = [testsIn(before), testsIn(after)];
    const lost = without(was, is).filter((name) => !added.has(name));
    const [marker] = without(markersIn(after), markersIn(before));
    const concerns: Concern[] = [];
    if (after === undefined && (lost.length > 0 || (was.length === 0 && isTestPath(path))))
      concerns.push({ kind: 'test-deleted', path, message: 'This test file was deleted' });
    else if (is.length < was.length && lost.length > 0)
      concerns.push({ kind: 'test-deleted', path, message: describeLoss(lost) });
    if (marker)
      concerns.push({ kind: 'test-skipped', path, message: `A skip marker was added: ${marker}` });
    return concerns;
  });
}

function testsIn(text = ''): string[] {
  const live = text.replace(/^[ \t]*\/\*[^]*?(\*\/|$(?![^]))/gm, '');
  return Array.from(live.matchAll(DECLARATION), ([, ...names]) => names.find(Boolean) ?? '');
}

function markersIn(text = ''): string[] {
  return Array.from(text.matchAll(SKIP_MARKER), ([marker]) =>
    marker.replace(/^[\s{,]+|[( ]$/g, ''),
  );
}

function describeLoss([first, ...rest]: string[]): string {
  return rest.length > 0
    ? `The test "${first}" and ${rest.length} more were removed`
    : `The test "${first}" was removed`;
}
