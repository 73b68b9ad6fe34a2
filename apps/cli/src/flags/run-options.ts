import type { RunOptions } from '@ci/schema';
import type { RunFlags } from './define.js';

/** Flags as the engine takes them. */
export function toRunOptions(flags: RunFlags): RunOptions {
  const list = (given?: string[] | false): string[] | undefined => (given === false ? [] : given);
  return {
    checks: list(flags.check),
    protect: list(flags.protect),
    allow: list(flags.allow),
    verify: flags.verify,
    model: flags.model,
    mode: flags.mode,
    maxIterations: flags.maxIterations,
    delay: flags.delay === false ? 0 : flags.delay,
    stagnationThreshold: flags.stagnationThreshold,
    maxAttempts: flags.maxAttempts,
    retryDelay: flags.retryDelay,
    timeout: flags.timeout,
    idleTimeout: flags.idleTimeout,
    maxCost: flags.maxCost,
    maxTime: flags.maxTime,
    maxWait: flags.maxWait,
    skipPermissions: flags.dangerouslySkipPermissions,
    acceptChanges: flags.acceptChanges,
  };
}

/** The options of a start that the next should repeat. The workspace remembers the rest, or they were for once. */
export function optionsToKeep(last: RunOptions = {}): RunOptions {
  const { checks: _checks, protect: _protect, allow: _allow, acceptChanges: _once, ...kept } = last;
  return kept;
}

/** The flags that carry a run on: those of its last start, and what it needs to get further. */
export function flagsToResume(last?: RunOptions, needs: RunOptions = {}): string[] {
  return Object.entries({ ...optionsToKeep(last), ...needs }).flatMap(([key, value]) => {
    if (value === undefined) return [];
    if (key === 'verify') return value ? '--verify' : '--no-verify';
    if (key === 'skipPermissions') return value ? '--dangerously-skip-permissions' : [];
    const flag = `--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
    return [value].flat().flatMap((item) => [flag, String(item)]);
  });
}
