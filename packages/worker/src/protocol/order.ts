import type { AttemptSpec } from '@ci/plan-runner/internal';
import {
  checkResultSchema,
  concernSchema,
  DEPTHS,
  denialSchema,
  MODES,
  protectionSchema,
  reviewSchema,
  stepSchema,
  verdictSchema,
  violationSchema,
  workSchema,
} from '@ci/schema/internal';
import * as z from 'zod/mini';
import { flag, gitId, hiddenRef, number, plainName, relativePath, text, texts } from './fields.js';
import { NO_AGENT } from './keys.js';

const variables = z.record(text.check(z.startsWith('CLAUDE_ITERATE_')), text);
const results = z.array(checkResultSchema);
const agent = z.object({ name: text, model: z.optional(text) });
const sandbox = z.optional(z.object({ hosts: texts }));

const check = z.object({
  command: text,
  step: text,
  attempt: number,
  env: variables,
  timeoutMs: number,
  list: texts,
  index: number,
  retries: number,
  hiddenCommand: z.optional(text),
});

const step = z.extend(stepSchema.def.getter(), {
  key: relativePath,
  task: text,
  policy: z.object({
    doneWhen: z.enum(['claim', 'claim-or-proof']),
    maxCrashes: number,
    bookkeepingFiles: texts,
    hasOnlySharedChecks: flag,
    verify: z.boolean(),
    reviewsConcerns: flag,
    hasUntrustedTitle: flag,
    agents: z.object({ work: z.array(agent), review: z.array(agent), escalate: z.array(agent) }),
    timeoutMs: number,
    words: z.object({ attempt: text, task: text }),
  }),
  briefing: z.object({ template: z.enum(['goal', 'phase']), view: z.looseObject({}) }),
  folder: text,
  statusFile: text,
  todoFile: text,
  workingDir: text,
  verdictFile: z.object({ path: text, title: text }),
});

const pastAttempt = z.object({
  attempt: number,
  summary: text,
  files: texts,
  fileCount: number,
  result: z.optional(text),
  isUndone: flag,
});

const spec: z.ZodMiniType<AttemptSpec> = z.object({
  step,
  attempt: number,
  agent,
  env: variables,
  checks: z.array(check),
  finalChecks: z.optional(z.array(check)),
  mayLeaveChecks: flag,
  settings: z.object({
    branch: z.optional(text),
    commit: z.object({ template: z.optional(text), name: text }),
    mode: z.enum(MODES),
    protect: texts,
    freeze: texts,
    allow: texts,
    sandbox,
    skipPermissions: z.boolean(),
    idleTimeoutMs: number,
    verification: z.object({
      autoVerify: z.boolean(),
      resumeOnFail: z.boolean(),
      maxAttempts: number,
      depth: z.enum(DEPTHS),
      reportFilename: text,
      notifyOnVerification: z.boolean(),
    }),
  }),
  past: z.object({
    work: z.optional(workSchema),
    results,
    verdict: z.optional(verdictSchema),
    history: z.array(pastAttempt),
    progress: z.optional(z.object({ completed: number, total: number })),
    touched: z.nullable(texts),
    concerns: z.optional(z.array(concernSchema)),
  }),
  baseline: results,
  takesBaseline: flag,
  denials: z.array(denialSchema),
  base: z.optional(gitId),
  dependencies: z.array(z.object({ name: text, summary: z.optional(text), files: texts })),
  merge: z.optional(z.object({ others: texts, conflicts: texts, messages: texts })),
  protection: z.object({
    agreed: z.optional(z.extend(protectionSchema.def.getter(), { checkpoint: gitId })),
    byproducts: texts,
    violations: z.array(violationSchema),
    uncheckedSteps: texts,
  }),
  resume: z.optional(
    z.object({
      stage: z.literal('proof'),
      work: workSchema,
      review: z.optional(reviewSchema),
      checks: results,
    }),
  ),
});

const common = {
  id: plainName,
  run: z.object({
    id: plainName,
    /** The project's folder within the repository. */
    prefix: relativePath,
    /** The workspace's path on the coordinator. The worker replaces it with a local path. */
    workspace: text.check(z.startsWith('/')),
    setup: text,
    sandbox,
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
    /** A job makes one call at most, so a review is a job of its own. */
    reviewer: z.optional(agent),
    shareUsd: z.optional(number),
  }),
  z.object({
    ...common,
    kind: z.literal('check'),
    subject: z.object({
      tree: gitId,
      message: z.optional(text),
      needsOwnSetup: z.boolean(),
      installers: texts,
    }),
    task: z.object({ first: z.array(check), check, wantsWrites: z.boolean() }),
  }),
]);

export type Order = z.infer<typeof orderSchema>;
export type OrderOf<Kind extends Order['kind']> = Extract<Order, { kind: Kind }>;

/** The name of the agent that the job calls. */
export function agentOf(order: Order): string {
  if (order.kind === 'check') return NO_AGENT;
  return order.reviewer?.name ?? (order.spec.resume ? NO_AGENT : order.spec.agent.name);
}
