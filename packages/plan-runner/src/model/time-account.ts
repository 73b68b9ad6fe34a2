import type { TimeSpent } from '@ci/schema';

/** When several activities overlap, the time counts for the one that is listed first. */
const ACTIVITIES = ['agents', 'checks', 'setup', 'waiting'] as const;

export type Activity = (typeof ACTIVITIES)[number];

/** Divides the time of one start among the activities. Time with no activity counts as the runner's own. */
export class TimeAccount {
  readonly #open = { agents: 0, checks: 0, setup: 0, waiting: 0 };
  readonly #spent = { ...this.#open, runner: 0 };
  #since = Date.now();

  async during<Result>(activity: Activity, body: () => Promise<Result>): Promise<Result> {
    this.#book();
    this.#open[activity] += 1;
    try {
      return await body();
    } finally {
      this.#book();
      this.#open[activity] -= 1;
    }
  }

  get spent(): TimeSpent {
    this.#book();
    return { ...this.#spent };
  }

  #book(): void {
    const now = Date.now();
    const current = ACTIVITIES.find((activity) => this.#open[activity] > 0) ?? 'runner';
    this.#spent[current] += Math.max(0, now - this.#since);
    this.#since = now;
  }
}
