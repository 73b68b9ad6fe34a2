import { hostname } from 'node:os';
import { join } from 'node:path';
import { isWithin, type Lock, makePrivateFolder, tryLock } from '@ci/files';
import { stateFolders } from '@ci/files/internal';
import type { ProjectPlace } from '@ci/workspace';

/**
 * Gives each running agent and command a small number, from which it can derive a port or a database
 * name. A lock keeps each number from the user's other runs on this machine.
 */
export class Slots {
  readonly #folders: string[];
  readonly #locks = new Map<number, Lock>();
  readonly #taken = new Set<number>();

  constructor({ root, home }: Pick<ProjectPlace, 'root' | 'home'>, env: NodeJS.ProcessEnv) {
    const [usual, fallback] = stateFolders('slots', home, env);
    this.#folders = isWithin(usual, root) ? [fallback] : [usual, fallback];
  }

  async hold<Result>(body: (env: Record<string, string>) => Promise<Result>): Promise<Result> {
    const slot = [...this.#locks.keys()].find((it) => !this.#taken.has(it)) ?? this.#lockAnother();
    this.#taken.add(slot);
    try {
      return await body({ CLAUDE_ITERATE_SLOT: String(slot) });
    } finally {
      this.#taken.delete(slot);
    }
  }

  close(): void {
    for (const lock of this.#locks.values()) lock.release();
    this.#locks.clear();
  }

  #lockAnother(): number {
    for (let slot = 0; ; slot++) {
      const lock = this.#locks.has(slot) ? undefined : this.#tryLock(slot, this.#folders);
      if (!lock || 'heldBy' in lock) continue;
      this.#locks.set(slot, lock);
      return slot;
    }
  }

  /** A home folder may be read-only, or shared with other machines. */
  #tryLock(slot: number, [folder = '', ...others]: string[]): ReturnType<typeof tryLock> {
    try {
      makePrivateFolder(folder);
      return tryLock(join(folder, `${hostname()}-${slot}`));
    } catch (error) {
      if (others.length === 0) throw error;
      return this.#tryLock(slot, others);
    }
  }
}
