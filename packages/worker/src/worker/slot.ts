import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { makeFolder, removeTree } from '@ci/files';
import type { Git, Repository } from '@ci/git/internal';
import { type AttemptIo, NOTHING_LEFT } from '@ci/plan-runner/internal';
import { type Ending, listSome, type Review } from '@ci/schema';
import { mapFreeText } from '@ci/schema/internal';
import type { Project } from '@ci/workspace';
import {
  changesBetween,
  pack,
  readStepFiles,
  type StepFiles,
  unpack,
  writeStepFiles,
} from '../git/parcel.js';
import { NO_AGENT } from '../protocol/keys.js';
import type { Message, Result } from '../protocol/message.js';
import { agentOf, type Order, type OrderOf } from '../protocol/order.js';
import type { Clone } from './clone.js';
import type { HeldJob } from './held-job.js';
import { createJobIo } from './job-io.js';
import { localize } from './localize.js';
import { type SlotParts, SlotPlaces } from './slot-places.js';
import type { WorkerAgents } from './worker-agents.js';

/** Does one job at a time. */
export interface Slot {
  /** The step whose files the slot holds, as {@link stepKeyOf} names it. */
  readonly stepKey?: string;
  /** The run whose worktrees the slot holds. */
  readonly runId?: string;
  run(order: Order, job: HeldJob, onCallEnded: (ending: Ending) => void): Promise<Result>;
  close(): Promise<void>;
}

interface Parts extends Pick<SlotParts, 'env' | 'tools' | 'secrets'> {
  /** `name` is the worker's name, and `project` is the folder whose config the worker uses. */
  name: string;
  project: Project;
  clone: Clone;
  agents: WorkerAgents;
}

/** A job whose files have been fetched. */
interface Fetched {
  job: HeldJob;
  git: Git;
  places: SlotPlaces;
}

export function stepKeyOf(order: Order): string | undefined {
  return order.kind === 'attempt' ? `${order.run.id} ${order.spec.step.key}` : undefined;
}

/** A slot that runs the engine's own executor. It keeps its worktrees until it gets a job of another run. */
export class WorktreeSlot implements Slot {
  stepKey: string | undefined;
  readonly #parts: Parts;
  readonly #workspace: SlotParts['workspace'];
  #open: { run: Order['run']; places: SlotPlaces } | undefined;
  #parcels = 0;

  constructor(number: number, parts: Parts) {
    const name = `slot${number}`;
    this.#parts = parts;
    this.#workspace = { name, path: join(parts.clone.folder, name) };
  }

  get runId(): string | undefined {
    return this.#open?.run.id;
  }

