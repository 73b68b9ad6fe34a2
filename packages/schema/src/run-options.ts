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
