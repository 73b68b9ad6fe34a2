import type { RunOptions } from '@ci/schema';
import type { RunFlags } from './define.js';

/** Flags as the engine takes them. */
export function toRunOptions(flags: RunFlags): RunOptions {
  const list = (given?: string[] | false): string[] | undefined => (given === false ? [] : given);
  return {
    auto: flags.auto,
    checks: list(flags.check),
    hiddenChecks: list(flags.hiddenCheck),
    checkRetries: flags.checkRetries,
    maxRepeats: flags.maxRepeats,
    baseline: flags.baseline,
    freeze: list(flags.freeze),
    sandbox: flags.sandbox,
    allowHosts: list(flags.allowHost),
    protect: list(flags.protect),
    allow: list(flags.allow),
    branch: flags.branch,
    setup: flags.setup === false ? '' : flags.setup,
    parallel: flags.parallel,
    independent: flags.independent,
    tick: flags.tick,
    checkJobs: flags.checkJobs,
    isolation: flags.isolation,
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
    keepAwake: flags.keepAwake,
    skipPermissions: flags.dangerouslySkipPermissions,
    acceptChanges: flags.acceptChanges,
  };
}

/** Options as the user would type them. */
export function toFlags(options: RunOptions = {}): string[] {
  return Object.entries(options).flatMap(([key, value]) => {
    if (value === undefined) return [];
    if (key === 'skipPermissions') return value ? '--dangerously-skip-permissions' : [];
    if (typeof value === 'boolean') return value ? flagOf(key) : flagOf(key).replace('--', '--no-');
    return [value].flat().flatMap((item) => [flagOf(key), String(item)]);
  });
}

export function flagOf(key: string): string {
  return `--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
}
