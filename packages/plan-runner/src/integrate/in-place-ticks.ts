import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { writeAtomic } from '@ci/files';
import { toIterateError } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import type { Candidate } from '../model/attempt.js';
import { checksOf } from '../model/check.js';
import { stateOf, stepsOf } from '../model/event-log.js';
import type { Landing } from '../model/integrator.js';
import type { PlanFile } from '../model/job.js';
import { failuresAmong } from '../model/proof.js';
import type { ProjectPlace } from '../places/project-place.js';
import { checkProject } from './check-project.js';
import type { IntegratorParts } from './parts.js';
import { revertEdit, type TextEdit } from './revert-edit.js';
import { explainBrokenByTick } from './tick-failure.js';

/** Marks proven steps in the user's own copy of the plan. A tick changes the files, so the final proof runs after it. */
export class InPlaceTicks {
  readonly #plan: PlanFile;
  readonly #path: string;
  readonly #place: ProjectPlace;
  readonly #parts: IntegratorParts;
  /**
   * The checks that have passed after a tick. Each is tried only once, so that a slow check does
   * not run twice for every step.
   */
  readonly #tried = new Set<string>();

  constructor(plan: PlanFile, place: ProjectPlace, parts: IntegratorParts) {
    this.#plan = plan;
    this.#path = resolve(parts.job.project.root, plan.path);
    this.#place = place;
    this.#parts = parts;
  }

  /**
   * Ticks a step. A tick that breaks a check is undone, since later agents would spend their
   * attempts on that check.
   */
  async land(step: Step, candidate: Candidate): Promise<Landing> {
    if (step.added) return { kind: 'landed' };
    const edit = this.#tick([step]);
    await this.#noteFiles(step);
    // One failure may be chance.
    const broken =
      edit &&
      (await this.#findBrokenCheck(step, candidate)) &&
      (await this.#findBrokenCheck(step, candidate));
    if (!broken) return { kind: 'landed' };
    writeAtomic(this.#path, revertEdit(readFileSync(this.#path, 'utf8'), edit));
    await this.#noteFiles(step);
    return { kind: 'stopped', conclusion: explainBrokenByTick(broken, this.#plan.path) };
  }

  /** Ticks the steps that earlier starts finished without `--tick`. */
  tickOverdue(): void {
    const { job, log } = this.#parts;
    const overdue = stepsOf(job, log.state).filter(
      (step) => this.#plan.overdue.includes(step.key) && !stateOf(log.state, step).isMarkedDone,
    );
    if (overdue.length > 0) this.#tick(overdue);
  }

  /** Ticks the steps. Returns the edit, or undefined if the file could not be ticked. */
  #tick(steps: Step[]): TextEdit | undefined {
    const { log } = this.#parts;
    // The event comes first, so that a crash cannot leave a tick that looks like the user's.
    for (const { id } of steps) log.record({ type: 'step.marked', step: id });
    try {
      const before = readFileSync(this.#path);
      const after = this.#plan.tick(before, steps);
      writeAtomic(this.#path, after);
      return { before: before.toString(), after };
    } catch (error) {
      log.warn(`A step that is done could not be ticked: ${toIterateError(error).message}`);
      return undefined;
    }
  }

  async #noteFiles({ id }: Step): Promise<void> {
    await this.#place.snapshot(`After the tick of ${id}`);
    this.#parts.log.record({ type: 'step.marked', step: id, checkpoint: this.#place.checkpoint });
  }

  async #findBrokenCheck(step: Step, { attempt }: Candidate): Promise<string | undefined> {
    const { job, log, protection } = this.#parts;
    const checks = checksOf(job, log.state, step, attempt).filter(
      ({ command }) => !this.#tried.has(command),
    );
    if (checks.length === 0) return undefined;
    const { checked = [], inspection } = await checkProject(this.#place, checks, this.#parts, {
      untilSettled: false,
    });
    await protection.record(step, inspection);
    for (const { result } of checked) if (result.passed) this.#tried.add(result.command);
    return failuresAmong(checked)[0]?.check.command;
  }
}
