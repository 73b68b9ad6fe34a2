import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { oneLine, PRIVATE } from '@ci/files';
import type { Checkpoints } from '@ci/sandbox';
import { type Breach, clip, IterateError, type Terms } from '@ci/schema';
import { workspaceFile } from '@ci/workspace';
import { digestText } from '../engine/digest.js';
import type { Job } from '../engine/job.js';
import type { Recorder } from '../engine/recorder.js';
import { findBreaches } from './find-breaches.js';
import { scanProtected } from './protected-files.js';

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
  /** Files that appeared under a protected pattern while no agent ran, such as a test's cache. */
  readonly #excused = new Set<string>();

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
      .filter((breach) => termsUnchecked || breaches.some((known) => isSame(known, breach)))
      .filter(({ kind, name }) => kind === 'file' || !this.#job.guarded.replaced.includes(name));
    if (standing.length === 0) return;

    const lines = standing.slice(0, MOST_LISTED).map((breach) => `  ${describe(breach)}`);
    if (standing.length > MOST_LISTED) lines.push(`  and ${standing.length - MOST_LISTED} more`);
    const originals = workspaceFile(this.#job.workspace.path, 'originals');
    const copies = breaches.some(hasOriginal) ? ` (the originals are in ${originals})` : '';
    throw new IterateError(
      'CHANGES_NOT_ACCEPTED',
      ['How this run is checked changed while an agent was running:', ...lines].join('\n'),
      { hint: `Put it back${copies}, or run again with --accept-changes to keep it.` },
    );
  }

  /** Takes the terms as they stand now for this start. */
  async agree(): Promise<void> {
    const { terms, unmatched } = await this.#read(this.#job.settings.protect);
    const { state } = this.#recorder;
    if (
      !isDeepStrictEqual(terms, state.terms) ||
      state.breaches.length > 0 ||
      state.termsUnchecked
    ) {
      this.#recorder.record({ type: 'terms.agreed', terms });
    }
    rmSync(workspaceFile(this.#job.workspace.path, 'originals'), { recursive: true, force: true });
    for (const pattern of unmatched) {
      this.#recorder.warn(
        `--protect '${pattern}' matches no file. To match at any depth, begin it with **/`,
      );
    }
  }

  /** Call this when no agent has run since the last inspection. */
  async excuseNewFiles(): Promise<void> {
    if (this.#job.settings.protect.length === 0) return;
    const { breaches } = this.#recorder.state;
    for (const breach of await this.#findBreaches()) {
      const isNew = breach.change === 'added' && !breaches.some((known) => isSame(known, breach));
      if (isNew) this.#excused.add(breach.name);
    }
  }

  /** Records how the terms stand, and lays out the originals of protected files that differ. */
  async inspect(): Promise<void> {
    const { breaches: before, termsUnchecked } = this.#recorder.state;
    const breaches = await this.#findBreaches();
    if (!termsUnchecked && isDeepStrictEqual(breaches, before)) return;
    this.#recorder.record({ type: 'terms.checked', breaches });

    const fresh = breaches.filter((breach) => !before.some((known) => isSame(known, breach)));
    for (const breach of fresh.filter(({ kind }) => kind === 'setting')) {
      this.#recorder.warn(
        `During the run, ${describe(breach)}. This run keeps what it began with.`,
      );
    }
    for (const { name } of fresh.filter(hasOriginal)) {
      const original = await this.#checkpoints.read(this.#checkpoints.opening, name);
      if (!original) continue;
      mkdirSync(dirname(this.originalOf(name)), { recursive: true });
      writeFileSync(this.originalOf(name), original, { mode: PRIVATE });
    }
  }

  /** Where a changed file's original is laid out. The suffix keeps test runners from finding it. */
  originalOf(path: string): string {
    return join(workspaceFile(this.#job.workspace.path, 'originals'), `${path}.orig`);
  }

  async #findBreaches(): Promise<Breach[]> {
    const agreed = this.#recorder.state.terms;
    if (!agreed) return [];
    const { terms } = await this.#read(agreed.protect);
    return findBreaches(agreed, terms).filter(
      ({ change, name }) => change !== 'added' || !this.#excused.has(name),
    );
  }

  async #read(protect: string[]): Promise<{ terms: Terms; unmatched: string[] }> {
    const { guarded, project } = this.#job;
    const { files, unmatched } = await scanProtected(protect, project.root, this.#checkpoints);
    const values = await guarded.read().catch((error: unknown) => {
      // Settings that can no longer be read have changed, too.
      if (error instanceof IterateError) return {};
      throw error;
    });
    const settings = Object.entries<string>(values).map(([name, value]) => ({
      name,
      digest: digestText(value),
      shown: clip(oneLine(this.#recorder.clean(value.slice(0, 10 * LONGEST_SHOWN))), LONGEST_SHOWN),
    }));
    return { terms: { settings, protect, files }, unmatched };
  }
}

function isSame(a: Breach, b: Breach): boolean {
  return a.kind === b.kind && a.name === b.name;
}

function hasOriginal({ kind, change }: Breach): boolean {
  return kind === 'file' && change !== 'added';
}

function describe({ kind, name, change }: Breach): string {
  return `${kind === 'file' ? 'the protected file' : 'the setting'} ${name} was ${change}`;
}
