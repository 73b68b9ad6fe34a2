import * as z from 'zod/mini';
import { duration, runSettings } from './config.js';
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
    /** A Redis URL, through which the work goes to workers. Empty for none. */
    queue: z.string(),
    /** The git remote that those workers share, and how long a silent one keeps its job. */
    remote: z.string(),
    lease: duration(1),
  }),
);

/** What one start of a run may be given. Each beats the configuration. */
export type RunOptions = z.infer<typeof runOptionsSchema>;

/** The options that a workspace keeps in its own config, so that later starts need not repeat them. */
export const REMEMBERED_OPTIONS = [
  'checks',
  'protect',
  'freeze',
  'allow',
  'setup',
  'sandbox',
  'allowHosts',
  'maxRepeats',
] as const;

/** The options of a start that the next should repeat. The rest are remembered, or were for once. */
export function optionsToKeep(last: RunOptions = {}): RunOptions {
  const dropped: string[] = [...REMEMBERED_OPTIONS, 'hiddenChecks', 'auto', 'acceptChanges'];
  return Object.fromEntries(Object.entries(last).filter(([key]) => !dropped.includes(key)));
}
