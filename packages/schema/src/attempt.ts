import * as z from 'zod/mini';
import { claimSchema } from './claim.js';
import { exact, fieldsOf } from './fields.js';
import { runOptionsSchema } from './run-options.js';

// These are lazy, because most commands never parse an event, and building them takes time.

const text = z.string();
const texts = z.array(text);
const number = z.number();

export const endingSchema = z.lazy(() =>
  z.discriminatedUnion('kind', [
    z.object({ kind: z.enum(['finished', 'interrupted', 'over-budget']) }),
    z.object({
      kind: z.enum(['crash', 'timeout', 'context-overflow', 'outage', 'spend-limit']),
      message: text,
      /** For a spend limit: what a person can do about it. */
      hint: z.optional(text),
      /** For a timeout: whether it was the one for silence. */
      isIdle: z.optional(z.boolean()),
    }),
    z.object({ kind: z.literal('usage-limit'), message: text, resetsAt: z.optional(exact) }),
    z.object({
      kind: z.literal('fatal'),
      message: text,
      hint: text,
      /** Whether it is worth another try if the agent has worked before, as when it is updating itself. */
      mayPass: z.optional(z.boolean()),
    }),
  ]),
);

export const denialSchema = z.lazy(() => z.object({ call: text, rules: texts }));

export const tokenUsageSchema = z.lazy(() =>
  z.object({
    model: text,
    /** Those that were neither read from the cache nor written to it. */
    inputTokens: number,
    outputTokens: number,
    cacheReadTokens: number,
    cacheWriteTokens: number,
  }),
);

/** What one call of an agent has spent. */
export const spendingSchema = z.lazy(() =>
  z.object({
    /** Null when it cannot be priced. */
    costUsd: z.nullable(number),
    /** Whether the agent gave no total, so that only the requests which were seen are counted. */
    isLowerBound: z.optional(z.boolean()),
    usage: z.optional(z.array(tokenUsageSchema)),
  }),
);

/** Who made a call. A command has neither, and nor has a journal of format 1. */
export const callerSchema = z.lazy(() =>
  z.object({
    agent: z.optional(exact),
    /** The model that was asked for. Once the call has ended, it is otherwise the one that wrote most. */
    model: z.optional(text),
    /** The name of the worker that made it, if the run has workers. */
    worker: z.optional(text),
  }),
);

/** What the runner saw of one agent's work. */
export const workSchema = z.lazy(() =>
  z.object({
    ending: endingSchema,
    ...fieldsOf(callerSchema),
    ...fieldsOf(spendingSchema),
    /** Only a claim that was written during this attempt. */
    claim: z.optional(claimSchema),
    claimProblem: z.optional(text),
    /** What keeps the step from being done, whatever its checks say. */
    problems: z.optional(texts),
    /** Changed files that no commit of the run can hold, because they lie in a submodule. */
    strandedFiles: z.optional(texts),
    summary: text,
    /** A sample of the denied calls; `denialCount` counts them all, where they are more. */
    denials: z.array(denialSchema),
    denialCount: z.optional(number),
    /** The first of the changed files; `fileCount` counts them all. */
    files: texts,
    fileCount: number,
    /** Whether a secret was masked in one of those names, so that it no longer names its file. */
    hasMaskedNames: z.optional(z.boolean()),
    /** The files whose diff holds a secret of the run's environment, which a later reader may not know. */
    secretFiles: z.optional(texts),
    /** The end of what a command printed, if it failed. */
    output: z.optional(text),
    worked: z.boolean(),
    checkpoint: exact,
  }),
);

