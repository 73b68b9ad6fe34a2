import { type JournalEvent, journalEventSchema } from '@ci/schema';
import {
  checkResultSchema,
  concernSchema,
  reviewSchema,
  spendingSchema,
  violationSchema,
  workSchema,
} from '@ci/schema/internal';
import * as z from 'zod/mini';
import { flag, gitId, hiddenRef, number, text, texts } from './fields.js';

/** The events that a worker may send about an attempt. Only the coordinator may record any other event. */
const ATTEMPT_EVENTS = new Set<JournalEvent['type']>([
  'setup.started',
  'baseline.started',
  'baseline.checked',
  'attempt.started',
  'agent.finished',
  'conflicts.checked',
  'concerns.found',
  'check.started',
  'check.finished',
  'checks.finished',
  'checks.compared',
  'review.started',
  'review.finished',
  'warning',
]);

const outcome = z.object({
  result: checkResultSchema,
  written: z.optional(gitId),
  hadOwnSetup: z.boolean(),
  after: texts,
  leftFiles: flag,
});

const candidate = z.object({
  attempt: number,
  tree: gitId,
  work: workSchema,
  required: texts,
  checks: z.array(checkResultSchema),
  isUnchecked: flag,
  fixedChecks: z.optional(texts),
  stillMissing: z.optional(texts),
  concerns: z.optional(z.array(concernSchema)),
  isUntested: flag,
  violations: z.array(violationSchema),
  conflicts: texts,
  review: z.optional(reviewSchema),
  isCutShort: flag,
});

const result = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('attempted'),
    candidate,
    /** The checks that have passed on the candidate's tree in a clean checkout. */
    passes: z.array(outcome),
    wantsReview: z.boolean(),
  }),
  z.object({ kind: z.literal('checked'), outcome }),
  z.object({ kind: z.literal('stopped') }),
  z.object({ kind: z.literal('failed'), code: text, message: text, hint: text }),
]);

/** One message from a worker about a job. A job's first message is `taken`, and its last is `result`. */
export const messageSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('taken'), worker: text }),
  z.object({
    kind: z.literal('event'),
    event: journalEventSchema.check(
      z.refine(({ type }) => ATTEMPT_EVENTS.has(type), 'expected an event of an attempt'),
    ),
  }),
  z.object({
    kind: z.literal('activity'),
    activity: z.object({ kind: z.enum(['text', 'tool', 'notice', 'prompt']), text }),
  }),
  z.object({ kind: z.literal('spending'), spending: spendingSchema }),
  z.object({
    kind: z.literal('inspection'),
    inspection: z.object({ violations: z.array(violationSchema), byproducts: texts }),
  }),
  z.object({ kind: z.literal('hidden'), command: text, output: text }),
  z.object({ kind: z.literal('parcel'), ref: hiddenRef, commit: gitId, tree: gitId }),
  z.object({ kind: z.literal('result'), result }),
]);

export type Message = z.infer<typeof messageSchema>;
export type Result = z.infer<typeof result>;
