/** The step that is resolving conflicts, and the work that waits for it. */
interface Line<Member> {
  /** The step's work as it was when it conflicted, and the files in which it did. */
  tree: string;
  files: string[];
  waiting: Member[];
}

/**
 * Sends back one at a time the steps that conflict with each other. If they all went back at once, only the first to
 * return would land, and the others would pay for another agent, again and again.
 */
export class ConflictLines<Member extends { step: { key: string } }> {
  /** By the key of the step at the head. */
  readonly #lines = new Map<string, Line<Member>>();

  /** Call this when a member goes back to its agent with conflicts. */
  head({ step: { key } }: Member, conflict: Omit<Line<Member>, 'waiting'>): void {
    this.#lines.set(key, { ...conflict, waiting: this.#lines.get(key)?.waiting ?? [] });
  }

  /** Has a member wait behind a step that it clashes with. Returns false if there is none. */
  async hold(
    member: Member,
    clashes: (conflict: Omit<Line<Member>, 'waiting'>) => Promise<boolean>,
  ): Promise<boolean> {
    if (this.#lines.has(member.step.key)) return false;
    for (const [key, line] of this.#lines)
      if ((await clashes(line)) && this.#lines.get(key) === line)
        return line.waiting.push(member) > 0;
    return false;
  }

  /** Call this when a step has landed or ended. Returns the member whose turn it now is. */
  leave(key: string): Member | undefined {
    for (const line of this.#lines.values())
      line.waiting = line.waiting.filter(({ step }) => step.key !== key);
    const line = this.#lines.get(key);
    this.#lines.delete(key);
    const next = line?.waiting.shift();
    if (line && next) this.#lines.set(next.step.key, line);
    return next;
  }
}
