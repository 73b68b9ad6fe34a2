import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { makeFolder, readJson, realPath, writeJson } from '@ci/files';
import { type Comparison, gitIn } from '@ci/git/internal';
import { type Delivery, isPlainFolder, readDirectly } from './write-back.js';

// A write-back takes no checkpoint. Instead, each file that it changes is copied twice: into
// `before` as it first was, and into `after` as it was last written. A diff compares those two
// folders.

const MAX_KEPT_BYTES = 32 * 1024 * 1024;

const WRITE_TREES = `
  git init --quiet --bare --template= "$GIT_DIR"
  mkdir "$GIT_DIR/info"
  echo '* -text -filter -ident -working-tree-encoding' > "$GIT_DIR/info/attributes"
  for side in before after; do
    (cd "$side" && export GIT_INDEX_FILE="$GIT_DIR/$side" GIT_WORK_TREE=. && git add --all --force && git write-tree)
  done
`;

/**
 * Saves both versions of each file. Call this before the deliveries are made. Huge files, and files
 * outside the project, are not kept.
 */
export function keepVersions(folder: string, files: (Delivery & { path: string })[]): void {
  const inProject = files.filter(
    ({ path, source, copy }) => !path.startsWith('../') && [source, copy].some(isFileOrLink),
  );
  if (inProject.length === 0) return;
  const kept = listKept(folder);
  const [before, after] = [join(sidesIn(folder), 'before'), join(sidesIn(folder), 'after')];
  for (const side of [before, after]) makeFolder(side, 0o700);
  // Deletions come first, since a folder may take the place of a file.
  inProject.sort((a, b) => Number(isFileOrLink(a.copy)) - Number(isFileOrLink(b.copy)));
  for (const { path, source, copy } of inProject) {
    const isHuge = [source, copy].some((it) => (readDirectly(it)?.size ?? 0) > MAX_KEPT_BYTES);
    if (!kept.has(path)) replace(join(before, path), isHuge ? undefined : source);
    const isKept = !isHuge && kept.get(path) !== false;
    replace(join(after, path), isKept ? copy : undefined);
    if (!isKept) replace(join(before, path), undefined);
    kept.set(path, isKept);
  }
  writeJson(join(folder, 'files.json'), [...kept]);
}

/** Each file that was delivered, and whether its versions were kept. */
export function listKept(folder: string): Map<string, boolean> {
  return new Map(readJson(join(folder, 'files.json')) as [string, boolean][] | undefined);
}

/** Calls `body` with the `before` and `after` folders as trees of a temporary repository. */
export async function compareKept<Result>(
  folder: string,
  env: NodeJS.ProcessEnv,
  body: (comparison: Comparison) => Promise<Result>,
): Promise<Result> {
  const repository = mkdtempSync(join(tmpdir(), 'claude-iterate-diff-'));
  try {
    const git = gitIn(sidesIn(folder), env, { GIT_DIR: repository });
    const [from = '', to = ''] = (await git([], { script: WRITE_TREES })).toString().split('\n');
    return await body({ git, from, to, prefix: '' });
  } finally {
    rmSync(repository, { recursive: true, force: true });
  }
}

/**
 * The parent of `before` and `after`. It is named `node_modules`, so that no linter or test runner
 * enters it. Format 2 kept both directly in `folder`.
 */
function sidesIn(folder: string): string {
  return realPath(isPlainFolder(join(folder, 'before')) ? folder : join(folder, 'node_modules'));
}

function replace(target: string, source: string | undefined): void {
  if (source !== undefined && isFileOrLink(source)) {
    ensurePlainFolder(dirname(target));
    rmSync(target, { recursive: true, force: true });
    cpSync(source, target, { verbatimSymlinks: true });
  } else if (isFileOrLink(target)) rmSync(target);
}

/**
 * Makes a path a real folder. A kept link there may lead to the user's own files, so it is replaced
 * before anything is written under it.
 */
function ensurePlainFolder(folder: string): void {
  if (isPlainFolder(folder)) return;
  ensurePlainFolder(dirname(folder));
  rmSync(folder, { force: true });
  mkdirSync(folder);
}

function isFileOrLink(path: string): boolean {
  const kind = readDirectly(path)?.kind;
  return kind === 'file' || kind === 'link';
}
