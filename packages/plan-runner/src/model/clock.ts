import { setTimeout as sleep } from 'node:timers/promises';

// Timers stand still while the machine sleeps, so a long wait reads the clock at this interval.
const TICK_MS = 1000;

/** Resolves at that instant by the wall clock, or as soon as the signal aborts. */
export async function sleepUntil(instant: number, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && Date.now() < instant) {
    await sleep(Math.min(instant - Date.now(), TICK_MS), undefined, { signal }).catch(
      () => undefined,
    );
  }
}
