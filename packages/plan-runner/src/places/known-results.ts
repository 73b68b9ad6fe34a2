import type { TrialResult } from '@ci/evidence';
import { isOutputFolder } from '@ci/git/internal';
import { type Check, type Checked, isVisible } from '../model/check.js';

/** The digests of what git ignores, by path. */
type Stamps = Map<string, string> | undefined;

/** The results of the checks that have run on the user's files, so that a step's old tree need not be checked again. */
export class KnownResults {
  /** The results by key, since anything but a check last changed the files. */
  #latest = { checkpoint: '', checked: new Map<string, Checked>() };
  #old: { checkpoint: string; checked: Map<string, Checked>; dependencies: string } | undefined;

  /** Notes a check that began on the checkpoint `from`, and left the files as `to`. */
  add(it: Checked, { from, to }: { from: string; to: string }): void {
    const checked = this.#at(from);
    checked.set(it.check.key, it);
    // Once a check has changed files, as a formatter does, what failed before may pass.
    const isCurrent = ([, { result }]: [string, Checked]): boolean => result.passed || from === to;
    this.#latest = { checkpoint: to, checked: new Map([...checked].filter(isCurrent)) };
  }

  /** The passes that hold for that checkpoint. */
  listAt(checkpoint: string): Checked[] {
    return [...this.#at(checkpoint).values()].filter(({ result }) => result.passed);
  }

  /** Call this as a step's first agent begins. */
  keepAsOld(checkpoint: string, ignored: Stamps): void {
    this.#old = {
      checkpoint,
      checked: new Map(this.#at(checkpoint)),
      dependencies: dependenciesIn(ignored),
    };
  }

  /** The results of these checks from before the step's work. Undefined unless they are all known, and still hold. */
  recall(checkpoint: string, checks: Check[], ignored: Stamps): TrialResult[] | undefined {
    const old = this.#old;
    if (old?.checkpoint !== checkpoint) return undefined;
    // A check may have failed only for the lack of what the agent has installed or configured since.
    const keepsFailures = old.dependencies === dependenciesIn(ignored);
    const results = checks.flatMap(({ key, step }) => {
      const { check, result } = old.checked.get(key) ?? {};
      return result && (result.passed || (keepsFailures && check?.step === step))
        ? { ...result, canPass: true }
        : [];
    });
    const due = results.some(({ passed }) => !passed) ? checks.filter(isVisible) : checks;
    return results.length >= due.length ? results : undefined;
  }

  #at(checkpoint: string): Map<string, Checked> {
    return this.#latest.checkpoint === checkpoint
      ? this.#latest.checked
      : new Map<string, Checked>();
  }
}

function dependenciesIn(ignored: Stamps): string {
  return [...(ignored ?? [])].filter(([path]) => !isOutputFolder(path)).join();
}
