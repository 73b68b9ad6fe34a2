import * as z from 'zod/mini';
import { amount, count, positiveCount, runSettings, section } from './config.js';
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

export type RunOptions = z.infer<typeof runOptionsSchema>;
