import { rmSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import type { Changes } from '@ci/schema';
import { findStale } from './find-stale.js';
import { ask, type Git, gitIn, joinEntries, parseNumstat, splitEntries } from './git.js';
import { newlyIgnored } from './newly-ignored.js';
import { openStore, type StoreOptions } from './open-store.js';
import { putBack } from './put-back.js';

/** Whose files to snapshot, and where to keep them. */
export interface CheckpointOptions extends StoreOptions {
  /** Keeps the checkpoints reachable, as `refs/claude-iterate/<id>`. */
  id: string;
  /** Files and folders that are not the project's, by absolute path. */
  exclude: string[];
  /** Of the first checkpoint. */
  label?: string;
}

/** Two checkpoints, and optionally the only paths of interest. */
export interface Span {
  from: string;
  to: string;
  paths?: string[] | null;
}

/**
 * Stages the paths on its input and, unless the tree is still $1, commits it after $2 to the ref $3
 * with the message $4. Given $5 it also says what changed. It is one script because Node takes
 * longer to start a process than git takes for any of these.
 */
const COMMIT = `
  git update-index -z --add --remove --replace --stdin
  tree=$(git write-tree)
  if [ "$tree" = "$1" ]; then exit; fi
  commit=$(git commit-tree --no-gpg-sign -m "$4" \${2:+-p "$2"} "$tree")
  git update-ref "$3" "$commit"
  printf '%s\\0' "$tree" "$commit"
  [ -z "$5" ] || git diff-tree -r --relative --numstat -z "$2" "$commit"
`;

/** Snapshots of a project's files. Taking one touches no branch, index or file of the user's. */
export class Checkpoints {
  readonly #git: Git;
  readonly #options: CheckpointOptions;
  readonly #pathspec: string[];
  readonly #ref: string;
  #openedAt = Date.now();
  #latest = '';
  #tree = '';
  #opening = '';
  #isIndexCommitted = false;
  #lastStep: { from: string; to: string; numstat: string[] } | undefined;

  private constructor(git: Git, options: CheckpointOptions) {
    this.#git = git;
    this.#options = options;
    this.#ref = refOf(options.id);
    this.#pathspec = options.exclude
      .map((folder) => relative(options.root, folder))
      .filter((path) => path !== '' && !path.startsWith('..') && !isAbsolute(path))
      .map((path) => `:(exclude,literal)${path}`);
  }

  /** Opens the store and takes a first checkpoint. It works outside a git repository too. */
  static async open(options: CheckpointOptions): Promise<Checkpoints> {
    const checkpoints = new Checkpoints(await openStore(options), options);
    const tip = await ask(checkpoints.#git, [
      'log',
      '-1',
      '--format=%H %T',
      checkpoints.#ref,
      '--',
    ]);
    [checkpoints.#latest = '', checkpoints.#tree = ''] = tip?.split(' ') ?? [];
    // Git leaves this behind if it is killed, and nobody else writes to our ref.
    const refLock = await checkpoints.#line([
      'rev-parse',
      '--git-path',
      `${checkpoints.#ref}.lock`,
    ]);
    rmSync(resolve(options.root, refLock), { force: true });
    await checkpoints.openAnew(options.label);
    return checkpoints;
  }

  /** Takes the files as they are now for the opening checkpoint. */
  async openAnew(label = 'Start'): Promise<void> {
    this.#openedAt = Date.now();
    this.#opening = await this.take(label);
  }

  /** The checkpoint that {@link open} took. */
  get opening(): string {
    return this.#opening;
  }

  get latest(): string {
    return this.#latest;
  }

  /** Gives the id of a checkpoint of the files as they are: the last one again, if none changed. */
  async take(label: string): Promise<string> {
    const stale = await findStale(this.#git, { ...this.#options, pathspec: this.#pathspec });
    if (stale.length === 0 && this.#isIndexCommitted) return this.#latest;

    const args = [this.#tree, this.#latest, this.#ref, label, this.#opening];
    const [tree, commit, ...numstat] = splitEntries(
      await this.#git(args, { script: COMMIT, input: joinEntries(stale) }),
    );
    this.#isIndexCommitted = true;
    if (!tree || !commit) return this.#latest;
    this.#lastStep = { from: this.#latest, to: commit, numstat };
    this.#tree = tree;
    this.#latest = commit;
    return commit;
  }

  /** `checkpoint` if the store still has it, and otherwise the opening one. */
  async orOpening(checkpoint: string | undefined): Promise<string> {
    const found =
      checkpoint && (await ask(this.#git, ['rev-parse', '--verify', `${checkpoint}^{commit}`]));
    return found || this.#opening;
  }

  /** The files that differ, with their added and removed lines. Paths are relative to the project. */
  async changes(span: Span): Promise<Changes['files']> {
    const step = this.#lastStep;
    const isLastStep =
      step?.from === span.from && step.to === span.to && step.to !== this.#opening && !span.paths;
    return (
      isLastStep ? step.numstat : splitEntries(await this.#diff(span, ['--numstat', '-z']))
    ).map(parseNumstat);
  }

  /** The files that changed in the checkpoints whose label begins with `label`. */
  async changedIn(label: string, { onlyAdded = false } = {}): Promise<string[]> {
    const log = [
      'log',
      '-z',
      '--format=',
      '--name-only',
      '--no-renames',
      '--relative',
      '--no-show-signature',
    ];
    const filter = [
      '--basic-regexp',
      `--grep=^${label}`,
      ...(onlyAdded ? ['--diff-filter=A'] : []),
    ];
    return splitEntries(await this.#git([...log, ...filter, this.#latest, '--']));
  }

  /** The first `mostBytes` of the patch between two checkpoints. */
  async patch(span: Span, mostBytes: number): Promise<{ text: string; cut: boolean }> {
    const patch = await this.#diff(span, ['--patch'], mostBytes + 1);
    return { text: patch.toString('utf8', 0, mostBytes), cut: patch.length > mostBytes };
  }

  /** A file's content at a checkpoint, or undefined if the checkpoint does not hold it. */
  async read(checkpoint: string, path: string): Promise<Buffer | undefined> {
    return this.#git(['cat-file', '--filters', `${checkpoint}:./${path}`]).catch(() => undefined);
  }

  /** The version of each file at a checkpoint. A version stands for a mode and a content. */
  async versionsAt(checkpoint: string): Promise<Map<string, string>> {
    const entries = splitEntries(await this.#git(['ls-tree', '-r', '-z', checkpoint]));
    return new Map(
      entries.map((entry) => {
        const tab = entry.indexOf('\t');
        return [entry.slice(tab + 1), entry.slice(0, tab).replace(' blob', '')];
      }),
    );
  }

  /** The files that differ, each with its version on both sides. */
  async versionsBetween(
    from: string,
    to: string,
  ): Promise<{ path: string; before?: string; after?: string }[]> {
    const fields = splitEntries(await this.#diff({ from, to }, ['--raw', '-z']));
    const version = (mode = '', id = ''): string | undefined =>
      Number(mode) === 0 ? undefined : `${mode} ${id}`;
    return Array.from({ length: fields.length / 2 }, (_, index) => {
      const [oldMode, newMode, oldId, newId] = fields[2 * index]?.slice(1).split(' ') ?? [];
      return {
        path: fields[2 * index + 1] ?? '',
        before: version(oldMode, oldId),
        after: version(newMode, newId),
      };
    });
  }

  /** Writes each file as its source checkpoint has it, or with no source deletes it. */
  async putBack(files: { path: string; source: string | null }[]): Promise<void> {
    this.#isIndexCommitted = false;
    await putBack(this.#git, this.#options.root, files);
  }

  /** The project's files that git does not ignore, and those of the latest checkpoint. */
  async listFiles(): Promise<string[]> {
    const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
    return splitEntries(await this.#git([...list, '--', ...this.#pathspec]));
  }

  /** The files under a folder that git ignores only by a rule that was not there at the opening. */
  async newlyIgnored(folder: string): Promise<string[]> {
    return newlyIgnored(this.#git, folder, {
      root: this.#options.root,
      time: this.#openedAt,
      read: (path) => this.read(this.#opening, path),
    });
  }

  async #diff({ from, to, paths }: Span, format: string[], mostBytes?: number): Promise<Buffer> {
    if (from === to || paths?.length === 0) return Buffer.alloc(0);
    const only = paths?.map((path) => `:(literal)${path}`) ?? this.#pathspec;
    return this.#git(['diff-tree', '-r', '--relative', ...format, from, to, '--', ...only], {
      mostBytes,
    });
  }

  async #line(args: string[]): Promise<string> {
    return (await this.#git(args)).toString().trim();
  }
}

/** Lets go of the checkpoints with that id, and with ids that add `-…` to it. Git removes them when it next collects garbage. */
export async function deleteCheckpoints({
  root,
  id,
  env,
}: Pick<CheckpointOptions, 'root' | 'id' | 'env'>): Promise<void> {
  // Outside a repository, or without git, there is no ref.
  const script = `git for-each-ref --format='delete %(refname)' "$1" "$1-*" | git update-ref --stdin`;
  await gitIn(root, env)([refOf(id)], { script }).catch(() => undefined);
}

function refOf(id: string): string {
  return `refs/claude-iterate/${id}`;
}
