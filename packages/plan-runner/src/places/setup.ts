import { lstatSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { filesUnder, isWithin, statIfPresent } from '@ci/files';
import type { Worktree } from '@ci/git/internal';
import { fromLatin1, isDependencyFolder } from '@ci/git/internal';
import type { CheckResult } from '@ci/schema';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Command } from '../model/check.js';
import type { Emit } from '../model/event-log.js';
import type { Shell } from './shell.js';

/** The files from which package managers and build tools learn what to install. */
const MANIFEST =
  /^(package\.json|.*[-.]lock(\.\w+)?|.*\.lockb|(requirements|constraints).*\.txt|.*\.toml|setup\.(py|cfg)|Pipfile|Gemfile|.*\.gemspec|go\.(mod|sum|work)|pom\.xml|.*\.gradle(\.kts)?|composer\.json|mix\.exs|.*\.(cs|fs)proj|.*\.prisma|Makefile|\.gitmodules)$/;

const MAX_SCRIPT_BYTES = 256 * 1024;
const MAX_WORDS = 2000;

/** The user's `--setup` command, which prepares worktrees and clean checkouts. */
export class Setup {
  /** The command, or the empty string if there is none. */
  readonly command: string;
  /**
   * Limits the setups that nothing waits for yet, so that a setup which is needed now never queues
   * behind many of them.
   */
  readonly inBackgroundTurn: LimitFunction;
  readonly #inTurn: LimitFunction;
  readonly #shell: Shell;
  readonly #emit: Emit;
  /**
   * Whether the setup has been seen to make more than dependency folders. Any source file may then
   * affect it.
   */
  #isBuild = false;

  constructor(command: string, shell: Shell, emit: Emit, atOnce: number) {
    this.command = command;
    this.inBackgroundTurn = pLimit(atOnce);
    this.#inTurn = pLimit(atOnce);
    this.#shell = shell;
    this.#emit = emit;
  }

  /** Runs the setup with the step and variables of `context`. Returns undefined if it was cut short. */
  async run(
    worktree: Worktree,
    context: Command,
    { signal, inBackground }: { signal: AbortSignal; inBackground?: boolean },
  ): Promise<CheckResult | undefined> {
    const { command } = this;
    const result = await this.#inTurn(() => {
      if (signal.aborted) return undefined;
      this.#emit({ type: 'setup.started', step: context.step, command, inBackground });
      return this.#shell.run(
        { ...context, command, hiddenCommand: undefined },
        { cwd: worktree.root, writable: worktree.path, signal, activity: 'setup' },
      );
    });
    if (result && !this.#isBuild)
      this.#isBuild = (await worktree.listExtra()).some((it) =>
        isBuilt(join(worktree.path, fromLatin1(it))),
      );
    return result;
  }

  /**
   * Whether the setup would probably give another result on the tree `to` than it did on `from`.
   * This is a guess that saves time. No proof depends on it: failures are confirmed, and the run's
   * result is proven, after a new setup.
   */
  async isOutdated(worktree: Worktree, from: string, to: string): Promise<boolean> {
    if (!this.command || from === to) return false;
    const { path: top, root } = worktree;
    const submodules = await worktree.listSubmodules();
    const inputs = [...pathsNamedIn(this.command, root), ...submodules];
    return (await worktree.listChanged(from, to)).some(({ path, isNew }) => {
      const file = join(top, path);
      const isEditedInput = !isNew && (this.#isBuild || dirname(file) === root);
      return (
        isEditedInput || MANIFEST.test(basename(path)) || inputs.some((it) => isWithin(file, it))
      );
    });
  }
}

function isBuilt(path: string): boolean {
  if (isDependencyFolder(path) || basename(path).startsWith('.env')) return false;
  return filesUnder(path, { most: 100 }).some((file) => lstatSync(file).size > 0);
}

/**
 * The paths that a command's words could name. The words of any project file among them are
 * followed too, recursively.
 */
function pathsNamedIn(command: string, root: string): Set<string> {
  const resolveAll = (text: string): string[] =>
    wordsOf(text)
      .filter((word) => /\w/.test(word))
      .map((word) => resolve(root, word))
      .filter((path) => path !== root);
  const paths = new Set(resolveAll(command));
  for (const path of paths) {
    if (paths.size > MAX_WORDS) break;
    if (isWithin(path, root)) for (const named of resolveAll(readIfSmall(path))) paths.add(named);
  }
  return paths;
}

function wordsOf(text: string): string[] {
  return text.match(/[\w@+./-]{1,200}/g) ?? [];
}

function readIfSmall(path: string): string {
  try {
    const stats = statIfPresent(path);
    return stats?.isFile() && stats.size <= MAX_SCRIPT_BYTES ? readFileSync(path, 'utf8') : '';
  } catch {
    // Most words of a command name no file.
    return '';
  }
}
