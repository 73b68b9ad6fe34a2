import * as z from 'zod/mini';
import { amount } from './fields.js';

/** What an agent writes to its status file. */
export const claimSchema = z.object({
  complete: z.boolean(),
  progress: z.optional(z.object({ completed: amount, total: z.optional(amount) })),
  worked: z.optional(z.boolean()),
  summary: z.optional(z.string()),
  /** The subject line that the agent suggests for the commit. */
  subject: z.optional(z.string()),
  phase: z.optional(z.string()),
  blockers: z.optional(z.array(z.string())),
  lastUpdated: z.optional(z.string()),
});

/** What an agent says of its work. It proves nothing. */
export type Claim = z.infer<typeof claimSchema>;
/** How many items of the goal an agent says are done. */
export type Progress = NonNullable<Claim['progress']>;
