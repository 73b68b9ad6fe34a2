import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { markVariable, type Wrapper } from '@ci/agent/internal';
import type { Change } from '@ci/evidence';
import {
  digestFile,
  digestText,
  filesUnder,
  makeFolder,
  PRIVATE,
  removeTree,
  writeAtomic,
} from '@ci/files';
import {
  findArtifactProblem,
  type Harvest,
  layOutFolder,
  mountAgain,
  setAside,
} from '@ci/sandbox/internal';
import { type CheckResult, FORMAT_VERSION, type GateFinding, refuseIfNewer } from '@ci/schema';
import type { AttemptIo, AttemptSpec } from '../model/attempt.js';
import type { Check, Command } from '../model/check.js';
import { Gate } from '../model/gate.js';
import type { CheckedInRoot, Findings, Place, StepChanges } from '../model/place.js';
import { compareStamps } from '../model/settle.js';
import type { Activity } from '../model/time-account.js';
import type { Shell } from '../places/shell.js';
import type { PipelineStep } from './compile-steps.js';
import { describeReadOnlyChanges, findProblems, matchSchema } from './contracts.js';
import { fillCommand, INPUT_VARIABLE } from './fill-input.js';
import { patchOf, saveAttemptPatch, versionsOf } from './folder-diff.js';
import {
  type FolderContext,
  harvestFileOf,
  layoutOf,
  layoutOfResult,
  wrapperFor,
} from './folder-layout.js';
import { screenDeliveries } from './screen-deliveries.js';

export interface FolderParts extends FolderContext {
  shell: Shell;
  gate: Gate;

  env: NodeJS.ProcessEnv;
  mark: string;
  clean: (text: string) => string;
}

/** A pipeline step's own folder. Only its artifacts and its changes to read-write mounts are delivered. */
export class FolderPlace implements CheckedInRoot {
  readonly step: PipelineStep;
  readonly root: string;
  wrapper: Wrapper | undefined;
  /** A digest of the files that the step would deliver. */
  tree = '';
  readonly #parts: FolderParts;
  #lookAtFolder: (() => Harvest) | undefined;
  #harvest: Harvest | undefined;
  #digests = new Map<string, string | undefined>();

  constructor(step: PipelineStep, parts: FolderParts) {
    this.step = step;
    this.root = step.root;
    this.wrapper = wrapperFor(layoutOf(step, parts), parts);
    this.#parts = parts;
  }

