import { toIterateError } from './error.js';

/** A listener whose failures, even later ones, cannot end what it listens to. `warn` hears of the first. */
export function shielded<Args extends unknown[]>(
  listener: ((...args: Args) => unknown) | undefined,
  warn: (message: string) => void,
): (...args: Args) => void {
  let hasFailed = false;
  function onError(error: unknown): void {
    if (hasFailed) return;
    hasFailed = true;
    const { message, hint } = toIterateError(error);
    warn(`The event listener failed: ${message}. ${hint}`);
  }
  return (...args) => {
    try {
      const result = listener?.(...args);
      if (result instanceof Promise) result.catch(onError);
    } catch (error) {
      onError(error);
    }
  };
}
