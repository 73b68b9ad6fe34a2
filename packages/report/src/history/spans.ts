import type { JournalEvent } from '@ci/schema';

/**
 * Collects the pairs of checkpoints between which a run, its checks or an undo changed the files.
 */
export class Spans {
  #spans: { from: string; to: string }[] = [];

  get all(): { from: string; to: string }[] {
    return this.#spans.filter(({ from, to }) => from !== to);
  }

  add(event: JournalEvent): void {
    switch (event.type) {
      case 'run.reset':
        this.#spans = [];
        return;
      case 'baseline.started':
      case 'attempt.started':
        return this.#beginAt(event.checkpoint);
      case 'run.undone':
        this.#beginAt(event.before);
        return this.#extendTo(event.checkpoint);
      case 'agent.finished':
      case 'checks.finished':
      case 'step.marked':
        return this.#extendTo(event.checkpoint);
      default:
    }
  }

  #beginAt(checkpoint: string | undefined): void {
    if (checkpoint && checkpoint !== this.#spans.at(-1)?.to)
      this.#spans.push({ from: checkpoint, to: checkpoint });
  }

  #extendTo(checkpoint: string | undefined): void {
    const last = this.#spans.pop();
    if (last) this.#spans.push({ from: last.from, to: checkpoint || last.to });
  }
}
