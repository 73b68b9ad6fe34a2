import { attemptSpecSchema, checkTaskSchema } from '@ci/plan-runner/internal';
import { agentRefSchema, fieldsOf, stepSchema } from '@ci/schema/internal';
import * as z from 'zod/mini';
import { gitId, hiddenRef, number, plainName, relativePath, text, texts } from './fields.js';
import { NO_AGENT } from './keys.js';

// A worker hands these fields to git or makes paths of them, so it validates them more strictly than the engine does.
const spec = z
  .object({
    ...fieldsOf(attemptSpecSchema),
    base: z.optional(gitId),
    step: z.object({ ...fieldsOf(stepSchema), key: relativePath }),
  })
  .check(
    z.refine(
      ({ protection: { agreed } }) => !agreed || gitId.safeParse(agreed.checkpoint).success,
      'expected a git id',
    ),
  );

const common = {
  id: plainName,
  run: z.object({
    id: plainName,
    /** The project's folder within the repository. */
    prefix: relativePath,
    /** The workspace's path on the coordinator. The worker replaces it with a local path. */
    workspace: text.check(z.startsWith('/')),
    setup: text,
    sandbox: z.optional(
      z.object({ hosts: texts, allowEnv: z.optional(texts), allowRead: z.optional(texts) }),
    ),
    allowLand: texts,
    leaseMs: number,
  }),
  /** `base` is the commit that the job's files are changes to, and `parcel` carries those files. */
  base: gitId,
  parcel: z.object({ ref: hiddenRef, commit: gitId }),
};

/** What one job asks of a worker. */
export const orderSchema = z.discriminatedUnion('kind', [
  z.object({
    ...common,
    kind: z.literal('attempt'),
    tree: gitId,
    spec,
    notes: texts,
    /** The coordinator's secrets that the task or its commands spell out, so that the worker keeps them from the remote. */
    secrets: z.optional(z.array(z.object({ plain: text, what: text }))),
    /** A job makes one call at most, so a review is a job of its own. */
    reviewer: z.optional(agentRefSchema),
    shareUsd: z.optional(number),
  }),
  z.object({
    ...common,
    kind: z.literal('check'),
    task: z.object({ ...fieldsOf(checkTaskSchema), tree: gitId }),
  }),
]);

export type Order = z.infer<typeof orderSchema>;
export type OrderOf<Kind extends Order['kind']> = Extract<Order, { kind: Kind }>;

/** The name of the agent that the job calls. */
export function agentOf(order: Order): string {
  if (order.kind === 'check') return NO_AGENT;
  return order.reviewer?.name ?? (order.spec.resume ? NO_AGENT : order.spec.agent.name);
}
