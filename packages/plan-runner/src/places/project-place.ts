import { isDeepStrictEqual } from 'node:util';
import type { Change } from '@ci/evidence';
import { isOutputFolder, ProjectFiles, stampIgnoredFiles } from '@ci/git/internal';
import type { CheckResult, GateFinding, Work } from '@ci/schema';
import { workspaceFile } from '@ci/workspace/internal';
import type { AttemptSpec } from '../model/attempt.js';
import type { Check, Checked } from '../model/check.js';
import type { EventLog } from '../model/event-log.js';
import { Gate, toFindings } from '../model/gate.js';
import type { Job } from '../model/job.js';
import type {
  CheckedInRoot,
  Findings,
  Lab,
  LabRequest,
  Patch,
  Place,
  ProtectedFolder,
  StepChanges,
} from '../model/place.js';
import { describeFindings } from '../model/proof.js';
import { compareStamps, type FileChange } from '../model/settle.js';
import {
  changesBetween,
  findingsSince,
  patchBetween,
  readOnlyWorkspaceFiles,
  versionsBetween,
} from './checkpoint-findings.js';
import { CopyLab } from './copy-lab.js';
import { KnownResults } from './known-results.js';
import { inProjectCopy } from './project-copy.js';
import { ProjectGate } from './project-gate.js';
import type { Shell } from './shell.js';
import { checkpointsIdOf } from './workspace-ids.js';

interface Parts {
  shell: Shell;
  env: NodeJS.ProcessEnv;
  gate: Gate;
  log: Pick<EventLog, 'notice'>;
}

type Scope = Pick<Job, 'project' | 'workspace' | 'ownFiles'>;

/** The user's own files. Steps work on them one at a time, and nothing is committed. */
export class ProjectPlace implements CheckedInRoot {
  readonly root: string;
  readonly protectedFolder: ProtectedFolder;
  readonly #scope: Scope;
  readonly #files: ProjectFiles;

  readonly #parts: Parts;
  readonly #gate: ProjectGate;
  /** The checkpoint from before the latest agent, and when that agent began. */
  #begun: { checkpoint: string; at: number } | undefined;
  /**
   * The latest stamp of the ignored files. `#ignoredChanges` counts how often it has changed during
   * checks or a review.
   */
  #ignored: Map<string, string> | undefined;
  #ignoredChanges = 0;
  readonly #results = new KnownResults();

  constructor(scope: Scope, files: ProjectFiles, parts: Parts) {
    this.root = scope.project.root;
    this.protectedFolder = {
      root: this.root,
      checkpoints: files.checkpoints,
      originalsDir: workspaceFile(scope.workspace.path, 'originals'),
    };
    this.#scope = scope;
    this.#files = files;
    this.#parts = parts;
    this.#gate = new ProjectGate(this.root, files, parts.gate);
  }

  get tree(): string {
    const { tree } = this.#files;
    return this.#ignoredChanges > 0 ? `${tree}+${this.#ignoredChanges}` : tree;
  }

  get checkpoint(): string {
    return this.#files.checkpoints.latest;
  }

  get begunFrom(): string | undefined {
    return this.#begun?.checkpoint;
  }

  accessFor(commands: string[]): ReturnType<Place['accessFor']> {
    const { path } = this.#scope.workspace;
    return { folders: [path], files: [], commands, readOnlyFiles: readOnlyWorkspaceFiles(path) };
  }

  async beginWork({ step, attempt, old }: AttemptSpec): Promise<string> {
    const at = Date.now();
    const checkpoint = await this.#files.take(`Before attempt ${attempt} of ${step.id}`);
    if (!old.base) this.#results.keepAsOld(checkpoint, this.#ignored);
    this.#ignored = undefined;
    this.#begun = { checkpoint, at };
    return checkpoint;
  }

