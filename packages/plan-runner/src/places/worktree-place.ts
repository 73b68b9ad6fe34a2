import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { LOCAL_SETTINGS } from '@ci/agent/internal';
import type { Change } from '@ci/evidence';
import { realPath } from '@ci/files';
import {
  type Checkpoints,
  type Dependencies,
  findIgnoredWork,
  type Merge,
  rankLikelyNeeded,
  TreePair,
  type WorktreeFiles,
} from '@ci/git/internal';
import { type CheckResult, type GateFinding, listSome } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import { workspaceFile } from '@ci/workspace/internal';
import type { AttemptSpec } from '../model/attempt.js';
import { baselineChecks, type Check, type Checked, replay } from '../model/check.js';
import { Gate } from '../model/gate.js';
import type {
  CheckedApart,
  CheckIo,
  Findings,
  Lab,
  LabRequest,
  Patch,
  Place,
  ProtectedFolder,
  StepChanges,
  StepWork,
} from '../model/place.js';
import { openCheckoutLab } from './checkout-lab.js';
import {
  changesBetween,
  findingsSince,
  patchBetween,
  readOnlyWorkspaceFiles,
  versionsBetween,
} from './checkpoint-findings.js';
import { findRefusal, hooksCheck, isHooks } from './commit-hooks.js';
import { findUnresolved } from './conflicts.js';
import type { Prover } from './prover.js';
import type { Shell } from './shell.js';
import { WorktreeGate } from './worktree-gate.js';

export interface WorktreeParts {
  workspacePath: string;
  gate: Gate;
  /** Set in a run with workers: the folder for the originals of what is taken out of a step's files. */
  withheldDir?: string;
  shell: Shell;
  prover: Prover;
  /** Absent when the setup command installs the dependencies. */
  dependencies?: Dependencies;
  /** Called whenever an agent has ended. */
  onWorkEnded(): void;
}

/** One step's own worktree. Only its tree will land, so the work is proven in clean checkouts. */
export class WorktreePlace implements CheckedApart, StepWork {
  readonly root: string;
  readonly origin: string;
  readonly files: WorktreeFiles;
  readonly protectedFolder: ProtectedFolder;
  readonly #step: Step;
  readonly #parts: WorktreeParts;
  readonly #gate: WorktreeGate;
  /** The latest change that checks have made to the work. */
  #update: { from: string; to: string } | undefined;
  /** The absolute paths that git ignores in the worktree, as of the end of the latest agent. */
  #ignored: Promise<string[]> | undefined;
  #offer: Promise<void> | undefined;
  /** The keys of the steps whose agents may have installed what the checks need. */
  readonly #installers: string[];

