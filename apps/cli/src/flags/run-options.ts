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
    pr: flags.pr,
    setup: flags.setup === false ? '' : flags.setup,
    parallel: flags.parallel,
    independent: flags.independent,
    tick: flags.tick,
    checkJobs: flags.checkJobs,
    isolation: flags.isolation,
    verify: flags.verify,
    model: flags.model,
    agent: flags.agent,
    reviewer: flags.reviewer,
    escalate: flags.escalate,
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
