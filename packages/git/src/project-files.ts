import { resolve } from 'node:path';
import { isWithin } from '@ci/files';
import { Byproducts } from './byproducts.js';
import { type CheckpointOptions, Checkpoints } from './checkpoints.js';
import { findStale, storedSize } from './find-stale.js';
import { ask, fromLatin1, type Git, gitIn, splitEntries } from './git.js';
import { findChangedRepositories } from './inner-repositories.js';
import { openStore } from './open-store.js';
import { putBack } from './put-back.js';

/**
 * A new file larger than this is left out, so that a dump or a data set does not bloat the
 * repository.
 */
export const MAX_NEW_FILE_BYTES = 50 * 1024 * 1024;

/** What a check writes is stored only up to this size, since it would be stored anew after every attempt. */
const MAX_CHECK_OUTPUT_BYTES = 1024 * 1024;

/** Takes checkpoints of the user's own files. Taking one touches no branch, index or file of theirs. */
export class ProjectFiles {
  readonly checkpoints: Checkpoints;
  readonly #git: Git;
  readonly #options: CheckpointOptions;
  readonly #largeOutputs: Byproducts;
  #isIndexCommitted = false;
  #ignoresCase = false;
  #oversized: string[] = [];

  private constructor(git: Git, options: CheckpointOptions, checkpoints: Checkpoints) {
    this.checkpoints = checkpoints;
    this.#git = git;
    this.#options = options;
    this.#largeOutputs = new Byproducts(options.root, options.storeDir, options.env);
  }

  /** Opens the store and takes a first checkpoint. It works outside a git repository too. */
  static async open(options: CheckpointOptions): Promise<ProjectFiles> {
    const git = await openStore(options);
    const [checkpoints, ignoresCase] = await Promise.all([
      Checkpoints.open(git, options),
      ask(git, ['config', '--bool', 'core.ignorecase']),
    ]);
    const files = new ProjectFiles(git, options, checkpoints);
    files.#ignoresCase = ignoresCase === 'true';
    await files.checkpoints.markOpening(() => files.take(options.label ?? 'Start'));
    return files;
  }

  /**
   * Identifies the files at the latest checkpoint: its tree id, plus a digest of any large outputs
   * that it left out.
   */
  get tree(): string {
    const { tree } = this.checkpoints;
    return this.#largeOutputs.isEmpty ? tree : `${tree}+${this.#largeOutputs.digest}`;
  }

  /**
   * Takes a checkpoint of the files and returns its id. If no file changed, that is the previous
   * id.
   */
  async take(label: string, { isAfterCheck = false } = {}): Promise<string> {
    const { root, env } = this.#options;
    const { pathspec } = this.checkpoints;
    const { known, added } = await findStale(this.#git, {
      root,
      env,
      pathspec,
      ignoresCase: this.#ignoresCase,
    });
    this.#oversized = added.filter((path) => isOversized(storedSize(root, path))).map(fromLatin1);
    const changed = [
      ...known.filter((path) => Number.isFinite(storedSize(root, path))),
      ...added.filter((path) => storedSize(root, path) <= MAX_NEW_FILE_BYTES),
    ].filter((path) => !this.#largeOutputs.has(path));
    const isLarge = (path: string): boolean =>
      isAfterCheck && storedSize(root, path) > MAX_CHECK_OUTPUT_BYTES;
    if (changed.some(isLarge)) this.#largeOutputs.add(changed.filter(isLarge));

    const stale = changed.filter((path) => !isLarge(path));
    if (stale.length > 0 || !this.#isIndexCommitted) await this.checkpoints.commit(label, stale);
    this.#isIndexCommitted = true;
    return this.checkpoints.latest;
  }

  /** The new files that the latest checkpoint left out for their size, unless Git LFS would store them. */
  async listOversized(): Promise<string[]> {
    if (this.#oversized.length === 0) return [];
    const input = Buffer.from(this.#oversized.map((path) => `${path}\0`).join(''));
    const fields = splitEntries(
      await this.#git(['check-attr', '-z', '--stdin', 'filter'], { input }),
    );
    return this.#oversized.filter((_, at) => fields[3 * at + 2] !== 'lfs');
  }

  /** Those of these files that git ignores by now. A checkpoint goes on holding a file that an earlier one held. */
  async findIgnored(paths: string[]): Promise<string[]> {
    const { root, env } = this.#options;
    const input = Buffer.from(paths.map((path) => `./${path}\0`).join(''));
    const found = await ask(gitIn(root, env), ['check-ignore', '-z', '--stdin'], { input });
    return paths.filter((path) => found?.split('\0').includes(`./${path}`));
  }

  /** Restores each file from its source checkpoint. A file with no source is deleted. */
  async putBack(files: { path: string; source: string | null }[]): Promise<void> {
    this.#isIndexCommitted = false;
    await putBack(this.#git, this.#options.root, files);
  }

  /** What git ignores in the project, by absolute path. A folder stands for all that is in it. */
  async listIgnored(): Promise<string[]> {
    const { root, exclude } = this.#options;
    const list = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
    const paths = splitEntries(await this.#git([...list, '--', ...this.checkpoints.pathspec])).map(
      (path) => resolve(root, path),
    );
    // Git lists a folder that holds only ignored entries as well as those entries, so such a folder
    // is dropped.
    return paths.filter(
      (path, index) =>
        !paths[index + 1]?.startsWith(`${path}/`) &&
        !exclude.some((it) => isWithin(path, it) || isWithin(it, path)),
    );
  }

  /** The repositories that the project ignores, and in which work has been done since that time. */
  async findChangedRepositories(since: number): Promise<string[]> {
    return findChangedRepositories(await this.listIgnored(), { ...this.#options, since });
  }
}

function isOversized(bytes: number): boolean {
  return Number.isFinite(bytes) && bytes > MAX_NEW_FILE_BYTES;
}
