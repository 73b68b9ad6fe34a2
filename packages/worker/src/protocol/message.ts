import { candidateSchema, checkOutcomeSchema } from '@ci/plan-runner/internal';
import { type JournalEvent, journalEventSchema } from '@ci/schema';
import { fieldsOf, spendingSchema, violationSchema } from '@ci/schema/internal';
import * as z from 'zod/mini';
import { gitId, hiddenRef, text, texts } from './fields.js';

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
  'frozen.checked',
  'gate.checked',
  'evidence.started',
  'evidence.found',
  'review.started',
  'review.finished',
  'warning',
]);

const candidate = z.object({ ...fieldsOf(candidateSchema), tree: gitId });
const outcome = checkOutcomeSchema.check(
  z.refine(({ written }) => !written || gitId.safeParse(written.tree).success, 'expected a git id'),
);

const result = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('attempted'),
    candidate,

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
  z.object({ kind: z.literal('claim') }),
  z.object({ kind: z.literal('hidden'), command: text, output: text }),
  z.object({ kind: z.literal('parcel'), ref: hiddenRef, commit: gitId, tree: gitId }),
  z.object({ kind: z.literal('result'), result }),
]);

export type Message = z.infer<typeof messageSchema>;
export type Result = z.infer<typeof result>;
