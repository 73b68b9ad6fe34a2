import { cpSync, lstatSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder, makePrivateFolder, removeTree } from '@ci/files';
import type { WorktreeFiles } from '@ci/git/internal';
import { type GateFinding, IterateError } from '@ci/schema';
import { type Gate, isMark, type Stop, toFindings } from '../model/gate.js';
import { describeFindings } from '../model/proof.js';
import { REMOVED } from '../model/secrets-in-change.js';

/**
 * The gate for one worktree. In a run with workers, unfinished work is pushed too. So there, what may not land is
 * taken out of the files at once, and the originals are kept in `originalsDir`, on this machine.
 */
export class WorktreeGate {
  readonly #files: WorktreeFiles;
  readonly #gate: Gate;
  readonly #originalsDir: string | undefined;
  #last: { key: string; findings: GateFinding[] } | undefined;

  constructor(files: WorktreeFiles, gate: Gate, originalsDir?: string) {
    this.#files = files;
    this.#gate = gate;
    this.#originalsDir = originalsDir;
  }

  /** Where the originals are, if anything has been taken out. */
  get originalsDir(): string | undefined {
    return this.#last?.findings.some(({ isRemoved }) => isRemoved) ? this.#originalsDir : undefined;
  }

  /** What may not land of the latest checkpoint. */
  async screen(base: string): Promise<GateFinding[]> {
    const { checkpoints } = this.#files;
    if (this.#last?.key === base + checkpoints.tree) return this.#last.findings;
    let stops = await this.#find(base);
    if (this.#originalsDir && stops.some(isSensitive)) {
      await this.#takeOut(stops.filter(isSensitive), base, this.#originalsDir);
      stops = stops.map((it) => ({ ...it, isRemoved: true }));
    }
    this.#last = { key: base + checkpoints.tree, findings: toFindings(stops) };
    return this.#last.findings;
  }

  #find(from: string): Promise<Stop[]> {
    const { checkpoints } = this.#files;
    return this.#gate.screen(checkpoints.versionsOf({ from, to: checkpoints.tree }));
  }

  async #takeOut(stops: Stop[], base: string, originalsDir: string): Promise<void> {
    const { root } = this.#files.worktree;
    makePrivateFolder(originalsDir);
    for (const path of new Set(stops.map((it) => it.path))) {
      const [file, copy] = [
        join(root, path),
        join(originalsDir, `${path.replaceAll('../', '')}.orig`),
      ];
      const stats = lstatSync(file, { throwIfNoEntry: false });
      if (!stats) continue;
      const own = stops.filter((it) => it.path === path);
      // A file that was taken out earlier holds only the placeholder, which must not replace its original.
      if (stats.size === REMOVED.length && own.every(({ secret }) => !secret)) continue;
      removeTree(copy);
      cpSync(file, copy, { verbatimSymlinks: true });
      const isText = stats.isFile() && own.every(({ line }) => line !== undefined);
      const content = isText ? withoutSecrets(readFileSync(file), own) : Buffer.from(REMOVED);
      removeTree(file);
      const target = join(root, this.#gate.secrets.redact(path));
      makeFolder(dirname(target));
      writeFileSync(target, content, { mode: stats.mode & 0o777 });
    }
    await this.#files.take('After secrets were taken out');
    const left = (await this.#find(base)).filter(
      (it) =>
        isSensitive(it) &&
        (it.secret ||
          lstatSync(join(root, it.path), { throwIfNoEntry: false })?.size !== REMOVED.length),
    );
    if (left.length > 0)
      throw new IterateError(
        'SECRET_IN_WORK',
        `The work cannot be pushed: ${describeFindings(toFindings(left))}`,
        {
          hint: 'Run it without --queue, so that its agent can mend that.',
        },
      );
  }
}

/** The content is decoded as Latin-1, so that all bytes but the secrets stay as they are. */
function withoutSecrets(content: Buffer, stops: Stop[]): Buffer {
  const lines = stops.flatMap(({ secret }) => secret?.text.split(/\r?\n/) ?? []).filter(Boolean);
  const text = [...new Set(lines)]
    .sort((a, b) => b.length - a.length)
    .reduce(
      (rest, line) => rest.replaceAll(Buffer.from(line).toString('latin1'), REMOVED),
      content.toString('latin1'),
    );
  return Buffer.from(text, 'latin1');
}

/** Whether a stop is about something that must not be pushed. */
export function isSensitive(stop: Stop): boolean {
  return !isMark(stop);
}
