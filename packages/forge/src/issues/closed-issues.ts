import { listFolder } from '@ci/files';
import { deleteWorktreeFolder, hasWorktreeFolder } from '@ci/git/internal';
import type { Project } from '@ci/workspace';
import { lockWorkspace, workspacePath } from '@ci/workspace/internal';
import type { Connection } from '../connect/connect.js';

/** How long an issue that is open, but not watched, is taken to stay open. */
const ASK_AGAIN_MS = 3_600_000;

/** Deletes the worktrees and dependencies that the runs of closed issues have kept. Their workspaces and branches stay. */
export class ClosedIssues {
  readonly #connection: Connection;
  readonly #host: { project: Project; env: NodeJS.ProcessEnv };
  readonly #askedAt = new Map<number, number>();

  constructor(connection: Connection, host: { project: Project; env: NodeJS.ProcessEnv }) {
    this.#connection = connection;
    this.#host = host;
  }

  /** `watched` are the issues that are known to be open, or whose run has not ended. */
  async sweep(watched: number[]): Promise<void> {
    for (const number of watched) this.#askedAt.delete(number);
    for (const name of listFolder(this.#host.project.workspacesDir)) {
      const number = Number(/^issue-(\d+)$/.exec(name)?.[1]);
      const isDue = Date.now() - (this.#askedAt.get(number) ?? 0) > ASK_AGAIN_MS;
      if (!number || watched.includes(number) || !isDue) continue;
      this.#askedAt.set(number, Date.now());
      // The workspace may be busy, or the forge away. It is then tried again later.
      await this.#deleteIfClosed(name, number).catch(() => undefined);
    }
  }

  async #deleteIfClosed(name: string, number: number): Promise<void> {
    const { project, env } = this.#host;
    const workspace = { name, path: workspacePath(project, name) };
    if (!hasWorktreeFolder(project, workspace, env)) return;
    if ((await this.#connection.forge.readIssue(number)).isOpen) return;
    const lock = lockWorkspace(workspace);
    await deleteWorktreeFolder(project, workspace, env).finally(() => lock.release());
  }
}
