import type { Concern } from '@ci/schema';

/** One changed file. `before` or `after` is undefined if the file does not exist on that side. */
export interface FileChange {
  path: string;
  before?: string;
  after?: string;
}

const CODE =
  /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|scala|groovy|cs|php|exs|swift|c|cc|cpp|sh|bats|t)$/;
const IN_TEST_FOLDER = /(^|\/)(tests?|__tests__|specs?|e2e)\//;
const NAMED_AS_TEST = /(^|[/._-])(tests?|spec)\.\w+$|(^|\/)test[_-][^/]*$|Tests?\.\w+$/;
const TEST_DATA = /(^|\/)(_*(fixtures?|snapshots?|mocks?)_*|testdata|node_modules)\//;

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
    /\b(?:it|test|describe|suite|context|t|this|Deno\.test)(?:\.\w+)*\.(?:skip|skipIf|only|todo|fixme|fails|failing)\b/,
    /^[ \t]*(?:x(?:it|test|describe|context)|f(?:it|describe))[( ]|[{,] *(?:skip|todo|only): *(?!false)\S/,
    /\b(?:pytest\.(?:mark\.)?(?:skip|skipif|xfail|importorskip)|unittest\.(?:skip\w*|expectedFailure)|skipTest|SkipTest)\b|^[ \t]*@skip\w*/,
    /\b(?:collect_ignore\w*|pytest_collection_modifyitems|pytest_ignore_collect)\b/,
    /\b[tb]\.Skip(?:f|Now)?\(|^\/\/go:build ignore|#\[ignore\b|@(?:Disabled|Ignore)\w*|\bmarkTestSkipped\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);

/** Whether the file could hold tests. Rust keeps them beside the code. */
export function mayHoldTests(path: string): boolean {
  return isTestFile(path) || path.endsWith('.rs') || path.endsWith('conftest.py');
}

/** The tests that these changes delete or skip. A test that has only moved, or has a new name, is no concern. Pure. */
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
    if (after === undefined && (lost.length > 0 || (was.length === 0 && isTestFile(path))))
      concerns.push({ kind: 'test-deleted', path, message: 'This test file was deleted' });
    else if (is.length < was.length && lost.length > 0)
      concerns.push({ kind: 'test-deleted', path, message: describeLoss(lost) });
    if (marker)
      concerns.push({ kind: 'test-skipped', path, message: `A skip marker was added: ${marker}` });
    return concerns;
  });
}

function isTestFile(path: string): boolean {
  const isNamed = IN_TEST_FOLDER.test(path) || NAMED_AS_TEST.test(path);
  return isNamed && CODE.test(path) && !TEST_DATA.test(path);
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

/** Removes from `items` one occurrence for each occurrence in `others`. */
function without(items: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const other of others) counts.set(other, (counts.get(other) ?? 0) + 1);
  return items.filter((item) => {
    const left = counts.get(item) ?? 0;
    counts.set(item, left - 1);
    return left <= 0;
  });
}

function describeLoss([first, ...rest]: string[]): string {
  return rest.length > 0
    ? `The test "${first}" and ${rest.length} more were removed`
    : `The test "${first}" was removed`;
}
