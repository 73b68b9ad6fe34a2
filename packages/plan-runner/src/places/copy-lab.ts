import { lstatSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Trial, TrialResult } from '@ci/evidence';
import { filesUnder, makeFolder, realPath, removeTree } from '@ci/files';
import { removeIfEmpty } from '@ci/files/internal';
import type { Checkpoints } from '@ci/git/internal';
import { errorCode } from '@ci/schema';
import type { Project } from '@ci/workspace';
import pLimit from 'p-limit';
import { checksOfTrial, isVisible, withRetries } from '../model/check.js';
import { type Lab, type LabRequest, TrialCutShort } from '../model/place.js';
import { copyProject, type ProjectCopy } from './project-copy.js';
import type { Shell } from './shell.js';

interface Parts extends Pick<LabRequest, 'changed' | 'checks' | 'signal'> {
  project: Project;
  checkpoints: Checkpoints;
  shell: Shell;
  env: NodeJS.ProcessEnv;
  /** The checkpoints from before the work, and with it. */
  span: { from: string; to: string };
  /** When the work began. */
  since: number;
  /** Returns the absolute paths of the ignored folders that builds write to. */
  listOutputs(this: void): Promise<string[]>;
  /** Returns the results from before the work, if they are known and still hold. */
  recall(this: void): Promise<TrialResult[] | undefined>;
}

/** A file system's clock may lag ours by this much. */
const CLOCK_TICK_MS = 10;

/** Runs trials one at a time in a copy of the project, so that the user's files stay as they are. */
export class CopyLab implements Lab {
  readonly #parts: Parts;
  readonly #inTurn = pLimit(1);
  #copy: ProjectCopy | undefined;
  #isClosed = false;
  /** The time that the files of the last trial were given, in seconds. */
  #stamp = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  readonly run = (trial: Trial): Promise<TrialResult[]> =>
    this.#inTurn(async () => {
      const { checks, changed, recall, signal } = this.#parts;
      if (this.#isClosed || signal.aborted) throw new TrialCutShort();
      try {
        const known = trial.undone === 'all' && (await recall());
        // If no file has changed, a copy could only repeat the proof.
        return known || (changed.length > 0 ? await this.#runInCopy(trial) : []);
      } catch (error) {
        if (signal.aborted) throw new TrialCutShort();
        if (errorCode(error) !== 'NOT_COPIED') throw error;
        return checks.map(({ command }) => ({
          command,
          passed: false,
          hasFailedSetup: true,
          output: '',
          durationMs: 0,
        }));
      }
    });

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#inTurn(() => this.#dropCopy());
  }

  async #runInCopy(trial: Trial): Promise<TrialResult[]> {
    const { project, checks, shell, env, signal } = this.#parts;
    this.#copy ??= await shell.asSetup(() => copyProject(project, { env, signal }));
    const cwd = this.#copy.root;
    if (!trial.mutated) await this.#removeNewOutputs(cwd);
    await this.#writeFiles(cwd, trial);
    const variables = await this.#copy.variables();
    const results: TrialResult[] = [];
    for (const check of checksOfTrial(checks, trial)) {
      if (!isVisible(check) && results.some(({ passed }) => !passed)) break;
      const inCopy = {
        ...check,
        isTrial: true,
        env: { ...check.env, CLAUDE_ITERATE_PROJECT: cwd },
      };
      const result = await withRetries(check, () =>
        shell.run(inCopy, { cwd, variables, signal, activity: 'checks' }),
      );
      if (!result) throw new TrialCutShort();
      results.push(result);
    }
    // A check that was killed may have left a lock, on which the next trial would fail.
    if (results.some(({ hasTimedOut }) => hasTimedOut)) await this.#dropCopy();
    return results;
  }

  /** Many builds leave the output of a file that is gone, which would stand in for the new code. */
  async #removeNewOutputs(copy: string): Promise<void> {
    const { project, since, listOutputs } = this.#parts;
    for (const folder of await listOutputs())
      for (const file of filesUnder(join(copy, relative(project.root, folder)))) {
        const original = lstatSync(join(project.root, relative(copy, file)), {
          throwIfNoEntry: false,
        });
        if (!original || original.birthtimeMs >= since - CLOCK_TICK_MS) removeTree(file);
      }
  }

  /** Writes every changed file anew, so that each trial builds as much as any other. */
  async #writeFiles(copy: string, { undone, mutated }: Trial): Promise<void> {
    const { checkpoints, span, changed } = this.#parts;
    const [isChanged, isUndone] = [new Set(changed), new Set(undone === 'all' ? changed : undone)];
    const files = (await checkpoints.versionsBetween(span.from, span.to)).filter(({ path }) =>
      isChanged.has(path),
    );
    // A link in the copy may lead back to the user's files, so nothing is written through one.
    const isReal = (file: string): boolean => realPath(dirname(file)) === dirname(file);
    for (const file of files.map(({ path }) => join(copy, path)).filter(isReal)) {
      removeTree(file);
      for (let above = dirname(file); above !== copy; above = dirname(above)) removeIfEmpty(above);
    }
    // Python's and other caches tell versions of a file apart by whole seconds.
    this.#stamp = Math.max(this.#stamp + 1, Math.ceil(Date.now() / 1000));
    for (const { path, before, after } of files) {
      const file = join(copy, path);
      const [version, checkpoint] = isUndone.has(path) ? [before, span.from] : [after, span.to];
      const content = version && isReal(file) && (await checkpoints.read(checkpoint, path));
      if (!content) continue;
      makeFolder(dirname(file));
      if (version.startsWith('120')) {
        symlinkSync(content, file);
        continue;
      }
      const mode = version.startsWith('100755') ? 0o777 : 0o666;
      writeFileSync(file, mutated?.path === path ? mutated.text : content, { mode });
      utimesSync(file, this.#stamp, this.#stamp);
    }
  }

  async #dropCopy(): Promise<void> {
    await this.#copy?.remove();
    this.#copy = undefined;
  }
}
