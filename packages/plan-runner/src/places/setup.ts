import { basename, join } from 'node:path';
import { isManifest } from '@ci/evidence/internal';
import { findLinkBack, fromLatin1, isDependencyFolder, type Worktree } from '@ci/git/internal';
import type { CheckResult } from '@ci/schema';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Command } from '../model/check.js';
import type { Emit } from '../model/event-log.js';
import type { Shell } from './shell.js';

/** Beside the manifests, the files from which a setup may learn what to install or to generate. */
const READ_BY_SETUP = /^(.*\.(toml|prisma)|Makefile|\.gitmodules)$/;

/** The user's `--setup` command, which prepares worktrees and clean checkouts. */
export class Setup {
  /** The command, or the empty string if there is none. */
  readonly command: string;
  /**
   * Limits the setups that nothing waits for yet, so that a setup which is needed now never queues
   * behind many of them.
   */
  readonly inBackgroundTurn: LimitFunction;
  /** Whether the first setup built something. It then lasts for only one tree, and is not worth running early. */
  builds: boolean | undefined;
  readonly #inTurn: LimitFunction;
  readonly #shell: Shell;
  readonly #emit: Emit;

  constructor(command: string, shell: Shell, emit: Emit, atOnce: number) {
    this.command = command;
    this.inBackgroundTurn = pLimit(atOnce);
    this.#inTurn = pLimit(atOnce);
    this.#shell = shell;
    this.#emit = emit;
  }

  /** Runs the setup with the step and variables of another command. Returns undefined if it was cut short. */
  async run(
    worktree: Worktree,
    { step, attempt, env, timeoutMs }: Command,
    { signal, inBackground }: { signal: AbortSignal; inBackground?: boolean },
  ): Promise<CheckResult | undefined> {
    const { command } = this;
    const result = await this.#inTurn(async () => {
      const variables = await worktree.variables();
      if (signal.aborted || this.#shell.draining.aborted) return undefined;
      this.#emit({ type: 'setup.started', step, command, inBackground });
      return this.#shell.run(
        { step, attempt, env, timeoutMs, command },
        { cwd: worktree.root, writable: worktree.path, variables, signal, activity: 'setup' },
      );
    });
    if (result?.passed) this.builds ??= await hasBuilt(worktree);
    const link = result?.passed && (await findLinkBack(worktree));
    if (!link) return result;
    const output = `Through ${link} the checks would run the code in your own checkout, and not the run's. Have the setup install it, and not link yours.`;
    return { ...result, passed: false, ended: 'it leads back to your checkout', output };
  }

  /**
   * Whether a worktree that was set up for the tree `from` needs the setup again for `to`. A setup
   * that made only dependency folders lasts until a manifest, a submodule or a file that its command
   * names has changed.
   */
  async isOutdated(worktree: Worktree, from: string, to: string): Promise<boolean> {
    if (!this.command || from === to) return false;
    const absolute = (path: string): string => join(worktree.path, fromLatin1(path));
    const changed = (await worktree.listChanged(from, to)).map(absolute);

    const submodules = await worktree.listSubmodules();
    const isBuild = await hasBuilt(worktree);
    return changed.some(
      (it) =>
        isBuild ||
        isManifest(it) ||
        READ_BY_SETUP.test(basename(it)) ||
        submodules.includes(it) ||
        this.command.includes(basename(it)),
    );
  }
}

async function hasBuilt(worktree: Worktree): Promise<boolean> {
  const made = (await worktree.listExtra()).map((it) => join(worktree.path, fromLatin1(it)));
  return made.some((it) => !isDependencyFolder(it) && !basename(it).startsWith('.env'));
}
