import { checkResultSchema } from '@ci/schema/internal';
import * as z from 'zod/mini';
import { type CheckListener, checkSchema } from './check.js';

/** Runs a list of checks in order in one clean checkout, here or on a worker. Returns undefined if it was cut short. */
export type CheckRunner = (
  task: CheckTask,
  io: { signal: AbortSignal; unwanted?: AbortSignal; listener?: CheckListener },
) => Promise<CheckOutcome | undefined>;

export const checkTaskSchema = z.lazy(() =>
  z.object({
    tree: z.string(),
    /** The commit message with which the tree would land. By default it is the message of the branch's tip. */
    message: z.optional(z.string()),
    /** Whether a setup that ran on another tree will do. No agent is blamed, and no run completed, on such a result. */
    mayReuseSetup: z.optional(z.boolean()),
    /** The keys of the steps whose dependency folders are copied into the checkout. */
    installers: z.array(z.string()),
    checks: z.array(checkSchema),
    /** The keys of the checks that other lists begin with too. The checkout can go back to just after each. */
    forks: z.array(z.string()),
  }),
);

export const checkOutcomeSchema = z.lazy(() =>
  z.object({
    /** One for each check, in order. Hidden checks have none unless all others passed. */
    results: z.array(checkResultSchema),
    /** The committed files that the visible checks changed, relative to the project, and the tree with those changes. */
    written: z.optional(z.object({ paths: z.array(z.string()), tree: z.string() })),
    /** Whether the setup ran on this very tree. */
    hadOwnSetup: z.boolean(),
  }),
);

export type CheckTask = z.infer<typeof checkTaskSchema>;
export type CheckOutcome = z.infer<typeof checkOutcomeSchema>;
