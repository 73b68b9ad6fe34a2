import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { markVariable, settingsOf, type Wrapper } from '@ci/agent/internal';
import { isWithin, PRIVATE, realPath, removeTree, writeAtomic } from '@ci/files/internal';
import {
  confine,
  type Harvest,
  holdsOnlyRuns,
  layOutFolder,
  listRunFolders,
  setAside,
} from '@ci/sandbox/internal';
import { FORMAT_VERSION, refuseIfNewer } from '@ci/schema/internal';
import { pipelineRuns } from '@ci/status/internal';
import type { PlacedStep, SiteParts } from '../../engine/site.js';
import type { PipelineStep } from '../compile-steps.js';
import type { ResolvedPipeline } from '../resolve-pipeline.js';

export interface StepInFolder extends PipelineStep, PlacedStep {
  label: string;
  place: StepFolder;
}

/** One step's folder, through its attempts. */
export class StepFolder {
  readonly input: string;
  readonly #step: PipelineStep;
  readonly #pipeline: ResolvedPipeline;
  readonly #parts: SiteParts;
  /** Beside the folder, where the step cannot reach it. */
  readonly #harvestFile: string;
  #look: (() => Harvest) | undefined;
  #harvest: Harvest | undefined;

  constructor(step: PipelineStep, pipeline: ResolvedPipeline, parts: SiteParts) {
    this.input = pipeline.chosen.input;
    this.#step = step;
    this.#pipeline = pipeline;
    this.#parts = parts;
    this.#harvestFile = join(dirname(step.root), `.${step.id}.${pipeline.source.isolation}.json`);
  }

  /** What the latest attempt's agent did. */
  get harvest(): Harvest {
    if (!this.#harvest) throw new Error(`The step '${this.#step.id}' has made no attempt`);
    return this.#harvest;
  }

  /** Makes a clean folder. Gives where the last one is kept, unless that is of no interest. */
  async prepare(
    signal: AbortSignal,
    { keepsLast }: { keepsLast: boolean },
  ): Promise<string | undefined> {
    const { root, folder, definition } = this.#step;
    const { persona, mounts } = definition;
    const { env, mark } = this.#parts;
    rmSync(this.#harvestFile, { force: true });
    mkdirSync(folder, { recursive: true });
    if (!keepsLast) removeTree(root);
    const kept = setAside(root);

    const settings = settingsOf(persona ?? { allow: [], deny: [], hooks: {} });
    const layout = {
      path: root,
      mounts,
      copiesAll: this.#pipeline.source.isolation === 'copy',
      hidden: this.#hidden(),
      copies: this.#injections(),
      texts: {
        'CLAUDE.md': persona?.systemPrompt ?? '',
        '.claude/settings.json': `${JSON.stringify(settings, null, 2)}\n`,
      },
    };
    this.#look = await layOutFolder(layout, {
      signal,
      env: { ...env, [markVariable(mark)]: 'cp' },
    });
    return kept;
  }

  /** Looks at what the agent did, and writes it down, so that a crash from here on does not cost its work. */
  gather(): Harvest {
    this.#harvest = this.#look?.();
    writeAtomic(this.#harvestFile, JSON.stringify({ v: FORMAT_VERSION, ...this.harvest }), PRIVATE);
    return this.harvest;
  }

  /** Takes up the attempt that an earlier start left unproven. Gives false if its folder is gone. */
  recover(): boolean {
    if (!existsSync(this.#harvestFile) || !existsSync(this.#step.root)) return false;
    this.#harvest = JSON.parse(readFileSync(this.#harvestFile, 'utf8')) as Harvest;
    refuseIfNewer(this.#harvest, this.#harvestFile);
    return true;
  }

  /** What has been changed in read-only copies by now. */
  findViolations(): string[] {
    const hasCopies =
      this.#pipeline.source.isolation === 'copy' &&
      this.#step.definition.mounts.some(({ mode }) => mode === 'readonly');
    return (hasCopies && this.#look?.().violations) || [];
  }

  wrapper(): Wrapper | undefined {
    const { source, steps } = this.#pipeline;
    if (source.isolation !== 'bubblewrap') return undefined;
    const { project } = this.#parts.job;
    const home = realPath(project.home);
    const sources = steps.flatMap(({ definition }) =>
      definition.mounts.map((mount) => mount.source),
    );
    const readOnly = [realPath(project.root), ...sources];
    // The client cannot run without writing its own state.
    const clientState = ['.claude', '.claude.json'].map((name) => join(home, name));
    const writable = readOnly.some((path) => isWithin(home, path)) ? clientState : [];
    return confine({
      folder: this.#step.root,
      mounts: this.#step.definition.mounts,
      readOnly,
      writable,
      hidden: this.#hidden(),
    });
  }

  /** The workspaces, with their stored artifacts, and every run's folder. A root that holds more than those stays in view. */
  #hidden(): string[] {
    const { job, recorder } = this.#parts;
    const roots = new Set(pipelineRuns(recorder.state).map(({ source }) => dirname(source.folder)));
    return [
      ...[job.project.workspacesDir, job.project.archiveDir].map(realPath),
      ...[...roots].flatMap((root) =>
        holdsOnlyRuns(root) ? root : listRunFolders(root).map(({ path }) => path),
      ),
    ];
  }

  #injections(): Record<string, string> {
    const copies = this.#step.definition.injections.map(
      ({ step: id, artifact, path }): [string, string] => {
        const { store = '', definition } = this.#pipeline.steps.find((it) => it.id === id) ?? {};
        return [
          path,
          join(store, definition?.artifacts.find(({ name }) => name === artifact)?.file ?? ''),
        ];
      },
    );
    return Object.fromEntries(copies);
  }
}