  async run(given: Order, job: HeldJob, onCallEnded: (ending: Ending) => void): Promise<Result> {
    const { clone, project } = this.#parts;
    const order = localize(given, { workspace: this.#workspace.path, project: project.root });
    const repository = await clone.fetch(order, job.signal);
    if (!repository) return { kind: 'stopped' };
    const fetched = {
      job,
      git: repository.git,
      places: await this.#placesFor(order.run, repository),
    };
    this.stepKey = stepKeyOf(order) ?? this.stepKey;
    removeTree(this.#workspace.path);
    makeFolder(this.#workspace.path);
    try {
      return await (order.kind === 'check'
        ? this.#check(order, fetched)
        : this.#attempt(order, fetched, onCallEnded));
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    await open?.places.close();
  }

  async #placesFor(run: Order['run'], repository: Repository): Promise<SlotPlaces> {
    const { clone, project, env, tools, secrets } = this.#parts;
    if (this.#open && !this.#open.places.isClosed && isDeepStrictEqual(this.#open.run, run))
      return this.#open.places;
    await this.close();
    const parts = {
      project: { ...project, root: clone.root },
      workspace: this.#workspace,
      ignoredDir: join(clone.ignoredDir, run.id),
      repository,
      env,
      tools,
      secrets,
    };
    this.#open = { run, places: await SlotPlaces.open(parts, run) };
    return this.#open.places;
  }

  async #check(order: OrderOf<'check'>, fetched: Fetched): Promise<Result> {
    const { name, tools } = this.#parts;
    const outcome = await fetched.places.check(order, createJobIo(fetched.job, { name, ...tools }));
    if (!outcome) return { kind: 'stopped' };
    if (outcome.written) this.#ship(order, fetched, outcome.written.tree);
    const results = outcome.results.map((it) => ({ ...it, worker: name }));
    return { kind: 'checked', outcome: { ...outcome, results } };
  }

  async #attempt(
    order: OrderOf<'attempt'>,
    fetched: Fetched,
    onCallEnded: (ending: Ending) => void,
  ): Promise<Result> {
    const { name, tools, agents } = this.#parts;
    const { job, git, places } = fetched;
    const { spec, shareUsd } = order;
    for (const { plain, what } of order.secrets ?? []) this.#parts.secrets.learnValue(plain, what);
    const rules = {
      ...spec.settings,
      maxCostUsd: shareUsd,
      isReview: order.reviewer !== undefined,
    };
    const agent =
      agentOf(order) === NO_AGENT
        ? spec.agent
        : await agents.vet(order.reviewer ?? spec.agent, rules);
    let stepFiles = await unpack(git, order.parcel.commit);
    writeStepFiles(spec.step, stepFiles);
    const plain = createJobIo(job, { name, ...tools });
    let shipped: string | undefined;
    const ship = (tree = places.tree ?? order.tree): void => {
      const { files, tooLarge } = readStepFiles(spec.step, this.#parts.secrets);
      const changes = changesBetween(stepFiles, files);
      if (tree === shipped && Object.keys(changes).length === 0) return;
      const text = `${listSome(tooLarge, 3)} stays on ${name} until its next job: a step's notes may have 16 MB.`;
      if (tooLarge.length > 0) plain.onActivity({ kind: 'notice', text });
      [stepFiles, shipped] = [files, tree];
      this.#ship(order, fetched, tree, changes);
    };
    let wantsReview = false;
    const io: AttemptIo & typeof plain = {
      ...plain,
      emit(event) {
        // The work must be on the remote before the coordinator hears that the agent has finished.
        if (event.type === 'agent.finished') ship();
        if (event.type === 'agent.finished' || event.type === 'review.finished')
          onCallEnded(event.ending);
        plain.emit(event);
      },
      onInspection: async (inspection) => job.send({ kind: 'inspection', inspection }),
      onClaim: spec.settings.ahead ? () => job.send({ kind: 'claim' }) : undefined,
      readNotes: () => order.notes,
      async chooseReviewer() {
        wantsReview = !order.reviewer;
        return order.reviewer && agent;
      },
      spend: async (call) =>
        shareUsd === 0
          ? NOTHING_LEFT
          : call({ shareUsd, onSpending: (spending) => job.send({ kind: 'spending', spending }) }),
    };

    const candidate = await places.attempt({ ...order, spec: { ...spec, agent } }, io);
    if (!candidate) return { kind: 'stopped' };
    ship(candidate.tree);
    return {
      kind: 'attempted',
      candidate: {
        ...candidate,
        review: candidate.review && redactReview(candidate.review, tools.clean),
      },

      wantsReview,
    };
  }

  #ship({ base, parcel }: Order, { job, git }: Fetched, tree: string, files?: StepFiles): void {
    const ref = parcel.ref.replace(/[^/]+$/, `out-${++this.#parcels}`);
    const { remote } = this.#parts.clone;
    const push = async (): Promise<Message> => {
      const commit = await pack(git, { parent: base, trees: [tree], files });
      await remote.push({ ref, commit });
      return { kind: 'parcel', ref, commit, tree };
    };
    // A coordinator cannot delete a ref that it was never told about, so the worker deletes it if
    // the job is dropped.
    job.send(push, () => void remote.delete([ref]).catch(() => undefined));
  }
}

function redactReview(review: Review, clean: (text: string) => string): Review {
  return mapFreeText({ type: 'review.finished', time: '', step: '', attempt: 0, ...review }, clean);
}
