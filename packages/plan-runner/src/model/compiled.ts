import type { RunEvent } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import type { Workspace } from '@ci/workspace';
import type { Job, ProtectedSettings } from './job.js';
import type { Preview } from './preview.js';

/** What a goal, a plan or a pipeline is turned into. Nothing after this asks which of them it was. */
export interface Compiled<Shown = Preview>
  extends Omit<Job, 'project' | 'workspace' | 'options' | 'remembered' | 'protectedSettings'> {
  /** The instructions that a new workspace is created with. */
  task?: string;
  /** What the source protects, besides the config. */
  protects: ProtectedSource;
  /** Adds what only this kind of run has to a preview. */
  describe(this: void, common: Preview): Shown;
  onEvent?(this: void, event: RunEvent, state: RunState): void;
}

export interface ProtectedSource
  extends Partial<Pick<ProtectedSettings, 'readTicked' | 'replaced'>> {
  read(state: RunState): Record<string, string>;
  save?(workspace: Workspace): Promise<void> | void;
}