  /** `beneath` are the keys of the steps that this one has run ahead of. */
  constructor(step: Step, files: WorktreeFiles, parts: WorktreeParts, beneath: string[] = []) {
    this.#installers = [...beneath, step.key];
    this.root = files.worktree.root;
    const { commonDir, top } = files.worktree.repository;
    this.origin = basename(commonDir) === '.git' ? realPath(dirname(commonDir)) : top;
    this.files = files;
    this.protectedFolder = {
      root: this.root,
      checkpoints: files.checkpoints,
      originalsDir: join(workspaceFile(parts.workspacePath, 'originals'), step.key),
    };
    this.#step = step;
    this.#parts = parts;
    this.#gate = new WorktreeGate(
      files,
      parts.gate,
      parts.withheldDir && join(parts.withheldDir, step.key),
    );
  }

  get base(): string {
    return this.files.base;
  }

  get checkpoints(): Checkpoints {
    return this.files.checkpoints;
  }

  get tree(): string {
    return this.files.checkpoints.tree;
  }

  get checkpoint(): string {
    return this.files.checkpoints.latest;
  }

  /** The only workspace files that the agent can reach are its status file, its notes and the originals. */
  accessFor(commands: string[]): ReturnType<Place['accessFor']> {
    const { folder, statusFile, todoFile } = this.#step;
    // The tools are on the PATH of the agent's client, which no sandbox confines.
    const tools = [this.files.worktree.toolsDir]
      .filter((it) => existsSync(it))
      .map((it) => `${it}/**`);
    return {
      folders: [folder, this.protectedFolder.originalsDir].filter((it) => existsSync(it)),
      files: [statusFile, todoFile].filter((file) => !file.startsWith(`${folder}/`)),
      commands,
      readOnlyFiles: [...readOnlyWorkspaceFiles(this.#parts.workspacePath), ...tools],
    };
  }

  variables(): Promise<Record<string, string>> {
    return this.files.worktree.variables();
  }

  async beginWork({ step, attempt, past }: AttemptSpec): Promise<string> {
    await this.variables();
    this.files.lend(join(this.origin, LOCAL_SETTINGS), LOCAL_SETTINGS);
    // Nothing changes between the opening checkpoint and a step's first agent, so no new checkpoint is needed.
    return !past.work
      ? this.checkpoint
      : this.files.take(`Before attempt ${attempt} of ${step.id}`);
  }

  async endWork({ step, attempt, base }: AttemptSpec, from: string | undefined): Promise<Findings> {
    const { files } = this;
    const { checkpoints } = files;
    const start = from === checkpoints.latest ? from : await checkpoints.orOpening(from);
    const merge = await files.reclaim();
    await this.snapshot(`After attempt ${attempt} of ${step.id}`);
    this.#ignored = undefined;
    this.#offer = undefined;
    this.#parts.onWorkEnded();
    const findings = await findingsSince(checkpoints, start);
    this.#parts.gate.learnFromAgent(this.root, {
      since: files.preparedAt,
      changed: findings.files,
    });
    const [stranded] = await Promise.all([files.listUncommittable(), this.screen({ base })]);
    const links = listSome(this.#listLinks(), 5);
    return {
      conflicts: merge?.conflicts.length ? merge.conflicts : undefined,
      warnings: [
        merge &&
          'The agent went back to an older commit, so the work since that commit was merged in again',
        links &&
          `The commit leaves out ${links}, since no link may land that leads out of the repository, or has the name of an ignored folder`,
        this.#gate.originalsDir &&
          `What may not be pushed has been taken out of the files. The originals are in ${this.#gate.originalsDir}`,
      ].flatMap((it) => it || []),
      ...findings,
      strandedFiles: stranded.length > 0 ? stranded : undefined,
    };
  }

  screen({ base = this.files.base }: Pick<AttemptSpec, 'base'>): Promise<GateFinding[]> {
    return this.#gate.screen(base);
  }

  async snapshot(label: string): Promise<void> {
    await this.files.take(label);
  }

  async receive(tree: string, passed: Checked[] = []): Promise<void> {
    this.#parts.prover.notePassed(tree, passed);
    if (tree === this.tree) return;
    await this.files.adopt(tree);
    await this.snapshot(`After work on ${this.#step.id} elsewhere`);
  }

  async revertTo(from: string): Promise<Patch> {
    const { files } = this;
    await files.reclaim();
    const to = await files.take('Before a change is taken back');
    if (from !== to) await files.adopt(await files.worktree.treeOf(from));
    await this.snapshot('After a change was taken back');
    return patchBetween(files.checkpoints, { from, to });
  }

  async prove(
    spec: AttemptSpec,
    { checks, commitMessage: message }: { checks: Check[]; commitMessage?: string },
    { signal, listener }: CheckIo,
  ): Promise<CheckResult[] | undefined> {
    const { prover } = this.#parts;
    const { id } = this.#step;
    const { tree } = this;
    const isProof = message !== undefined;
    const hooks =
      isProof && spec.settings.commit.hooks ? [hooksCheck(spec, message, this.files.base)] : [];
    const ignored = await this.#listIgnored();
    await this.offerDependencies();
    const explain = (result: CheckResult): CheckResult => {
      const work =
        result.passed || result.isHidden
          ? []
          : [...findIgnoredWork(this.files, ignored), ...this.#listLinks()];
      const ignoredFiles = rankLikelyNeeded(work, `${result.command}\n${result.output}`);
      return ignoredFiles.length > 0 ? { ...result, ignoredFiles } : result;
    };

    const proof = await prover.prove(
      {
        tree,
        message,
        checks: [...checks, ...hooks],
        finalChecks: isProof ? spec.finalChecks : undefined,
        mayReuseSetup: !isProof,
        installers: this.#installers,
        isPerStep: true,
        mayAdopt: () => isProof,
      },
      {
        signal,
        // Only the hooks' last word is reported. An earlier failure may only have rewritten a file.
        listener: {
          started: (it) => (isHooks(it) ? undefined : listener.started(it)),
          finished: (it, result) =>
            isHooks(it) ? undefined : listener.finished(it, explain(result)),
        },
      },
    );
    if (!proof) return undefined;
    if (proof.tree !== tree) {
      await this.files.adopt(proof.tree);
      await this.snapshot(`After the checks of ${id}`);
      this.#update = { from: tree, to: proof.tree };
    }
    const refusal = findRefusal(proof.checked);
    replay(refusal, listener);
    return [...proof.checked.filter(({ check }) => !isHooks(check)), ...refusal].map(({ result }) =>
      explain(result),
    );
  }

  checkOldTree({ base = this.files.base, checks }: AttemptSpec, signal: AbortSignal): void {
    const lab = this.openLab({
      base,
      changed: [],
      checks: baselineChecks(checks),
      proven: [],
      signal,
    });
    // An error is ignored here. Whoever needs the result will hit it again, and report it.
    lab.run({ undone: 'all' }).catch(() => undefined);
  }

  openLab({ base = this.files.base, ...request }: LabRequest): Lab {
    const { prover, dependencies } = this.#parts;
    const { checkout, gitDir, repository } = this.files.worktree;
    const installers = this.#installers;
    return openCheckoutLab({
      ...request,
      prover,
      trees: new TreePair(
        { git: checkout.git, scratchDir: gitDir, prefix: repository.prefix },
        { from: base, to: this.tree },
      ),
      prepare: async () => {
        if (request.changed.length > 0) await this.offerDependencies();
        // A check may have failed only for the lack of what the agent has installed since. And a shared
        // check that ran beside the agent may have clashed with the agent's own run of it.
        const { checks, policy } = this.#step;
        const kept = policy.waitsForBaseline ? checks : policy.ownChecks;
        return { installers, keepsBaseline: dependencies?.stampOf(installers) ? [] : kept };
      },
    });
  }

  findConflicts(files: string[]): Promise<string[]> {
    return findUnresolved(this.protectedFolder, files, this.files.base);
  }

  readVersions({ base = this.files.base }: AttemptSpec): Promise<Change> {
    return versionsBetween(this.files.checkpoints, { from: base, to: this.checkpoint });
  }

  async readChanges({ step, base = this.files.base }: AttemptSpec): Promise<StepChanges> {
    const span = { from: base, to: this.checkpoint };
    return { ...(await changesBetween(this.files.checkpoints, span, step)), hasBaseline: true };
  }

  /**
   * Merges a tree of the step's work with a commit or tree, without touching any file. If the only
   * conflicts come from updates that the checks made, as to a lock file, those updates are dropped.
   * The checks will run on the merge anyway.
   */
  async merge(tree: string, onto: string): Promise<Merge> {
    const { worktree, base } = this.files;
    const merge = await worktree.merge(base, tree, onto);
    if (merge.conflicts.length === 0 || this.#update?.to !== tree) return merge;
    const without = await worktree.merge(base, this.#update.from, onto);
    return without.conflicts.length === 0 ? without : merge;
  }

  /** Makes the dependency folders that the step's agents installed available to clean checkouts. */
  async offerDependencies(): Promise<void> {
    const { dependencies } = this.#parts;
    const { worktree, outsideLinks } = this.files;
    this.#offer ??=
      dependencies &&
      this.#listIgnored().then((ignored) =>
        dependencies.offer(this.#step.key, worktree, [
          ...ignored,
          ...outsideLinks,
          ...worktree.listInstalledTools(),
        ]),
      );
    await this.#offer;
  }

  /** The files that the step has written and that git ignores, relative to the project. */
  async listIgnoredWork(): Promise<string[]> {
    return findIgnoredWork(this.files, await this.#listIgnored());
  }

  #listLinks(): string[] {
    return this.files.outsideLinks.map((path) => relative(this.root, path));
  }

  #listIgnored(): Promise<string[]> {
    this.#ignored ??= this.files.worktree.listIgnored();
    return this.#ignored;
  }
}
