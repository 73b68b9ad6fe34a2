import { join } from 'node:path';
import { Secrets } from '@ci/files/internal';
import { deleteCheckpoints } from '@ci/git';
import {
  deleteWorktreeFolder,
  keepIgnoredWork,
  type Repository,
  type WorktreeFiles,
} from '@ci/git/internal';
import {
  type AttemptIo,
  type AttemptSpec,
  type BranchPlaces,
  type Candidate,
  type CheckOutcome,
  type CheckTask,
  createExecutor,
  describeSetupFailure,
  FileWatch,
  Gate,
  hideGitCredentials,
  openBranchPlaces,
  openSandbox,
  Prover,
  type Settings,
  Shell,
  TimeAccount,
  type Tools,
  WorktreePlace,
  type WorktreeRequest,
  withoutOwnSecrets,
  writeOriginals,
} from '@ci/plan-runner/internal';
import { CommandSandbox, findSandboxProblem } from '@ci/sandbox/internal';
import { IterateError, listSome } from '@ci/schema';
import type { Project } from '@ci/workspace';
import pLimit from 'p-limit';

/** What a worker gives one of its slots. */
export interface SlotParts {
  /** The project, whose root is the worker's clone. */
  project: Project;
  repository: Repository;
  /** A local folder that stands in for the run's workspace. */
  workspace: { name: string; path: string };
  /** The folder for copies of the git-ignored files that agents have made. */
  ignoredDir: string;
  env: NodeJS.ProcessEnv;
  tools: Omit<Tools, 'sandbox'>;
  secrets: Secrets;
}

type RunSettings = Pick<Settings, 'setup' | 'sandbox' | 'allowLand'>;

/** Receives the events and output of a job. */
export interface JobIo extends Pick<AttemptIo, 'signal' | 'emit' | 'onActivity'> {
  onHiddenOutput(this: void, command: string, output: string): void;
}

/** The worktree and the clean checkouts that one slot of a worker keeps for one run, from job to job. */
export class SlotPlaces {
  readonly #parts: SlotParts;
  readonly #controller = new AbortController();
  readonly #sandbox: CommandSandbox | undefined;
  readonly #gate: Gate;
  readonly #shell: Shell;
  readonly #places: BranchPlaces;
  #job: { base: string; io?: JobIo } = { base: '' };
  #kept: { key: string; files: WorktreeFiles } | undefined;

  /** @throws IterateError if the run wants a sandbox, and this machine has none. */
  static async open(parts: SlotParts, run: RunSettings): Promise<SlotPlaces> {
    const problem = run.sandbox && (await findSandboxProblem(parts.env));
    if (problem) throw problem;
    await deleteWorktreeFolder(parts.project, parts.workspace, parts.env);
    const sandbox = run.sandbox && openSandbox(parts.project, run.sandbox, parts);
    const repository = await hideGitCredentials(parts.repository, sandbox);
    return new SlotPlaces({ ...parts, repository }, run, sandbox);
  }

