import { readFileSync } from 'node:fs';
import { basename, relative, resolve } from 'node:path';
import { isWithin, statIfPresent } from '@ci/files/internal';
import type { Worktree } from '@ci/sandbox/internal';
import type { CheckResult } from '@ci/schema';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Command } from '../model/check.js';
import type { Emit } from '../model/event-log.js';
import type { Shell } from './shell.js';

/** The files from which package managers and build tools learn what to install. */
const MANIFEST =
  /^(package\.json|.*[-.]lock(\.\w+)?|.*\.lockb|(requirements|constraints).*\.txt|.*\.toml|setup\.(py|cfg)|Pipfile|Gemfile|.*\.gemspec|go\.(mod|sum|work)|pom\.xml|.*\.gradle(\.kts)?|composer\.json|mix\.exs|.*\.(cs|fs)proj|.*\.prisma|Makefile|\.gitmodules)$/;

const LARGEST_SCRIPT_BYTES = 256 * 1024;

/** The user's `--setup` command, which prepares worktrees and clean checkouts. */
export class Setup {
  /** Empty for none. */
  readonly command: string;
  /** A setup that nothing waits for yet runs within this. */
  readonly inBackgroundTurn: LimitFunction;
  readonly #shell: Shell;
  readonly #emit: Emit;

  constructor(command: string, shell: Shell, emit: Emit, atOnce: number) {
    this.inBackgroundTurn = pLimit(atOnce);
    this.command = command;
    this.#shell = shell;
    this.#emit = emit;
  }

  /** Runs it with the variables of `forWhom`. Gives undefined if it was cut short. */
  run(
    { root }: Worktree,
    forWhom: Command,
    { signal, inBackground }: { signal: AbortSignal; inBackground?: boolean },
  ): Promise<CheckResult | undefined> {
    const { command } = this;
    if (!signal.aborted)
      this.#emit({ type: 'setup.started', step: forWhom.step, command, inBackground });
    return this.#shell.run({ ...forWhom, command }, { cwd: root, signal, activity: 'setup' });
  }

  /**
   * Whether it would probably do something else on the tree `to` than it did on `from`. This is a guess, made
   * to save time. No proof rests on it: a failure is confirmed, and the result proven, after a new setup.
   */
  async isOutdated(worktree: Worktree, from: string, to: string): Promise<boolean> {
    if (!this.command || from === to) return false;
    const { path: top, root } = worktree;
    const scripts = wordsOf(this.command).map((word) => readIfSmall(resolve(root, word)));
    const named = [this.command, ...scripts]
      .flatMap(wordsOf)
      .map((word) => relative(top, resolve(root, word)));
    return (await worktree.listChanged(from, to)).some(
      ({ path, isNew }) =>
        MANIFEST.test(basename(path)) ||
        (!isNew && !relative(root, resolve(top, path)).includes('/')) ||
        named.some((it) => isWithin(path, it)),
    );
  }
}

function wordsOf(text: string): string[] {
  return text.match(/[\w@+./-]{1,200}/g) ?? [];
}

function readIfSmall(path: string): string {
  try {
    const stats = statIfPresent(path);
    return stats?.isFile() && stats.size <= LARGEST_SCRIPT_BYTES ? readFileSync(path, 'utf8') : '';
  } catch {
    // Most words of a command name no file.
    return '';
  }
}
