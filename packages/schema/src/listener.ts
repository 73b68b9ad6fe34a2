import { toIterateError } from './error.js';

/**
 * Wraps a listener so that neither a throw nor a rejected promise can end the work that it listens
 * to. `warn` is called for the first failure only.
 */
export function safeListener<Args extends unknown[]>(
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