  async endWork({ step, attempt, base }: AttemptSpec, from: string | undefined): Promise<Findings> {
    const { checkpoints } = this.#files;
    const begun = this.#begun?.checkpoint === from ? this.#begun : undefined;
    await this.snapshot(`After attempt ${attempt} of ${step.id}`);
    const start = begun?.checkpoint ?? (await checkpoints.orOpening(from));
    const findings = await findingsSince(checkpoints, start);
    if (begun)
      this.#parts.gate.learnFromAgent(this.root, { since: begun.at, changed: findings.files });
    const [warnings] = await Promise.all([
      begun && this.#gate.screenCommits(begun.at, this.#parts.env),
      this.#findBase(base ?? start).then((it) => this.#gate.scan(it)),
    ]);
    return {
      ...findings,
      warnings,
      findHiddenWork: begun && (() => this.#files.findChangedRepositories(begun.at)),
    };
  }

  async screen({ base, old, past }: AttemptSpec, work?: Work): Promise<GateFinding[]> {
    return this.#gate.screen({
      from: await this.#findBase(base),
      touched: work ? listTouched(past, work) : null,
      since: old.since ?? this.#begun?.at ?? Date.now(),
    });
  }

  async #findBase(base: string | undefined): Promise<string> {
    const own = this.#begun?.checkpoint;
    return own && (base ?? own) === own ? own : this.#files.checkpoints.orOpening(base);
  }

  async snapshot(label: string): Promise<void> {
    await this.#files.take(label);
    if (this.#ignored) await this.#lookAtIgnored();
  }

  async check(check: Check, signal: AbortSignal): Promise<CheckResult | undefined> {
    const from = this.checkpoint;
    const result = await this.#parts.shell.run(check, {
      cwd: this.root,
      signal,
      activity: 'checks',
    });
    const to = await this.#files.take(`After the checks of ${check.step}`, { isAfterCheck: true });
    if (result) this.#results.add({ check, result }, { from, to });
    const [written] = await Promise.all([
      from === to ? [] : this.#gate.scan(from),
      this.#lookAtIgnored(),
    ]);
    if (written.length > 0)
      this.#parts.log.notice(
        `After a check, ${describeFindings(toFindings(written))}. Do not commit that.`,
      );
    return result;
  }

  async watchFiles(): ReturnType<CheckedInRoot['watchFiles']> {
    if (!this.#ignored) await this.#lookAtIgnored();
    const { checkpoints, tree } = this.#files;
    const [from, ignored] = [checkpoints.latest, new Map(this.#ignored)];
    return async () => {
      const changed = await this.#describeChanges(from);
      const hasLargeOutputs = changed.length === 0 && tree !== this.#files.tree;
      if (hasLargeOutputs) changed.push({ path: this.root, kind: 'edited' });
      return [...changed, ...compareStamps(ignored, new Map(this.#ignored))];
    };
  }

  async #describeChanges(from: string): Promise<FileChange[]> {
    const { checkpoints } = this.#files;
    const changed = await checkpoints.versionsBetween(from, checkpoints.latest);
    if (changed.length === 0) return [];
    const sinceCommit = await checkpoints.versionsBetween(
      await checkpoints.orOpening('HEAD'),
      checkpoints.latest,
    );
    const uncommitted = new Set(sinceCommit.map(({ path }) => path));
    return changed.map(({ path, before }) => ({
      path,
      kind: !uncommitted.has(path) ? 'reverted' : before ? 'edited' : 'added',
    }));
  }

  async revertTo(from: string): Promise<Patch> {
    const { checkpoints } = this.#files;
    const to = await this.#files.take('Before a change is taken back');
    const changed = from === to ? [] : await checkpoints.versionsBetween(from, to);
    if (changed.length > 0)
      await this.#files.putBack(
        changed.map(({ path, before }) => ({ path, source: before ? from : null })),
      );
    await this.snapshot('After a change was taken back');
    return patchBetween(checkpoints, { from, to });
  }

  inCopy<Result>(body: (copy: Place) => Promise<Result>): Promise<Result> {
    const { env } = this.#parts;
    return inProjectCopy(this.#scope.project, { env }, async (root) => {
      const storeDir = `${root}.checkpoints`;
      const files = await ProjectFiles.open({ root, storeDir, id: 'copy', exclude: [], env });
      const project = { ...this.#scope.project, root };
      return body(new ProjectPlace({ ...this.#scope, project }, files, this.#parts));
    });
  }

  openLab({ base, since = this.#begun?.at ?? 0, ...request }: LabRequest): Lab {
    const { checkpoints } = this.#files;
    const from = base ?? this.#begun?.checkpoint ?? checkpoints.opening;
    return new CopyLab({
      ...request,
      project: this.#scope.project,
      checkpoints,
      shell: this.#parts.shell,
      env: this.#parts.env,
      span: { from, to: checkpoints.latest },
      listOutputs: async () => (await this.#files.listIgnored()).filter(isOutputFolder),
      since,
      recall: async () => {
        if (!this.#ignored) await this.#lookAtIgnored();
        return this.#results.recall(from, request.checks, this.#ignored);
      },
    });
  }

  listKnown(): Checked[] {
    return this.#results
      .listAt(this.checkpoint)
      .map(({ check, result }) => ({ check, result: { ...result, tree: this.tree } }));
  }

  async readVersions({ base, past }: AttemptSpec, work: Work): Promise<Change> {
    const { checkpoints } = this.#files;
    const from = base ?? this.#begun?.checkpoint ?? checkpoints.opening;
    const touched = listTouched(past, work);
    const span = { from, to: checkpoints.latest, paths: touched };
    return versionsBetween(
      checkpoints,
      touched ? span : { ...span, from: await checkpoints.orOpening(from) },
    );
  }

  async readChanges({ step, base, past }: AttemptSpec, work: Work): Promise<StepChanges> {
    const { checkpoints } = this.#files;
    const wanted = base ?? this.#begun?.checkpoint;
    const from = await checkpoints.orOpening(wanted);
    const span = { from, to: checkpoints.latest, paths: listTouched(past, work) };
    return { ...(await changesBetween(checkpoints, span, step)), hasBaseline: from === wanted };
  }

  async #lookAtIgnored(): Promise<void> {
    const now = stampIgnoredFiles(this.root, await this.#files.listIgnored());
    if (this.#ignored && !isDeepStrictEqual(this.#ignored, now)) this.#ignoredChanges += 1;
    this.#ignored = now;
  }
}

/**
 * The files that a step's agents changed, or null if some are unknown. Files that only checks or
 * the user wrote are left out.
 */
function listTouched({ touched }: AttemptSpec['past'], work: Work): string[] | null {
  const isListed = touched && work.files.length === work.fileCount && !work.hasMaskedNames;
  return isListed ? [...new Set([...touched, ...work.files])] : null;
}

/**
 * Opens the checkpoints of the project's files. The run's `ownFiles` are excluded, even if they lie
 * in the project.
 */
export async function openProjectFiles(
  { project, workspace, ownFiles }: Scope,
  env: NodeJS.ProcessEnv,
): Promise<ProjectFiles> {
  return ProjectFiles.open({
    root: project.root,
    storeDir: workspaceFile(workspace.path, 'checkpoints'),
    id: await checkpointsIdOf(workspace),
    exclude: [project.workspacesDir, project.archiveDir, ...ownFiles],
    env,
  });
}
