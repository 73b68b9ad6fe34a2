import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { oneLine, statIfPresent } from '@ci/files/internal';
import type { Checkpoints } from '@ci/sandbox/internal';
import { type Breach, clip, IterateError, type Terms } from '@ci/schema/internal';
import { type Ledger, NEW_LEDGER } from '@ci/status/internal';
import { workspaceFile } from '@ci/workspace/internal';
import { digestText } from '../engine/digest.js';
import type { Job, Step } from '../engine/job.js';
import type { Recorder } from '../engine/recorder.js';
import { describeBreach, notAccepted } from './describe-breaches.js';
import { findBreaches } from './find-breaches.js';
import { layOutOriginals } from './originals.js';
import { digestFiles, matchProtected } from './protected-files.js';

const LONGEST_SHOWN = 300;

interface Scope {
  job: Job;
  recorder: Recorder;
  /** The folder whose protected files it watches. Without checkpoints it watches the settings alone. */
  root: string;
  checkpoints?: Checkpoints;
  protect: string[];
  /** For a step's worktree, where it leaves the settings to the run's own guard. */
  within?: { step: Step; outer: Guard };
}

/**
 * Keeps an agent from editing its way to done. A run's terms are its protected files and the
 * settings that say how it is checked. What changes in them while it is stopped is the user's;
 * what changes while an agent runs is a breach, until it is put back or accepted.
 */
export class Guard {
  /** Where the originals of changed files are laid out. */
  readonly originalsDir: string;
  readonly #scope: Scope;
  readonly #recorder: Recorder;
  /** Files that appeared under a protected pattern between attempts, and so are the user's. */
  readonly #usersOwn = new Set<string>();

  constructor(scope: Scope) {
    const { job, recorder, within } = scope;
    this.originalsDir = join(
      workspaceFile(job.workspace.path, 'originals'),
      within?.step.key ?? '',
    );
    this.#scope = scope;
    this.#recorder = recorder;
  }

