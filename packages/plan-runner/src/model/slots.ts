/**
 * Gives each running agent and command a small unique number, from which it can derive a port or a
 * database name.
 */
export class Slots {
  readonly #taken = new Set<number>();

  async hold<Result>(body: (env: Record<string, string>) => Promise<Result>): Promise<Result> {
    let slot = 0;
    while (this.#taken.has(slot)) slot += 1;
    this.#taken.add(slot);
    try {
      return await body({ CLAUDE_ITERATE_SLOT: String(slot) });
    } finally {
      this.#taken.delete(slot);
    }
  }
}