export const checkResultSchema = z.lazy(() =>
  z.object({
    command: text,
    passed: z.boolean(),
    /** Whether its failure is only a warning. */
    isAdvisory: z.optional(z.boolean()),
    /** For people: `exit 1`, `timed out after 10m`. */
    ended: text,
    hasTimedOut: z.optional(z.boolean()),
    /** Absent unless it exited by itself. */
    exitCode: z.optional(number),
    /** The tail of what it printed. */
    output: text,
    durationMs: number,
    /** The files that it was run on: a git tree, or a digest of a pipeline step's work. It proves no others. */
    tree: z.optional(exact),
    /** Whether it changes files every time that it runs, so that it can never see its own last change. */
    alwaysWrites: z.optional(z.boolean()),
    /** For a failure in a clean checkout: files of the agent's that were not there, because git ignores them. */
    ignoredFiles: z.optional(texts),
    /** Whether it failed, and then passed when it was run again. */
    isFlaky: z.optional(z.boolean()),
    /** Set if it failed because its command, or the file that its command runs, is not there, or the sandbox denied it a write. */
    missing: z.optional(z.enum(['command', 'file', 'access'])),
    /** Whether it is held out from the agent. The journal then has a label for its command, and a digest for its output. */
    isHidden: z.optional(z.boolean()),
    outputDigest: z.optional(exact),
    /** The name of the worker that ran it, if the run has workers. */
    worker: z.optional(text),
  }),
);

export const concernSchema = z.lazy(() =>
  z.object({
    kind: z.enum(['test-deleted', 'test-skipped', 'check-changed']),
    path: text,
    message: text,
  }),
);

/** A reviewer's answer. */
export const verdictSchema = z.lazy(() =>
  z.object({
    verdict: z.enum(['pass', 'fail']),
    summary: text,
    issues: texts,
  }),
);

export const reviewSchema = z.lazy(() =>
  z.object({
    ending: endingSchema,
    ...fieldsOf(callerSchema),
    ...fieldsOf(spendingSchema),
    answer: z.optional(verdictSchema),
    /** The files that were judged. */
    tree: z.optional(exact),
  }),
);

/** From worst to best: a run takes the first outcome that any of its steps has. */
export const OUTCOMES = [
  'error',
  'interrupted',
  'limit',
  'blocked',
  'failed',
  'stalled',
  'completed',
] as const;

/** How a step or a run ended, why, and what to do about it. */
export const conclusionSchema = z.lazy(() =>
  z.object({
    outcome: z.enum(OUTCOMES),
    reason: text,
    hint: z.optional(text),
    /** Options that the next start needs in order to get further. */
    needs: z.optional(runOptionsSchema),
  }),
);

export const decisionSchema = z.lazy(() =>
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('done'), reason: text }),
    z.object({ kind: z.enum(['continue', 'retry', 'wait']), reason: text, until: exact }),
    z.object({ kind: z.literal('stop'), ...fieldsOf(conclusionSchema) }),
  ]),
);

/** How an agent's process ended. */
export type Ending = z.infer<typeof endingSchema>;
/** A tool call that was refused, and the allow rules that would have let it through. */
export type Denial = z.infer<typeof denialSchema>;
/** The tokens that one model has read and written. */
export type TokenUsage = z.infer<typeof tokenUsageSchema>;
/** The agent and model that made a call, and the worker that it ran on. */
export type Caller = z.infer<typeof callerSchema>;
/** What a call has cost, and the tokens that it used. */
export type Spending = z.infer<typeof spendingSchema>;
/** A working agent's call: how it ended, what it claimed, and which files it changed. */
export type Work = z.infer<typeof workSchema>;
/** How one check ended. */
export type CheckResult = z.infer<typeof checkResultSchema>;
/** A change that may have weakened the proof. */
export type Concern = z.infer<typeof concernSchema>;
/** A reviewer's answer. */
export type Verdict = z.infer<typeof verdictSchema>;
/** A reviewer's call, with its verdict if it gave one. */
export type Review = z.infer<typeof reviewSchema>;
/** How a step or a run ended. Only `completed` is success. */
export type Outcome = (typeof OUTCOMES)[number];
/** How a step or a run has ended, and why. */
export type Conclusion = z.infer<typeof conclusionSchema>;
export type Decision = z.infer<typeof decisionSchema>;

/** Whether an agent went wrong in a way that costs an attempt, and is retried after a backoff. */
export function isCrash({ kind }: Ending): boolean {
  return kind === 'crash' || kind === 'timeout' || kind === 'context-overflow';
}
