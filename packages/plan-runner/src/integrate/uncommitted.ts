import { lstatSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isWithin } from '@ci/files';
import { listUncommitted, type Repository } from '@ci/git/internal';
import { listSome } from '@ci/schema';
import type { Job } from '../model/job.js';

type Scope = Pick<Job, 'project' | 'ownFiles' | 'sourceFiles'>;

/**
 * Tracks the uncommitted changes in the user's checkout. A run on a branch lacks those changes, and
 * should not add to them.
 */
export class Uncommitted {
  readonly #repository: Repository;
  readonly #scope: Scope;
  #stamps = new Map<string, string>();
  #looking: Promise<unknown> = Promise.resolve();
  #isLookDue = false;

  private constructor(repository: Repository, scope: Scope) {
    this.#repository = repository;
    this.#scope = scope;
  }

  static async read(repository: Repository, scope: Scope): Promise<Uncommitted> {
    const uncommitted = new Uncommitted(repository, scope);
    await uncommitted.#findChanged();
    return uncommitted;
  }

  /**
   * Warns of the changes that worktrees will lack. The plan and config are left out, since they are
   * read from the user's checkout.
   */
  get warnings(): string[] {
    const { project, sourceFiles } = this.#scope;
    const unneeded = [...project.configFiles, project.templatesDir, ...sourceFiles];
    const files = this.#without([...this.#stamps.keys()], unneeded);
    if (files.length === 0) return [];
    return [
      `The worktrees will lack your uncommitted changes to ${listSome(files, 5)}. Commit them first if the work needs them.`,
    ];
  }

  /**
   * Starts a background search for files that changed since the last search, as when an agent
   * writes to the user's checkout by absolute path.
   */
  lookForStrayEdits(warn: (message: string) => void): void {
    if (this.#isLookDue) return;
    this.#isLookDue = true;
    this.#looking = this.#looking.then(async () => {
      this.#isLookDue = false;
      // Errors are ignored: the user may be in the middle of a git operation, and the result is only a warning.
      const changed = await this.#findChanged().catch(() => []);
      if (changed.length > 0)
        warn(
          `${listSome(changed, 10)} changed in your own checkout while an agent was working. If that was the agent, the branch lacks that work.`,
        );
    });
  }

  async close(): Promise<void> {
    await this.#looking;
  }

  async #findChanged(): Promise<string[]> {
    const { project, ownFiles } = this.#scope;
    const ours = [project.workspacesDir, project.archiveDir, ...ownFiles];
    const paths = this.#without(await listUncommitted(this.#repository), ours);
    const earlier = this.#stamps;
    this.#stamps = new Map(paths.map((path) => [path, stampOf(join(project.root, path))]));
    return paths.filter((path) => earlier.get(path) !== this.#stamps.get(path));
  }

  #without(paths: string[], folders: string[]): string[] {
    const excluded = folders.map((folder) => relative(this.#scope.project.root, folder));
    return paths.filter((path) => !excluded.some((it) => isWithin(path, it)));
  }
}

function stampOf(path: string): string {
  try {
    const { size, mtimeMs, ino } = lstatSync(path);
    return `${ino} ${size} ${mtimeMs}`;
  } catch {
    return 'absent';
  }
}