  private constructor(
    parts: SlotParts,
    { setup, allowLand }: RunSettings,
    sandbox?: CommandSandbox,
  ) {
    const { project, workspace, repository, tools, secrets } = parts;
    const notice = (text: string): void => this.#job.io?.onActivity({ kind: 'notice', text });
    this.#parts = parts;
    this.#sandbox = sandbox;
    this.#gate = new Gate(secrets, allowLand);
    this.#shell = new Shell({
      ...tools,
      sandbox,
      secrets,
      onNotice: notice,
      env: withoutOwnSecrets(parts.env),
      checkJobs: 1,
      time: new TimeAccount(),
      onHiddenOutput: (command, output) => this.#job.io?.onHiddenOutput(command, output),
    });
    this.#places = openBranchPlaces({
      job: { project, workspace, settings: { setup, parallel: 1, checkJobs: 1 } },
      log: { record: (event) => this.#job.io?.emit(event), warn: notice, notice },
      shell: this.#shell,
      gate: this.#gate,
      repository,
      id: workspace.name,
      kept: [],
      tip: () => this.#job.base,
      signal: this.#controller.signal,
    });
  }

  /**
   * Whether these places are closed, as after a job was stopped while its worktree was being made.
   * No other job can use them.
   */
  get isClosed(): boolean {
    return this.#controller.signal.aborted;
  }

  /** The tree of the latest attempt's files, as of their last checkpoint. */
  get tree(): string | undefined {
    return this.#kept?.files.checkpoints.tree;
  }

  check(
    { base, task }: { base: string; task: CheckTask },
    io: JobIo,
  ): Promise<CheckOutcome | undefined> {
    this.#job = { base, io };
    return this.#places.checkouts.run(task, io);
  }

  /**
   * Runs an attempt on the files of `tree`, which are changes to `base`. Returns undefined if it
   * was stopped before an agent began.
   */
  async attempt(
    { base, tree, spec: given }: { base: string; tree: string; spec: AttemptSpec },
    io: AttemptIo & JobIo,
  ): Promise<Candidate | undefined> {
    this.#job = { base, io };
    const { workspace, tools, ignoredDir } = this.#parts;
    const { checkouts, dependencies } = this.#places;
    const files = await this.#prepare(given, tree, io.signal);
    if (!files) return undefined;
    // The two cross runs go side by side, if the run lets checks do so.
    const inCheckTurn = pLimit(Math.min(2, given.settings.checkJobs));
    const prover = new Prover(checkouts.run, { inCheckTurn, draining: this.#shell.draining });
    const ofPlace = {
      workspacePath: workspace.path,
      gate: this.#gate,
      withheldDir: join(ignoredDir, 'withheld'),
      shell: this.#shell,
      prover,
      dependencies,
    };
    const place = new WorktreePlace(given.step, files, { ...ofPlace, onWorkEnded: () => {} });
    const spec = { ...given, protection: await withAddedFiles(given.protection, place, tree) };
    const { agreed, violations } = spec.protection;
    if (agreed) await writeOriginals(violations, place.protectedFolder, agreed);

    const executor = createExecutor({ ...tools, sandbox: this.#sandbox }, () => place);
    // A cross run that is of no more use still runs to its end, and only within its job.
    const candidate = await executor.run(spec, io).finally(() => prover.idle());
    if (candidate && !spec.resume) await this.#keepIgnored(place, spec, io);
    return candidate;
  }

  async close(): Promise<void> {
    const { project, workspace, env } = this.#parts;
    this.#controller.abort();
    if (this.#kept) this.#places.pool.release(this.#kept.files.worktree);
    await Promise.all([this.#places.close(), this.#sandbox?.close()]);
    await deleteCheckpoints({ root: project.root, id: workspace.name, env });
    await deleteWorktreeFolder(project, workspace, env);
  }

  /**
   * Prepares a worktree that holds `tree`. A further attempt of the same step reuses the worktree,
   * with its ignored files.
   */
  async #prepare(
    { step, attempt, env }: AttemptSpec,
    tree: string,
    signal: AbortSignal,
  ): Promise<WorktreeFiles | undefined> {
    const { pool, setup, dependencies } = this.#places;
    const { key, id } = step;
    const command = { command: '', step: id, attempt, env, timeoutMs: step.policy.timeoutMs };
    if (this.#kept && (this.#kept.key !== key || this.#kept.files.base !== this.#job.base)) {
      await dependencies?.keep(this.#kept.key);
      pool.release(this.#kept.files.worktree);
      this.#kept = undefined;
    }
    const files = this.#kept?.files ?? (await this.#takeNew({ key, command }, signal));
    if (!files) return undefined;
    this.#kept = { key, files };
    await files.checkpoints.markOpening(() => files.take('Start'));
    const found = files.checkpoints.tree;
    if (found === tree) return files;
    await files.adopt(tree);
    await files.take('As the job has it');
    if (await setup.isOutdated(files.worktree, found, tree)) {
      // A failure is ignored here. The setup also runs before the step's checks, which will report it.
      await files.trackByproducts(() => setup.run(files.worktree, command, { signal }));
      await files.take('After the setup');
    }
    return files;
  }

  async #takeNew(
    request: WorktreeRequest,
    signal: AbortSignal,
  ): Promise<WorktreeFiles | undefined> {
    const { pool } = this.#places;
    const stop = (): void => this.#controller.abort();
    signal.addEventListener('abort', stop);
    try {
      const { files, failure } = await pool.take(request);
      if (!failure) return files;
      pool.release(files.worktree);
      if (failure === 'interrupted') return undefined;
      const { reason, hint = '' } = describeSetupFailure(failure);
      throw new IterateError('SETUP_FAILED', reason, { hint });
    } finally {
      signal.removeEventListener('abort', stop);
    }
  }

  /**
   * Keeps copies of ignored files on this worker. They may hold secrets, so they do not go through
   * the remote.
   */
  async #keepIgnored(place: WorktreePlace, { step }: AttemptSpec, io: JobIo): Promise<void> {
    const folder = join(this.#parts.ignoredDir, step.key);
    const { paths, caveat } = keepIgnoredWork(place.root, await place.listIgnoredWork(), folder);
    const message = `Git ignores ${listSome(paths, 5)}, so no commit or other worker has that. See ${folder} on the worker for copies.${caveat}`;
    if (paths.length > 0) io.emit({ type: 'warning', step: step.id, message });
  }
}

/**
 * Adds a violation for each new protected file that came with the job. Such a file was made by an
 * agent whose worker was lost before reporting it. The attempt would otherwise take the file for
 * the user's.
 */
async function withAddedFiles(
  protection: AttemptSpec['protection'],
  { protectedFolder: folder }: WorktreePlace,
  tree: string,
): Promise<AttemptSpec['protection']> {
  const violations = [...protection.violations];
  for (const found of await new FileWatch(folder, protection).find()) {
    const isNews = found.change === 'added' && !violations.some(({ name }) => name === found.name);
    if (isNews && (await folder.checkpoints.read(tree, found.name))) violations.push(found);
  }
  return { ...protection, violations };
}