  /** Throws if a breach from the last start still stands, and the user has not accepted it. */
  async refuseUnacceptedChanges(): Promise<void> {
    const { job, root, within } = this.#scope;
    const { breaches, uncheckedSteps } = this.#ledger;
    const isUnchecked = uncheckedSteps.length > 0;
    if (job.options.acceptChanges || (breaches.length === 0 && !isUnchecked)) return;
    const standing = (await this.#findBreaches())
      // After a crash nobody knows who changed what, so every difference is in question.
      .filter((breach) => isUnchecked || this.#isKnown(breach))
      .filter(({ kind, name }) => kind === 'file' || !job.guarded.replaced.includes(name));
    if (standing.length === 0) return;
    const hasCopies = await this.#layOut(standing);
    throw notAccepted(standing, {
      worktree: within && root,
      originals: hasCopies && this.originalsDir,
    });
  }

  /** Takes the terms as they stand now, which is at that checkpoint. */
  async agree(checkpoint = this.#scope.checkpoints?.latest ?? ''): Promise<void> {
    if (this.#isIdle) return;
    const { protect, within } = this.#scope;
    const { terms, unmatched } = await this.#read(protect);
    const { terms: known, breaches, uncheckedSteps } = this.#ledger;
    const isSettled = known && breaches.length === 0 && uncheckedSteps.length === 0;
    if (!isSettled || !isDeepStrictEqual({ ...known, checkpoint }, { ...terms, checkpoint }))
      this.#recorder.record({ type: 'terms.agreed', step: within?.step.id, terms, checkpoint });
    rmSync(this.originalsDir, { recursive: true, force: true });
    for (const pattern of unmatched) {
      const advice = pattern.includes('/') ? '' : `. To match at any depth, write '**/${pattern}'`;
      this.#recorder.notice(`--protect '${pattern}' matches no file${advice}`);
    }
  }

  /** Call this before an agent starts, so that it is not blamed for what the user has added. */
  async noteUsersFiles(): Promise<void> {
    if (this.#scope.protect.length === 0) return;
    for (const breach of await this.#findBreaches()) {
      if (breach.change === 'added' && !this.#isKnown(breach)) this.#usersOwn.add(breach.name);
    }
  }

  /** Records how the terms stand after that step's agent. */
  async inspect(after?: Step): Promise<void> {
    await this.#record(await this.#findBreaches(), [], after);
  }

  /**
   * Checks run the agent's code, so they are held to the terms too. But a new file that they
   * write, such as a cache or a log, is their byproduct, and is left out from then on.
   */
  async aroundChecks<Result>(step: Step, runChecks: () => Promise<Result>): Promise<Result> {
    const stampOf = (name: string): number | undefined =>
      statIfPresent(join(this.#scope.root, name))?.mtimeMs;
    const before = new Map(this.#ledger.breaches.map(({ name }) => [name, stampOf(name)]));
    const result = await runChecks();

    const found = await this.#findBreaches();
    const written = found.filter(
      ({ change, name }) => change === 'added' && stampOf(name) !== before.get(name),
    );
    await this.#record(
      found.filter((breach) => !written.includes(breach)),
      written.map(({ name }) => name),
      step,
    );
    return result;
  }

  async #record(breaches: Breach[], byproducts: string[], after?: Step): Promise<void> {
    const { within } = this.#scope;
    await within?.outer.inspect(after);
    if (this.#isIdle) return;
    const fresh = breaches.filter((breach) => !this.#isKnown(breach));
    const step = within?.step.id;
    this.#recorder.record({ type: 'terms.checked', step, after: after?.id, breaches, byproducts });
    for (const breach of fresh.filter(({ kind }) => kind === 'setting')) {
      this.#recorder.warn(
        `During the run, ${describeBreach(breach)}. This run keeps what it began with.`,
      );
    }
    await this.#layOut(fresh);
  }

  get #ledger(): Ledger {
    const { state } = this.#recorder;
    const key = this.#scope.within?.step.key;
    return key === undefined ? state : (state.worktrees[key] ?? NEW_LEDGER);
  }

  /** A worktree with no protected files has no terms of its own. */
  get #isIdle(): boolean {
    const { within, protect } = this.#scope;
    return within !== undefined && protect.length === 0 && !this.#ledger.terms;
  }

  async #layOut(breaches: Breach[]): Promise<boolean> {
    const { terms } = this.#ledger;
    const { checkpoints } = this.#scope;
    if (!terms || !checkpoints) return false;
    return layOutOriginals(breaches, { folder: this.originalsDir, checkpoints, terms });
  }

  #isKnown({ kind, name }: Breach): boolean {
    return this.#ledger.breaches.some((known) => known.kind === kind && known.name === name);
  }

  async #findBreaches(): Promise<Breach[]> {
    const { terms: agreed, breaches } = this.#ledger;
    if (!agreed) return [];
    // A file stays in view once it has been seen, whatever git is told to ignore afterwards.
    const seen = [
      ...Object.keys(agreed.files),
      ...breaches.filter(({ kind }) => kind === 'file').map(({ name }) => name),
    ];
    const { terms } = await this.#read(agreed.protect, seen);
    return findBreaches(agreed, terms).filter(({ name }) => !this.#usersOwn.has(name));
  }

  async #read(
    protect: string[],
    seen: string[] = [],
  ): Promise<{ terms: Terms; unmatched: string[] }> {
    const { root, checkpoints, within } = this.#scope;
    const matches = checkpoints ? await matchProtected(protect, root, checkpoints) : [];
    const byproducts = new Set(this.#ledger.byproducts);
    const files = digestFiles(
      [...matches.flat(), ...seen].filter((path) => !byproducts.has(path)),
      root,
    );
    const unmatched = protect.filter((_, index) => matches[index]?.length === 0);
    return {
      terms: { settings: within ? [] : await this.#readSettings(), protect, files },
      unmatched,
    };
  }

  async #readSettings(): Promise<Terms['settings']> {
    const values = await this.#scope.job.guarded
      .read(this.#recorder.state)
      .catch((error: unknown) => {
        // Settings that can no longer be read have changed, too.
        if (error instanceof IterateError) return {};
        throw error;
      });
    return Object.entries<string>(values).map(([name, value]) => ({
      name,
      digest: digestText(value),
      shown: clip(oneLine(this.#recorder.clean(value.slice(0, 10 * LONGEST_SHOWN))), LONGEST_SHOWN),
    }));
  }
}
