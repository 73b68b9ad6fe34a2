import { lstatSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isWithin, statIfPresent } from '@ci/files';
import { ask, gitIn, type ProjectFiles } from '@ci/git/internal';
import type { GateFinding } from '@ci/schema';
import { type Gate, type Stop, toFindings } from '../model/gate.js';
import { describeFindings } from '../model/proof.js';

const COARSEST_FILE_TIME_MS = 2000;

/** What tells a step's own changes from those of the user and the checks. */
interface Scope {
  /** The checkpoint from before the step's work. */
  from: string;
  /** The files that its agents changed, or null if that is not known. */
  touched: string[] | null;
  /** When the step's work began. */
  since: number;
}

/** The gate for the user's own files. It judges only what a step's agents did there, and changes nothing. */
export class ProjectGate {
  readonly #root: string;
  readonly #files: ProjectFiles;
  readonly #gate: Gate;
  #reflog: Promise<string | undefined> | undefined;
  #last: { key: string; stops: Promise<Stop[]> } | undefined;

  constructor(root: string, files: ProjectFiles, gate: Gate) {
    this.#root = root;
    this.#files = files;
    this.#gate = gate;
  }

  /** Screens all changes since a checkpoint, whoever made them. The secrets in those changes are remembered. */
  scan(from: string): Promise<Stop[]> {
    const { checkpoints } = this.#files;
    const span = { from, to: checkpoints.latest };
    // A checkpoint holds an env file that git neither tracks nor ignores, but the repository does not.
    const unheld = [...this.#gate.secrets.files].filter((it) => isWithin(it, this.#root));
    if (this.#last?.key !== from + span.to)
      this.#last = {
        key: from + span.to,
        stops: this.#gate.screen(checkpoints.versionsOf(span), unheld),
      };
    return this.#last.stops;
  }

  async screen({ from, touched, since }: Scope): Promise<GateFinding[]> {
    const [all, oversized] = await Promise.all([this.scan(from), this.#files.listOversized()]);
    const own = all.filter(({ path }) => touched?.includes(path) !== false);
    const ignored =
      own.length > 0 ? await this.#files.findIgnored([...new Set(own.map((it) => it.path))]) : [];
    const large = oversized.flatMap((path) => {
      const stats = lstatSync(join(this.#root, path), { throwIfNoEntry: false });
      return stats && (stats.birthtimeMs || stats.ctimeMs) >= since
        ? this.#gate.screenFile({ path, isNew: true, hunks: '', excessBytes: stats.size })
        : [];
    });
    const exposed =
      "is the user's own env file, which git no longer ignores. Restore the ignore rule, and keep the file";
    const stops = own
      .filter(({ path }) => !ignored.includes(path))
      .map((it) =>
        it.blob && this.#gate.secrets.files.has(join(this.#root, it.path))
          ? { ...it, reason: exposed }
          : it,
      );
    return toFindings([...stops, ...large]);
  }

  /** Warnings of the commits made since that time that hold what may not land. The runner never rewrites the user's branch. */
  async screenCommits(since: number, env: NodeJS.ProcessEnv): Promise<string[]> {
    const git = gitIn(this.#root, env);
    // Every commit is noted in the reflog, whose time can be read without starting git.
    this.#reflog ??= ask(git, ['rev-parse', '--git-path', 'logs/HEAD']);
    const { mtimeMs = since } =
      statIfPresent(resolve(this.#root, (await this.#reflog) ?? '.git/logs/HEAD')) ?? {};
    if (mtimeMs < since - COARSEST_FILE_TIME_MS) return [];
    const log = [
      'log',
      '--no-show-signature',
      '--no-merges',
      '--min-parents=1',
      '--format=%P %H',
      `--since=@${Math.floor(since / 1000)}`,
    ];
    const warnings: string[] = [];
    for (const [, from = '', to = ''] of ((await ask(git, log)) ?? '').matchAll(/(\w+) (\w+)/g)) {
      const findings = toFindings(await this.#gate.screen({ git, from, to }));
      if (findings.length > 0)
        warnings.push(
          `In the commit ${to.slice(0, 12)} on your branch, ${describeFindings(findings)}. Rewrite that before you push.`,
        );
    }
    return warnings;
  }
}
