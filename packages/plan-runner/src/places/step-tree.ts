import { resolve } from 'node:path';
import {
  type Branch,
  Checkpoints,
  gitIn,
  IDENTITY,
  type Merge,
  type Repository,
} from '@ci/git/internal';
import type { GateFinding } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import type { Checked } from '../model/check.js';
import { type Gate, toFindings } from '../model/gate.js';
import type { StepWork } from '../model/place.js';
import type { Prover } from './prover.js';
import { isSensitive } from './worktree-gate.js';

export interface StepTreeParts {
  repository: Repository;
  branch: Branch;
  /** The id of the workspace's checkpoints. */
  id: string;
  gate: Gate;
  prover: Prover;
  /** Checks the step's files out, so that the gate can remove what may not be pushed. */
  takeOut(this: void, step: Step, base: string): Promise<GateFinding[] | undefined>;
}

/** The work of a step that runs on workers. It is only a chain of checkpoints, and has no files on this machine. */
export class StepTree implements StepWork {
  checkpoints: Checkpoints;
  base: string;
  readonly #step: Step;
  readonly #parts: StepTreeParts;
  #screened: { key: string; findings: GateFinding[] } | undefined;

  private constructor(step: Step, base: string, checkpoints: Checkpoints, parts: StepTreeParts) {
    this.checkpoints = checkpoints;
    this.base = base;
    this.#step = step;
    this.#parts = parts;
  }

  static async begin(step: Step, base: string, parts: StepTreeParts): Promise<StepTree> {
    const start = { commit: base, tree: await parts.branch.treeOf(base) };
    return new StepTree(
      step,
      base,
      await Checkpoints.beginAt(...storeOf(step, parts), start),
      parts,
    );
  }

  /** Opens the step's checkpoints. If it has none, `tree` is empty. */
  static async open(step: Step, base: string, parts: StepTreeParts): Promise<StepTree> {
    return new StepTree(step, base, await Checkpoints.open(...storeOf(step, parts)), parts);
  }

  get tree(): string {
    return this.checkpoints.tree;
  }

  /** Call this once a checkout has taken checkpoints of the step. */
  async reload(): Promise<void> {
    this.checkpoints = await Checkpoints.open(...storeOf(this.#step, this.#parts));
  }

  /** Makes the work `tree`, as a change to `base`. */
  async switchTo(tree: string, base: string): Promise<void> {
    await this.checkpoints.adopt(`After a merge into ${this.#step.id}`, tree, base);
    this.base = base;
  }

  async receive(tree: string, passed: Checked[] = []): Promise<void> {
    this.#parts.prover.notePassed(tree, passed);
    await this.checkpoints.adopt(`After work on ${this.#step.id} elsewhere`, tree);
  }

  async screen({ base = this.base }: { base?: string }): Promise<GateFinding[]> {
    const { gate, takeOut } = this.#parts;
    if (this.#screened?.key === base + this.tree) return this.#screened.findings;
    const stops = await gate.screen(this.checkpoints.versionsOf({ from: base, to: this.tree }));
    const findings =
      (stops.some(isSensitive) && (await takeOut(this.#step, base))) || toFindings(stops);
    this.#screened = { key: base + this.tree, findings };
    return findings;
  }

  merge(tree: string, onto: string): Promise<Merge> {
    return this.#parts.branch.replay(this.base, tree, onto);
  }
}

/** Where the checkpoints of a step on a branch are kept. */
export function storeOf(
  { key }: Pick<Step, 'key'>,
  { repository, id }: Pick<StepTreeParts, 'repository' | 'id'>,
): Parameters<typeof Checkpoints.open> {
  const { top, prefix, env } = repository;
  const root = resolve(top, prefix);
  return [gitIn(root, env, IDENTITY), { root, id: `${id}-${key}`, exclude: [], prefix }];
}
