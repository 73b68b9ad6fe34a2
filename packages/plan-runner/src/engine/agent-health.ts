import { EventEmitter, once } from 'node:events';

/**
 * Tracks whether any agent has worked in this start. If one has, a missing program or a refused
 * sign-in may be temporary.
 */
export class AgentHealth {
  hasAgentWorked = false;
  /** The steps whose first call has not ended. */
  readonly #awaited = new Set<string>();
  readonly #changes = new EventEmitter().setMaxListeners(0);

  expectResult(step: string): void {
    this.#awaited.add(step);
  }

  /** Call this when a step's agent shows that it works, or when its call or its step has ended. */
  noteResult(step: string, hasWorked: boolean): void {
    this.hasAgentWorked ||= hasWorked;
    this.#awaited.delete(step);
    this.#changes.emit('change');
  }

  /** Waits until an agent has worked, or until all of the first calls have failed. */
  async waitUntilKnown(): Promise<void> {
    while (!this.hasAgentWorked && this.#awaited.size > 0) await once(this.#changes, 'change');
  }
}