  /**
   * What the step's latest agent did, in this start or an earlier one. Undefined if the step folder
   * is gone.
   */
  get harvest(): Harvest | undefined {
    const file = harvestFileOf(this.step, this.#parts);
    if (!this.#harvest && existsSync(file) && existsSync(this.root)) {
      const stored = JSON.parse(readFileSync(file, 'utf8')) as Harvest;
      refuseIfNewer(stored, file);
      this.#harvest = stored;
    }
    return this.#harvest;
  }

  accessFor(checks: string[]): ReturnType<Place['accessFor']> {
    const { contract, persona } = this.step.definition;
    return {
      folders: [],
      commands: checks.slice(contract?.type === 'json_schema' ? 1 : 0),
      readOnlyFiles: [],
      persona: persona && {
        allow: persona.allow,
        deny: persona.deny,
        hooks: persona.hooks,
        instructions: persona.systemPrompt,
      },
    };
  }

  /** Makes a clean step folder, and keeps the previous one beside it. */
  async beginWork({ past }: AttemptSpec, { signal, emit }: AttemptIo): Promise<string | undefined> {
    const { root, step } = this;
    const began = performance.now();
    this.#harvest = undefined;
    rmSync(harvestFileOf(step, this.#parts), { force: true });
    makeFolder(step.folder);
    // A long outage would otherwise fill the disk with copies in which nothing happened.
    const { ending, fileCount } = past.work ?? {};
    if (fileCount === 0 && (ending?.kind === 'outage' || ending?.kind === 'usage-limit'))
      removeTree(root);
    const kept = setAside(root);

    const layout = layoutOf(step, this.#parts);
    try {
      this.#lookAtFolder = await layOutFolder(layout, this.#copyOptions(signal));
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    if (signal.aborted) return undefined;
    const durationMs = Number((performance.now() - began).toFixed(2));
    emit({ type: 'folder.prepared', step: step.id, path: root, kept, durationMs });
    this.wrapper = wrapperFor(layout, this.#parts);
    return '';
  }

  /** Saves a record of what the agent did, so that a crash from here on does not lose the work. */
  async endWork({ attempt }: AttemptSpec): Promise<Findings> {
    const { root, step } = this;
    const harvest = this.#lookAtFolder?.();
    if (!harvest) return { checkpoint: '', files: [] };
    this.#harvest = harvest;
    const stored = JSON.stringify({ v: FORMAT_VERSION, ...harvest });
    writeAtomic(harvestFileOf(step, this.#parts), stored, PRIVATE);

    const statusName = relative(root, step.statusFile);
    // The runner is not confined, so it must not follow a link to a file that the step could not see.
    if (findArtifactProblem(root, statusName)) removeTree(step.statusFile);
    const files = harvest.files.filter((path) => path !== statusName);
    saveAttemptPatch(step, attempt, files, this.#parts.clean);
    await this.snapshot();
    return { checkpoint: '', files, problems: findProblems(step, harvest) };
  }

  /** A command step does what the user wrote, so only an agent's work is held to the gate. */
  async screen(): Promise<GateFinding[]> {
    const { gate, project } = this.#parts;
    const findings = screenDeliveries(this.harvest?.deliveries ?? [], project.root, gate);
    return this.step.isCommand ? [] : findings;
  }

  async snapshot(): Promise<void> {
    const { root, step } = this;
    const artifacts = step.definition.artifacts.flatMap(({ path }) => filesUnder(join(root, path)));
    const handedOn = [...(this.harvest?.deliveries ?? []).map(({ copy }) => copy), ...artifacts];
    this.#digests = new Map(handedOn.map((path) => [path, digestFile(path)]));
    this.tree = digestText([...this.#digests].map((it) => it.join(' ')).join('\n'));
  }

  async watchFiles(): ReturnType<CheckedInRoot['watchFiles']> {
    const before = this.#digests;
    return async () => compareStamps(before, this.#digests);
  }

  run(command: Command, signal: AbortSignal): Promise<CheckResult | undefined> {
    return this.#runFilled(command, signal, 'agents');
  }

  async check(check: Check, signal: AbortSignal): Promise<CheckResult | undefined> {
    const contract = check.index === 0 ? this.step.definition.contract : undefined;
    const result =
      contract?.type === 'json_schema'
        ? matchSchema(this.step, contract)
        : await this.#parts.shell.inCheckTurn(() => this.#runFilled(check, signal, 'checks'));
    await this.snapshot();
    const isAdvisory = contract?.mustPass === false || undefined;
    return result && { ...result, command: check.command, isAdvisory };
  }

  findProblemAfterChecks(): string | undefined {
    const { isolation } = this.#parts;
    const hasCopies =
      isolation === 'copy' && this.step.definition.mounts.some(({ mode }) => mode === 'readonly');
    if (!hasCopies || this.harvest?.violations.length) return undefined;
    const problem = describeReadOnlyChanges(this.#lookAtFolder?.().violations ?? []);
    return problem && `in its checks, ${problem}`;
  }

  async readVersions(): Promise<Change> {
    return versionsOf(this.step, this.harvest?.files ?? []);
  }

  async readChanges(): Promise<StepChanges> {
    const statusName = relative(this.root, this.step.statusFile);
    const files = (this.harvest?.files ?? []).filter((path) => path !== statusName);
    return {
      files,
      hasBaseline: true,
      streamPatch: async (write) => {
        for (const path of files) write(Buffer.from(patchOf(this.step, path)));
      },
      // A confined reviewer cannot see the workspace.
      patchFile: join(this.root, '.review.diff'),
    };
  }

  /**
   * Refills this done step's mounts with the pipeline's result, so that the step's checks run on
   * that result.
   */
  async showResult(signal: AbortSignal): Promise<void> {
    const layout = layoutOfResult(this.step, this.#parts);
    const options = this.#copyOptions(signal);
    if (!(await mountAgain(layout, this.harvest?.left, options))) {
      setAside(this.root);
      await layOutFolder(layout, options);
    }
    this.wrapper = wrapperFor(layout, this.#parts);
  }

  /** Runs a command that may hold `{{ input }}`. */
  #runFilled(
    given: Command,
    signal: AbortSignal,
    activity: Activity,
  ): Promise<CheckResult | undefined> {
    const { shell, input } = this.#parts;
    const command = fillCommand(given.command);
    const env = command === given.command ? given.env : { ...given.env, [INPUT_VARIABLE]: input };
    const where = { cwd: this.root, wrapper: this.wrapper, signal, activity };
    return shell.run({ ...given, command, env }, where);
  }

  #copyOptions(signal: AbortSignal): { signal: AbortSignal; env: NodeJS.ProcessEnv } {
    const { env, mark } = this.#parts;
    return { signal, env: { ...env, [markVariable(mark)]: 'cp' } };
  }
}
