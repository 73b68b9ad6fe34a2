import type { RunEvent } from '@ci/schema';
import { readHiddenChecks, writeHiddenChecks } from '@ci/workspace/internal';
import type { Job } from '../model/job.js';

/**
 * Stores a start's hidden checks and their output outside the project. Only the host's listener is
 * shown them.
 */
export class HiddenResults {
  readonly #job: Pick<Job, 'project' | 'workspace' | 'settings' | 'options'>;
  readonly #outputs: Record<string, string> = {};
  #isSaved = false;

  constructor(job: Pick<Job, 'project' | 'workspace' | 'settings' | 'options'>) {
    this.#job = job;
  }

  /** Call this once the start is accepted, and only if the workspace is to remember the start's settings. */
  save(): void {
    const { project, workspace, settings, options } = this.#job;
    const commands = Object.values(settings.hiddenChecks);
    const stored = readHiddenChecks(project, workspace.path);
    const wereGiven = options.hiddenChecks !== undefined || stored?.wereGiven === true;
    const isNeeded = commands.length > 0 || (wereGiven && project.config.hiddenChecks.length > 0);
    if (!isNeeded && !stored) return;
    this.#isSaved = true;
    const outputs = { ...stored?.outputs, ...this.#outputs };
    writeHiddenChecks(
      project,
      workspace.path,
      isNeeded ? { commands, wereGiven, outputs } : undefined,
    );
  }

  readonly note = (command: string, output: string): void => {
    this.#outputs[command] = output;
    if (this.#isSaved) this.save();
  };

  /** Returns the event for the user's eyes, with a hidden check's real command and output filled in. */
  reveal(event: RunEvent, clean: (text: string) => string): RunEvent {
    if (event.type !== 'check.started' && event.type !== 'check.finished') return event;
    const { hiddenChecks } = this.#job.settings;
    const command = Object.hasOwn(hiddenChecks, event.command) && hiddenChecks[event.command];
    if (!command) return event;
    const output = event.type === 'check.finished' && { output: this.#outputs[command] ?? '' };
    return { ...event, ...output, command: clean(command) };
  }
}
