import { existsSync, lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder } from '@ci/files';
import type { Violation } from '@ci/schema';
import type { ProtectionState } from '@ci/status/internal';
import type { Inspection } from '../model/attempt.js';
import type { ProtectedFolder } from '../model/place.js';
import { findFileViolations } from './find-violations.js';
import { writeOriginals } from './originals.js';
import { readProtectedFiles } from './protected-files.js';

/** Watches the protected files of one folder through one attempt. */
export class FileWatch {
  readonly #folder: ProtectedFolder | undefined;
  readonly #agreed: ProtectionState['agreed'];
  /** Files that match a pattern, and that a check wrote or the user added. */
  readonly #exempt: Set<string>;
  #violations: Violation[];

  constructor(folder: ProtectedFolder | undefined, state: ProtectionState) {
    this.#folder = folder;
    this.#agreed = state.agreed;
    this.#exempt = new Set(state.byproducts);
    this.#violations = state.violations.filter(({ kind }) => kind === 'file');
  }

  /** The violations as of the last inspection. */
  get violations(): Violation[] {
    return this.#violations;
  }

  /** Call this before anything runs, so that the run is not blamed for what the user has added. */
  async noteUsersFiles(): Promise<void> {
    for (const { name } of this.#newlyAdded(await this.find())) this.#exempt.add(name);
  }

  async inspect(): Promise<Inspection> {
    return this.#settle(await this.find(), []);
  }

  /**
   * Runs checks, and then inspects the protected files. Checks run the agent's code, so they may
   * not change those files either. But a new file that they make, such as a cache or a log, is a
   * byproduct and is exempt from then on. `snapshot` is called whenever this method has removed or
   * restored a file.
   */
  async aroundChecks<Result>(
    runChecks: () => Promise<Result | undefined>,
    snapshot: () => Promise<void>,
  ): Promise<{ result: Result | undefined; inspection: Inspection }> {
    const added = this.#violations.filter(({ change }) => change === 'added');
    const stamps = added.map(({ name }) => this.#stampOf(name));
    let result = await runChecks();
    const rewritten = added.filter(({ name }, index) => {
      const stamp = this.#stampOf(name);
      return result && stamp && stamp !== stamps[index];
    });

    // The agent may have run the check itself, or the check may be a formatter. So the file is
    // removed, and it counts as a byproduct only if the checks create it again.
    const putBack = rewritten.map(({ name }) => this.#removeForNow(name));
    const remade: Violation[] = [];
    if (rewritten.length > 0) {
      try {
        await snapshot();
        result = await runChecks();
      } finally {
        remade.push(...rewritten.filter((_, index) => !putBack[index]?.()));
      }
      await snapshot();
    }
    const found = await this.find();
    const byproducts = [...remade, ...this.#newlyAdded(found)].map(({ name }) => name);
    return { result, inspection: await this.#settle(found, byproducts) };
  }

  /** How the files differ now from what was agreed. */
  async find(): Promise<Violation[]> {
    const agreed = this.#agreed;
    if (!agreed || !this.#folder) return [];
    // A file stays protected once it has been seen, even if git is later told to ignore it. That
    // includes frozen files.
    const seen = [...Object.keys(agreed.files), ...this.#violations.map(({ name }) => name)];
    const exempt = this.#exempt;
    const { files } = await readProtectedFiles(this.#folder, agreed.protect, { seen, exempt });
    return findFileViolations(agreed.files, files);
  }

  async #settle(found: Violation[], byproducts: string[]): Promise<Inspection> {
    for (const name of byproducts) this.#exempt.add(name);
    const violations = found.filter(({ name }) => !this.#exempt.has(name));
    if (this.#folder && this.#agreed)
      await writeOriginals(this.#unknown(violations), this.#folder, this.#agreed);
    this.#violations = violations;
    return { violations, byproducts };
  }

  #unknown(violations: Violation[]): Violation[] {
    const known = new Set(this.#violations.map(({ name }) => name));
    return violations.filter(({ name }) => !known.has(name));
  }

  #newlyAdded(violations: Violation[]): Violation[] {
    return this.#unknown(violations).filter(({ change }) => change === 'added');
  }

  /**
   * Removes a file. Returns a function that restores the file if it is still missing, and says
   * whether it did.
   */
  #removeForNow(name: string): () => boolean {
    const path = join(this.#folder?.root ?? '', name);
    const [content, { mode }] = [readFileSync(path), lstatSync(path)];
    rmSync(path);
    return () => {
      if (existsSync(path)) return false;
      makeFolder(dirname(path));
      writeFileSync(path, content, { mode });
      return true;
    };
  }

  /** The file's modification time, or undefined if it is not a regular file. */
  #stampOf(name: string): number | undefined {
    const path = join(this.#folder?.root ?? '', name);
    const stats = existsSync(path) ? lstatSync(path) : undefined;
    return stats?.isFile() ? stats.mtimeMs : undefined;
  }
}
