import type { Ending } from '@ci/schema';
import type { Presence } from '../protocol/presence.js';

/** How long an agent is not called after each kind of failure, if it does not say when it will be back. */
const COOLDOWN_MS = { 'usage-limit': 5 * 60_000, 'spend-limit': 60 * 60_000, fatal: 60_000 };

/** Whether a call has failed for a reason that the same agent may not meet on another worker. */
export function isUnavailableOnWorker(
  ending: Ending,
): ending is Ending & { kind: keyof typeof COOLDOWN_MS } {
  return Object.hasOwn(COOLDOWN_MS, ending.kind);
}

/** Which of a worker's agents can be called now. */
export class AgentCooldowns {
  readonly #outUntil: Map<string, number>;

  constructor(names: string[]) {
    this.#outUntil = new Map(names.map((name) => [name, 0]));
  }

  list(): Presence['agents'] {
    return [...this.#outUntil].map(([name, until]) => ({
      name,
      outUntil: until > Date.now() ? new Date(until).toISOString() : undefined,
    }));
  }

  /** If the ending puts the agent out, returns when it may be called again. */
  noteEnding(name: string, ending: Ending): number | undefined {
    if (!isUnavailableOnWorker(ending)) return undefined;
    const resetsAt = Date.parse((ending.kind === 'usage-limit' && ending.resetsAt) || '');
    const until = resetsAt > Date.now() ? resetsAt : Date.now() + COOLDOWN_MS[ending.kind];
    this.#outUntil.set(name, until);
    return until;
  }
}
