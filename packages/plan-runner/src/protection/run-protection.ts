import { rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { digestText, oneLine } from '@ci/files';
import { clip, IterateError, type Protection, type Violation } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import { NO_PROTECTION, type ProtectionState } from '@ci/status/internal';
import type { Inspection } from '../model/attempt.js';
import type { EventLog } from '../model/event-log.js';
import type { Job } from '../model/job.js';
import type { ProtectedFolder } from '../model/place.js';
import { describeViolation, notAccepted } from './describe-violations.js';
import { FileWatch } from './file-watch.js';
import { findSettingViolations } from './find-violations.js';
import { findNewFiles } from './new-files.js';
import { writeOriginals } from './originals.js';
import { digestFiles, listFrozenFiles, readProtectedFiles } from './protected-files.js';

const MAX_SHOWN_LENGTH = 300;

/**
 * What is protected: the whole run, with the project's folder if it works in place, or else one
 * step's worktree.
 */
interface Scope {
  folder?: ProtectedFolder;
  worktreeOf?: Step;
}

/**
 * Keeps an agent from passing by editing what checks it. A run protects some files, and the
 * settings that say how it is checked. A change while the run is stopped is taken to be the user's.
 * A change while an agent runs is a violation, until it is undone or accepted.
 */
export class RunProtection {
  readonly #job: Pick<Job, 'protectedSettings' | 'settings'>;
  readonly #log: EventLog;
  /** Caches each value's digest, since every phase of a plan is a setting, and all are read after every attempt. */
  readonly #digests = new Map<string, string>();

  constructor(job: Pick<Job, 'protectedSettings' | 'settings'>, log: EventLog) {
    this.#job = job;
    this.#log = log;
  }

  /** Throws if a violation from the last start still stands, and the user has not accepted it. */
  async refuseUnacceptedChanges({ folder, worktreeOf }: Scope = {}): Promise<void> {
    const { settings, protectedSettings } = this.#job;
    const state = this.#stateOf(worktreeOf);
    const isUnchecked = state.uncheckedSteps.length > 0;
    if (settings.acceptChanges || (state.violations.length === 0 && !isUnchecked)) return;
    const ofSettings = worktreeOf ? [] : await this.#findSettingViolations();
    const standing = [
      ...ofSettings.filter(({ name }) => !protectedSettings.replaced.includes(name)),
      ...(await new FileWatch(folder, state).find()),
      // After a crash nobody knows who changed what, so every difference is in question.
    ].filter((violation) => isUnchecked || isAmong(state.violations, violation));
    if (standing.length === 0) return;
    const hasCopies =
      folder && state.agreed && (await writeOriginals(standing, folder, state.agreed));
    throw notAccepted(standing, {
      worktree: worktreeOf && folder?.root,
      originals: hasCopies ? folder.originalsDir : undefined,
    });
  }

  /** Whether there is anything to {@link agree} on in that step's worktree. */
  coversFilesOf(step: Step): boolean {
    const { protect, freeze } = this.#job.settings;
    return protect.length + freeze.length > 0 || this.#stateOf(step).agreed !== undefined;
  }

  /** Records the current files and settings as the agreed state. The files must match the latest checkpoint. */
  async agree({ folder, worktreeOf }: Scope = {}): Promise<void> {
    const { protect = [], freeze = [] } = folder ? this.#job.settings : {};
    const { agreed, violations, uncheckedSteps, byproducts } = this.#stateOf(worktreeOf);

    const { state } = this.#log;
    // A goal that is reopened may edit the tests that it has landed.
    const base =
      worktreeOf && (state.steps.length > 1 ? state.worktrees[worktreeOf.key] : state.branch)?.base;
    const frozen =
      folder && freeze.length > 0
        ? await listFrozenFiles(folder, freeze, await findNewFiles(folder, state, { agreed, base }))
        : { files: [], unmatched: [] };
    const { files = {}, unmatched = [] } = folder
      ? await readProtectedFiles(folder, protect, {
          seen: frozen.files,
          exempt: new Set(byproducts),
        })
      : {};
    const current = { settings: worktreeOf ? [] : await this.#readSettings(), protect, files };
    const checkpoint = folder?.checkpoints.latest ?? '';

    const isClean = violations.length === 0 && uncheckedSteps.length === 0;
    if (!isClean || !isDeepStrictEqual({ ...agreed, checkpoint }, { ...current, checkpoint })) {
      // All worktrees have nearly the same files, so the journal stores only the differences from
      // the last list.
      const stored = worktreeOf
        ? asChanges(current, this.#log.state.lastAgreedFiles)
        : { terms: current };
      this.#log.record({ type: 'terms.agreed', step: worktreeOf?.id, checkpoint, ...stored });
    }
    if (folder) rmSync(folder.originalsDir, { recursive: true, force: true });
    for (const pattern of unmatched) this.#log.notice(describeUnmatched('--protect', pattern));
    for (const pattern of frozen.unmatched)
      this.#log.notice(describeUnmatched('--freeze', pattern));
  }

  /** In place, freezes the files that finished steps have added. All else stays as it was agreed. */
  async freezeAddedFiles(folder: ProtectedFolder): Promise<void> {
    const { freeze } = this.#job.settings;
    const { state } = this.#log;
    const { agreed, violations } = state;
    // A violation's original would be lost with the checkpoint that was agreed.
    if (freeze.length === 0 || !agreed || violations.some(({ kind }) => kind === 'file')) return;
    const { files } = await listFrozenFiles(
      folder,
      freeze,
      await findNewFiles(folder, state, { agreed }),
    );
    const added = files.filter(
      (it) =>
        !Object.hasOwn(agreed.files, it) &&
        !state.byproducts.includes(it) &&
        state.steps.some(
          ({ status, touched }) => status === 'completed' && (!touched || touched.includes(it)),
        ),
    );
    if (added.length === 0) return;
    const { checkpoint: _checkpoint, ...terms } = {
      ...agreed,
      files: { ...agreed.files, ...digestFiles(added, folder.root) },
    };
    this.#log.record({ type: 'terms.agreed', checkpoint: folder.checkpoints.latest, terms });
    if (violations.length > 0)
      this.#log.record({ type: 'terms.checked', breaches: violations, byproducts: [] });
  }

  /**
   * Records the violations after that step's agent or checks: those of the settings, and those in
   * `files` if given.
   */
  async record(after?: Pick<Step, 'id' | 'key'>, files?: Inspection): Promise<void> {
    const log = this.#log;
    const ofSettings = await this.#findSettingViolations();
    this.#recordTicks();
    const known = log.state.violations;
    const worktree = after && log.state.worktrees[after.key];
    const { violations, byproducts } = (!worktree && files) || {
      violations: known.filter(({ kind }) => kind === 'file'),
      byproducts: [],
    };
    const event = { type: 'terms.checked', after: after?.id } as const;
    log.record({ ...event, breaches: [...ofSettings, ...violations], byproducts });
    if (worktree?.agreed && files) {
      const { violations: breaches, byproducts } = files;
      log.record({ ...event, step: after?.id, breaches, byproducts });
    }
    for (const violation of ofSettings.filter((it) => !isAmong(known, it)))
      log.warn(
        `During the run, ${describeViolation(violation)}. This run keeps what it began with.`,
      );
  }

  /** Like {@link record}, after checks of any number of steps have run. */
  async recordAll(files?: Inspection): Promise<void> {
    await this.record(undefined, files);
    const { uncheckedSteps, violations: breaches } = this.#log.state;
    for (const after of uncheckedSteps)
      this.#log.record({ type: 'terms.checked', after, breaches, byproducts: [] });
  }

  /**
   * Records the ticks that appeared while an agent ran. Such a tick is not a violation, but it
   * proves nothing.
   */
  #recordTicks(): void {
    const ticked = new Set(this.#job.protectedSettings.readTicked?.());
    for (const { id, isMarkedDone } of this.#log.state.steps)
      if (ticked.has(id) && !isMarkedDone) this.#log.record({ type: 'step.marked', step: id });
  }

  #stateOf(worktreeOf: Step | undefined): ProtectionState {
    const { state } = this.#log;
    return worktreeOf ? (state.worktrees[worktreeOf.key] ?? NO_PROTECTION) : state;
  }

  async #findSettingViolations(): Promise<Violation[]> {
    const { agreed } = this.#log.state;
    return agreed ? findSettingViolations(agreed.settings, await this.#readSettings()) : [];
  }

  async #readSettings(): Promise<Protection['settings']> {
    const { state, clean } = this.#log;
    const values = await this.#job.protectedSettings.read(state).catch((error: unknown) => {
      // Settings that can no longer be read have changed, too.
      if (error instanceof IterateError) return {};
      throw error;
    });
    const agreed = new Map(state.agreed?.settings.map((it) => [it.digest, it.shown]));
    return Object.entries<string>(values).map(([name, value]) => {
      const digest = this.#digests.get(value) ?? digestText(value);
      this.#digests.set(value, digest);
      const shown =
        agreed.get(digest) ??
        clip(oneLine(clean(value.slice(0, 10 * MAX_SHOWN_LENGTH))), MAX_SHOWN_LENGTH);
      return { name, digest, shown };
    });
  }
}

function describeUnmatched(flag: string, pattern: string): string {
  const advice = pattern.includes('/') ? '' : `. To match at any depth, write '**/${pattern}'`;
  return `${flag} '${pattern}' matches no file${advice}`;
}

function isAmong(violations: Violation[], { kind, name }: Violation): boolean {
  return violations.some((known) => known.kind === kind && known.name === name);
}

function asChanges(
  current: Protection,
  last: Protection['files'] = {},
): { terms: Protection; removedFiles: string[] } {
  const changed = Object.entries(current.files).filter(([path, digest]) => last[path] !== digest);
  return {
    terms: { ...current, files: Object.fromEntries(changed) },
    removedFiles: Object.keys(last).filter((path) => !Object.hasOwn(current.files, path)),
  };
}
