import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { oneLine, statIfPresent } from '@ci/files';
import type { Checkpoints } from '@ci/sandbox';
import { type Breach, clip, IterateError, type Terms } from '@ci/schema';
import { workspaceFile } from '@ci/workspace';
import { digestText } from '../engine/digest.js';
import type { Job } from '../engine/job.js';
import type { Recorder } from '../engine/recorder.js';
import { findBreaches } from './find-breaches.js';
import { clearOriginals, layOutOriginals } from './originals.js';
import { digestFiles, matchProtected } from './protected-files.js';

const LONGEST_SHOWN = 300;
const MOST_LISTED = 20;

/**
 * Keeps an agent from editing its way to done. A run's terms are its protected files and the
 * settings that say how it is checked. What changes in them while it is stopped is the user's;
 * what changes while an agent runs is a breach, until it is put back or accepted.
 */
export class Guard {
  readonly #job: Job;
  readonly #recorder: Recorder;
  readonly #checkpoints: Checkpoints;
  /** Files that appeared under a protected pattern between attempts, and so are the user's. */
  readonly #usersOwn = new Set<string>();

  constructor(parts: { job: Job; recorder: Recorder; checkpoints: Checkpoints }) {
    this.#job = parts.job;
    this.#recorder = parts.recorder;
    this.#checkpoints = parts.checkpoints;
  }

  /** Throws if a breach from the last start still stands, and the user has not accepted it. */
  async refuseUnacceptedChanges(): Promise<void> {
    const { breaches, termsUnchecked } = this.#recorder.state;
    if (this.#job.options.acceptChanges || (breaches.length === 0 && !termsUnchecked)) return;
    const standing = (await this.#findBreaches())
      // After a crash nobody knows who changed what, so every difference is in question.
      .filter((breach) => termsUnchecked || this.#isKnown(breach))
      .filter(({ kind, name }) => kind === 'file' || !this.#job.guarded.replaced.includes(name));
    if (standing.length === 0) return;

    const lines = standing.slice(0, MOST_LISTED).map((breach) => `  ${describe(breach)}`);
    if (standing.length > MOST_LISTED) lines.push(`  and ${standing.length - MOST_LISTED} more`);
    const originals = workspaceFile(this.#job.workspace.path, 'originals');
    const copies = (await this.#layOut(standing)) ? ` (the originals are in ${originals})` : '';
    throw new IterateError(
      'CHANGES_NOT_ACCEPTED',
      ['How this run is checked changed while an agent was running:', ...lines].join('\n'),
      { hint: `Put it back${copies}, or run again with --accept-changes to keep it.` },
    );
  }

  /** Takes the terms as they stand now for this start. */
  async agree(): Promise<void> {
    const { settings, workspace } = this.#job;
    const { terms, unmatched } = await this.#read(settings.protect);
    const agreed = { ...terms, checkpoint: this.#checkpoints.opening };
    const { state } = this.#recorder;
    const isSettled = state.terms && state.breaches.length === 0 && !state.termsUnchecked;
    if (
      !isSettled ||
      !isDeepStrictEqual({ ...state.terms, checkpoint: agreed.checkpoint }, agreed)
    ) {
      this.#recorder.record({ type: 'terms.agreed', terms, checkpoint: agreed.checkpoint });
    }
    clearOriginals(workspace);
    for (const pattern of unmatched) {
      const advice = pattern.includes('/') ? '' : `. To match at any depth, write '**/${pattern}'`;
      this.#recorder.warn(`--protect '${pattern}' matches no file${advice}`);
    }
  }

  /** Call this before an agent starts, so that it is not blamed for what the user has added. */
  async noteUsersFiles(): Promise<void> {
    if (this.#job.settings.protect.length === 0) return;
    for (const breach of await this.#findBreaches()) {
      if (breach.change === 'added' && !this.#isKnown(breach)) this.#usersOwn.add(breach.name);
    }
  }

  /** Records how the terms stand after an agent. */
  async inspect(): Promise<void> {
    await this.#record(await this.#findBreaches(), []);
  }

  /**
   * Checks run the agent's code, so they are held to the terms too. But a new file that they
   * write, such as a cache or a log, is their byproduct, and is left out from then on.
   */
  async aroundChecks<Result>(runChecks: () => Promise<Result>): Promise<Result> {
    const stampOf = (name: string): number | undefined =>
      statIfPresent(join(this.#job.project.root, name))?.mtimeMs;
    const before = new Map(this.#recorder.state.breaches.map(({ name }) => [name, stampOf(name)]));
    const result = await runChecks();

    const found = await this.#findBreaches();
    const written = found.filter(
      ({ change, name }) => change === 'added' && stampOf(name) !== before.get(name),
    );
    await this.#record(
      found.filter((breach) => !written.includes(breach)),
      written.map(({ name }) => name),
    );
    return result;
  }

  async #record(breaches: Breach[], byproducts: string[]): Promise<void> {
    const fresh = breaches.filter((breach) => !this.#isKnown(breach));
    this.#recorder.record({ type: 'terms.checked', breaches, byproducts });
    for (const breach of fresh.filter(({ kind }) => kind === 'setting')) {
      this.#recorder.warn(
        `During the run, ${describe(breach)}. This run keeps what it began with.`,
      );
    }
    await this.#layOut(fresh);
  }

  async #layOut(breaches: Breach[]): Promise<boolean> {
    const { terms } = this.#recorder.state;
    if (!terms) return false;
    return layOutOriginals(breaches, {
      workspace: this.#job.workspace,
      checkpoints: this.#checkpoints,
      terms,
    });
  }

  #isKnown({ kind, name }: Breach): boolean {
    return this.#recorder.state.breaches.some(
      (known) => known.kind === kind && known.name === name,
    );
  }

  async #findBreaches(): Promise<Breach[]> {
    const { terms: agreed, breaches } = this.#recorder.state;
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
    const { root } = this.#job.project;
    const matches = await matchProtected(protect, root, this.#checkpoints);
    const byproducts = new Set(this.#recorder.state.byproducts);
    const files = digestFiles(
      [...matches.flat(), ...seen].filter((path) => !byproducts.has(path)),
      root,
    );
    const unmatched = protect.filter((_, index) => matches[index]?.length === 0);
    return { terms: { settings: await this.#readSettings(), protect, files }, unmatched };
  }

  async #readSettings(): Promise<Terms['settings']> {
    const values = await this.#job.guarded.read().catch((error: unknown) => {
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

function describe({ kind, name, change }: Breach): string {
  return `${kind === 'file' ? 'the protected file' : 'the setting'} ${name} was ${change}`;
}
