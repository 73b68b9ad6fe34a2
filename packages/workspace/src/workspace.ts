import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { readText, refuseIfTooLong, writeAtomic } from '@ci/files';
import {
  type Claim,
  type ConfigLayer,
  DEFAULT_CONFIG,
  IterateError,
  type Metadata,
  mergeConfig,
} from '@ci/schema';
import { readStatusFile } from '@ci/status';
import { claimWarnings, isDone, readRunState, remainingCount } from '@ci/status/internal';
import { refuseUnknownKeys } from './config-files.js';
import { createFolder } from './create-folder.js';
import { WorkspaceNotFoundError } from './errors.js';
import { workspaceFile } from './layout.js';
import {
  changeMetadata,
  draftMetadata,
  readMetadata,
  type WorkspaceOptions,
} from './metadata-file.js';
import { assertName } from './name.js';
import { resetRun } from './reset-run.js';

/** The agent's latest claim. */
export type WorkspaceStatus = Claim & { lastUpdated: string };
/** Changes to a workspace's own layer of configuration. */
export type WorkspaceConfigUpdates = ConfigLayer;

/** Whether the work is done, which of its files exist, and how many items remain. */
export interface CompletionStatus {
  isComplete: boolean;
  hasTodo: boolean;
  hasInstructions: boolean;
  remainingCount: number | null;
}

/** A summary of a workspace. */
export interface WorkspaceInfo
  extends CompletionStatus,
    Pick<Metadata, 'name' | 'status' | 'totalIterations' | 'created' | 'lastRun'> {
  path: string;
}

/** The errors and warnings about a status file. */
export interface ValidationResult {
  valid: boolean;
  errors?: string[];
  warnings?: string[];
}

/** A named folder with one job's settings, state and logs. It caches nothing. */
export class Workspace {
  readonly name: string;
  /** The absolute path of the workspace's folder. */
  readonly path: string;

  private constructor(name: string, path: string) {
    assertName(name);
    this.name = name;
    this.path = resolve(path);
  }

  /**
   * Creates a workspace in the folder `workspacePath`.
   * @throws WorkspaceExistsError if something is there.
   */
  static async init(
    name: string,
    workspacePath: string,
    options: WorkspaceOptions = {},
  ): Promise<Workspace> {
    const workspace = new Workspace(name, workspacePath);
    createFolder(workspace.path, draftMetadata({ config: DEFAULT_CONFIG }, name, options));
    return workspace;
  }

  /**
   * Opens the workspace in the folder `workspacePath`.
   * @throws WorkspaceNotFoundError or InvalidMetadataError.
   */
  static async load(name: string, workspacePath: string): Promise<Workspace> {
    const workspace = new Workspace(name, workspacePath);
    readMetadata(workspace);
    return workspace;
  }

  async getMetadata(): Promise<Metadata> {
    return readMetadata(this);
  }

  /** Changes some fields. Updates from other processes are not lost. */
  async updateMetadata(updates: Partial<Metadata>): Promise<Metadata> {
    return changeMetadata(this, () => updates);
  }

  /** Changes the workspace's own layer of configuration, key by key within each section. */
  async updateConfig(configUpdates: WorkspaceConfigUpdates): Promise<Metadata> {
    refuseUnknownKeys(configUpdates);
    return changeMetadata(this, ({ config }) => ({
      config: mergeConfig(config ?? {}, configUpdates),
    }));
  }

  async incrementIterations(type: 'setup' | 'execution'): Promise<Metadata> {
    const counter = `${type}Iterations` as const;
    return changeMetadata(this, (current) => ({
      [counter]: current[counter] + 1,
      totalIterations: current.totalIterations + 1,
      lastRun: new Date().toISOString(),
    }));
  }

  /**
   * Begins a new run: forgets counters, claims and finished steps, and keeps files and history.
   * @throws WorkspaceBusyError while the workspace is running.
   */
  async resetIterations(): Promise<void> {
    await resetRun(this);
  }

  async markCompleted(): Promise<void> {
    await this.updateMetadata({ status: 'completed' });
  }

  async markError(): Promise<void> {
    await this.updateMetadata({ status: 'error' });
  }

  /** Whether the work is proven done or, in a workspace that has no journal, claimed done. */
  async isComplete(): Promise<boolean> {
    const run = readRunState(workspaceFile(this.path, 'journal'));
    return run ? isDone(run) : (await this.getStatus()).complete;
  }

  async getCompletionStatus(): Promise<CompletionStatus> {
    return {
      isComplete: await this.isComplete(),
      hasTodo: existsSync(this.getTodoPath()),
      hasInstructions: await this.hasInstructions(),
      remainingCount: await this.getRemainingCount(),
    };
  }

  /** Total minus completed, or null if the agent has reported no total. */
  async getRemainingCount(): Promise<number | null> {
    return remainingCount(await this.getStatus());
  }

  /** What the agent last claimed. A missing or broken status file reads as not complete. */
  async getStatus(): Promise<WorkspaceStatus> {
    const { claim = { complete: false } } = readStatusFile(workspaceFile(this.path, 'status'));
    return { ...claim, lastUpdated: claim.lastUpdated ?? new Date().toISOString() };
  }

  /** Checks the status file for errors and inconsistencies. A missing file is valid. */
  async validateStatus(): Promise<ValidationResult> {
    const { claim, problem } = readStatusFile(workspaceFile(this.path, 'status'));
    if (problem) return { valid: false, errors: [problem] };
    const warnings = claim ? claimWarnings(claim) : [];
    return warnings.length > 0 ? { valid: true, warnings } : { valid: true };
  }

  async hasInstructions(): Promise<boolean> {
    return existsSync(this.getInstructionsPath());
  }

  async getInstructions(): Promise<string> {
    const instructions = readText(this.getInstructionsPath());
    if (instructions !== undefined) return instructions;
    throw new IterateError('NO_INSTRUCTIONS', `Workspace '${this.name}' has no instructions`, {
      hint: `Write them to ${this.getInstructionsPath()}`,
    });
  }

  async writeInstructions(content: string): Promise<void> {
    refuseIfTooLong(Buffer.byteLength(content), 'The text of the instructions');
    if (!existsSync(this.path)) throw new WorkspaceNotFoundError(this.name);
    writeAtomic(this.getInstructionsPath(), content);
  }

  getTodoPath(): string {
    return workspaceFile(this.path, 'todo');
  }

  getInstructionsPath(): string {
    return workspaceFile(this.path, 'instructions');
  }

  getWorkingDir(): string {
    return workspaceFile(this.path, 'working');
  }

  async getInfo(): Promise<WorkspaceInfo> {
    const { status, totalIterations, created, lastRun } = await this.getMetadata();
    const { name, path } = this;
    const completion = await this.getCompletionStatus();
    return { name, path, status, totalIterations, created, lastRun, ...completion };
  }
}
