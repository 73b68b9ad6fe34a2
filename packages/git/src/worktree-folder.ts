import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { digestText, isWithin, makePrivateFolder, realPath } from '@ci/files';
import { removeIfEmpty, removeLargeTree, stateFolders } from '@ci/files/internal';
import { toIterateError } from '@ci/schema';
import pLimit from 'p-limit';
import { forgetWorktree, listWorktrees, removeWorktrees } from './registered-worktrees.js';
import type { Repository } from './repository.js';
import { Trash } from './trash.js';
import { Worktree } from './worktree.js';

interface Project {
  root: string;
  home: string;
}

interface WorkspaceFolder {
  name: string;
  path: string;
}

/** Checking out is limited by the disk, so more checkouts at once would only delay the first. */
const AT_ONCE = 2;

/** The folder that holds one workspace's worktrees. It names, makes and removes them. */
export class WorktreeFolder {
  readonly path: string;
  readonly #repository: Repository;
  readonly #warn: (message: string) => void;
  readonly #names = new Set<string>();

  readonly #making = pLimit(AT_ONCE);
  readonly #queued: { isUrgent: boolean; make(): Promise<unknown> }[] = [];
  readonly #trash = new Trash();
  readonly #signal: AbortSignal;

  /** `kept` are the paths of the worktrees that hold unfinished work. */
  constructor(
    { project, workspace }: { project: Project; workspace: WorkspaceFolder },
    repository: Repository,
    {
      kept,
      warn,
      signal,
    }: { kept: string[]; warn: (message: string) => void; signal: AbortSignal },
  ) {
    const homes = listHomes(project, repository.env).filter(
      (it) => !isWithin(realPath(it), repository.top),
    );
    const name = folderNameOf(workspace);
    const [home = ''] = [
      ...homes.filter((it) => existsSync(join(it, name))),
      ...homes.filter((it) => !it.includes('/.')),
      ...homes,
    ];
    this.path = join(home, name);
    for (const folder of [home, this.path]) makePrivateFolder(folder);
    this.#repository = repository;
    this.#warn = warn;
    this.#signal = signal;
    for (const path of kept) this.#names.add(basename(path));
  }

  /**
   * Creates a worktree. Background requests queue, and others start at once. `commit` is called
   * when the checkout begins.
   */
  create(
    kind: 'work' | 'check',
    commit: () => string,
    { inBackground = false } = {},
  ): Promise<Worktree> {
    let number = 1;
    while (this.#names.has(`${kind}-${number}`)) number += 1;
    const name = `${kind}-${number}`;
    this.#names.add(name);
    const path = join(this.path, name);
    const make = async (): Promise<Worktree> => {
      this.#signal.throwIfAborted();
      try {
        return await Worktree.create(this.#repository, path, commit(), this.#signal);
      } catch (error) {
        this.remove(realPath(path));
        throw error;
      }
    };
    if (!inBackground) return make();
    return new Promise((resolve, reject) => {
      // An agent will wait for its worktree, and a proof for the first checkout. The others only add speed.
      this.#queued.push({
        isUrgent: kind === 'work' || number === 1,
        make: () => make().then(resolve, reject),
      });
      this.#queued.sort((a, b) => Number(b.isUrgent) - Number(a.isUrgent));
      void this.#making(() => this.#queued.shift()?.make());
    });
  }

  /** Takes a worktree out of the folder and out of git's records. Its files are deleted in the background. */
  remove(path: string): void {
    this.#names.add(basename(path));
    try {
      this.#trash.discard(path, dirname(dirname(path)));
      forgetWorktree(this.#repository, path);
    } catch (error) {
      this.#warn(`The worktree ${path} could not be removed: ${toIterateError(error).message}`);
    }
  }

  /** Deletes a file or folder within this one, in the background. */
  discard(path: string): void {
    this.#trash.discard(path, dirname(this.path));
  }

  /** Removes what a crash left, and the worktrees of phases that are no longer in the plan. */
  removeAllBut(kept: string[]): void {
    this.#trash.sweep(dirname(this.path));
    for (const path of listWorktrees(this.#repository, basename(this.path)))
      if (!kept.includes(path)) this.remove(path);
  }

  async close(): Promise<void> {
    removeIfEmpty(this.path);
    await this.#trash.close();
    removeIfEmpty(dirname(this.path));
  }
}

export function hasWorktreeFolder(
  project: Project,
  workspace: WorkspaceFolder,
  env: NodeJS.ProcessEnv,
): boolean {
  return listHomes(project, env).some((home) => existsSync(join(home, folderNameOf(workspace))));
}

/** Removes a workspace's worktrees, and all else that its runs kept beside them. */
export async function deleteWorktreeFolder(
  project: Project,
  workspace: WorkspaceFolder,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const name = folderNameOf(workspace);
  await removeWorktrees({ root: project.root, env }, name);
  for (const home of listHomes(project, env)) {
    await removeLargeTree(join(home, name));
    removeIfEmpty(home);
  }
}

/**
 * Where worktrees may be. New ones avoid a path with a hidden folder, in which many tools skip every file: Express,
 * for one, refuses to send them.
 */
function listHomes({ home }: Project, env: NodeJS.ProcessEnv): string[] {
  const [state, fallback] = stateFolders('worktrees', home, env);
  return [state, join(home, 'claude-iterate-worktrees'), fallback];
}

/** The name includes a digest of the workspace's path, so that a copy of the project gets another folder. */
function folderNameOf({ name, path }: WorkspaceFolder): string {
  return `${name.slice(0, 40)}-${digestText(path).slice(0, 10)}`;
}
