import { basename } from 'node:path';
import type { FileChange } from './change.js';

const SOURCE =
  /\.([cm]?[jt]sx?|vue|svelte|pyi?|go|rs|rb|java|kts?|scala|groovy|cs|fs|php|exs?|swift|dart|lua|p[lm]|[ch](c|pp)?|sh|bats|t)$/;
const IN_TEST_FOLDER =
  /(^|\/)(tests?|specs?|e2e|fixtures?|__(tests|snapshots|mocks|fixtures)__|test[-_]?(data|utils?|helpers?))\//i;
const NAMED_AS_TEST = /(^|[/._-])(tests?(-d)?|spec)\.\w+$|(^|\/)test[_-][^/]*$|Tests?\.\w+$/;
const TEST_SUPPORT = /(^|\/)(conftest\.py|(jest|vitest)\.setup\.\w+|setupTests\.\w+)$|\.snap$/;
const TEST_DATA = /(^|\/)(_*(fixtures?|snapshots?|mocks?)_*|testdata|node_modules)\//;
const PROSE = /\.(md|mdx|rst|txt|adoc)$|(^|\/)(LICEN[CS]E|CHANGE(S|LOG)|AUTHORS|NOTICE)[^/.]*$/;
const MANIFEST =
  /^(package\.json|.*[-.]lock(\.\w+)?|.*\.lockb|(requirements|constraints).*\.txt|(pyproject|Cargo)\.toml|setup\.(py|cfg)|Pipfile|Gemfile|.*\.gemspec|go\.(mod|sum|work)|pom\.xml|.*\.gradle(\.kts)?|composer\.json|mix\.exs|.*\.(cs|fs)proj)$/;

/** Where the tests begin in a file that holds code too, as in Rust, or with Vitest's in-source tests. */
const INLINE_TESTS =
  /^[ \t]*(#\[cfg\(test\)\]\s*(pub(\(\w+\))? )?mod \w+ *\{|#\[(\w+::)?test\b|if \(import\.meta\.vitest\))/m;

export function isSource(path: string): boolean {
  return SOURCE.test(path);
}

export function isProse(path: string): boolean {
  return PROSE.test(path);
}

/** Whether a package manager learns from that file what to install. */
export function isManifest(path: string): boolean {
  return MANIFEST.test(basename(path));
}

/** Whether the usual names say that a file is a test, or serves tests only. */
export function isTestPath(path: string): boolean {
  return (
    IN_TEST_FOLDER.test(path) ||
    TEST_SUPPORT.test(path) ||
    (NAMED_AS_TEST.test(path) && isSource(path))
  );
}

/** Whether a file among the tests is a program, and not their data. */
export function holdsTests(path: string): boolean {
  return isSource(path) && !TEST_DATA.test(path);
}

/** Splits a source file at its first inline test. */
export function splitAtTests(text = ''): { code: string; tests: string } {
  const at = INLINE_TESTS.exec(text)?.index ?? text.length;
  return { code: text.slice(0, at), tests: text.slice(at) };
}

/** Whether a change alters the tests that share a file with code. */
export function changesInlineTests({ before, after }: FileChange): boolean {
  return splitAtTests(before).tests !== splitAtTests(after).tests;
}
