import { onTestFinished, vi } from 'vitest';

/** Stops `Date` for this test, and returns a function that moves it on. Timers still run. */
export function stopClock(): (ms: number) => void {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  return (ms) => void vi.setSystemTime(Date.now() + ms);
}
