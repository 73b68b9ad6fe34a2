import * as z from 'zod/mini';
import { runSettings } from './config.js';
import { amount, count, positiveCount, section } from './fields.js';
import { MODES } from './metadata.js';

/** What one start of a run may be given. Each beats the configuration. */
export const runOptionsSchema = z.lazy(() =>
  section({
    ...runSettings,
    mode: z.enum(MODES),
    maxIterations: positiveCount,
    delay: amount,
    stagnationThreshold: count,
    verify: z.boolean(),
    skipPermissions: z.boolean(),
    acceptChanges: z.boolean(),
  }),
);

/** What one start of a run may be given. Each beats the configuration. */
export type RunOptions = z.infer<typeof runOptionsSchema>;

/** The options of a start that the next should repeat. The workspace remembers the rest, or they were for once. */
export function optionsToKeep(last: RunOptions = {}): RunOptions {
  const {
    checks: _checks,
    protect: _protect,
    allow: _allow,
    setup: _setup,
    acceptChanges: _once,
    ...kept
  } = last;
  return kept;
}
