import { EventEmitter, once } from 'node:events';

/** Knows whether the agent has worked in this start. If it has, a missing file or a refused sign-in may be a passing fault. */
export class FirstAnswer {
  hasCome = false;
  /** The steps whose first call has not ended. */
  readonly #awaited = new Set<string>();
  readonly #changes = new EventEmitter().setMaxListeners(0);

  expectFrom(step: string): void {
    this.#awaited.add(step);
  }

  /** Call this when a step's agent shows that it works, or when the step has no more to show. */
  hearFrom(step: string, hasWorked: boolean): void {
    this.hasCome ||= hasWorked;
    this.#awaited.delete(step);
    this.#changes.emit('change');
  }

  /** Waits until an agent has worked, or all that began together have failed. */
  async settle(): Promise<void> {
    while (!this.hasCome && this.#awaited.size > 0) await once(this.#changes, 'change');
  }
}
