import * as z from 'zod/mini';
import { claimSchema } from './claim.js';
import { exact, fieldsOf } from './fields.js';
import { runOptionsSchema } from './run-options.js';

// These schemas are lazy, because building them takes time and most commands never parse an event.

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
      /** For a timeout: whether the agent was stopped for being silent too long. */
      isIdle: z.optional(z.boolean()),
      /** For an outage: when the service has asked to be called again. */
      resetsAt: z.optional(exact),
    }),
    z.object({ kind: z.literal('usage-limit'), message: text, resetsAt: z.optional(exact) }),
    z.object({
      kind: z.literal('fatal'),
      message: text,
      hint: text,
      /**
       * Whether the error may be temporary, as when the agent is updating itself. It is then
       * retried if the agent has worked before.
       */
      mayPass: z.optional(z.boolean()),
    }),
  ]),
);

/** Something in a step's work that may not land. It names the place, and never the value. */
export const gateFindingSchema = z.lazy(() =>
  z.object({
    path: text,
    line: z.optional(number),
    /** What is wrong there, as in `holds the value of API_KEY`. */
    reason: text,
    /** Whether it has been taken out of the files, since those go to workers through a remote. */
    isRemoved: z.optional(z.boolean()),
  }),
);

export const denialSchema = z.lazy(() => z.object({ call: text, rules: texts }));

export const tokenUsageSchema = z.lazy(() =>
  z.object({
    model: text,
    /** The input tokens that were neither read from the cache nor written to it. */
    inputTokens: number,
    outputTokens: number,
    cacheReadTokens: number,
    cacheWriteTokens: number,
  }),
);

/** What one call of an agent has spent. */
export const spendingSchema = z.lazy(() =>
  z.object({
    /** The cost, or null if the call cannot be priced. */
    costUsd: z.nullable(number),
    /** Whether the agent gave no total, so that only the requests which were seen are counted. */
    isLowerBound: z.optional(z.boolean()),
    usage: z.optional(z.array(tokenUsageSchema)),
  }),
);

/**
 * The agent that made a call. A shell command has no agent or model, and a journal of format 1
 * records neither.
 */
export const callerSchema = z.lazy(() =>
  z.object({
    agent: z.optional(exact),
    /**
     * The model that was asked for. If none was, an ended call has the model that wrote the most.
     */
    model: z.optional(text),
    /** The name of the worker that made the call, if the run has workers. */
    worker: z.optional(text),
  }),
);

/** What the runner saw of one agent's work. */
export const workSchema = z.lazy(() =>
  z.object({
    ending: endingSchema,
    ...fieldsOf(callerSchema),
    ...fieldsOf(spendingSchema),
    /** The agent's claim, but only if it was written during this attempt. */
    claim: z.optional(claimSchema),
    claimProblem: z.optional(text),
    /** What keeps the step from being done, whatever its checks say. */
    problems: z.optional(texts),
    /** Changed files that no commit of the run can hold, because they lie in a submodule. */
    strandedFiles: z.optional(texts),
    /** The files that conflict with earlier work, which the agent had dropped by going back to an older commit. */
    conflicts: z.optional(z.array(exact)),
    summary: text,
    /** A sample of the denied calls. If there were more, `denialCount` is the total. */
    denials: z.array(denialSchema),
    denialCount: z.optional(number),
    /** The first few of the changed files. `fileCount` is the total. */
    files: texts,
    fileCount: number,
    /**
     * Whether a secret was masked in one of `files`, so that the name no longer matches its file.
     */
    hasMaskedNames: z.optional(z.boolean()),
    /**
     * Only in formats 1 and 2: the files whose diff may hold a secret from the run's environment. Format 1 kept no
     * fingerprints by which to mask it.
     */
    secretFiles: z.optional(texts),
    /** The flags that would give the sandbox what the agent seems to have lacked. */
    lacks: z.optional(texts),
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
    /** Whether a failure of this check is only a warning. */
    isAdvisory: z.optional(z.boolean()),
    /** How the check ended, as text for people: `exit 1`, `timed out after 10m`. */
    ended: text,
    hasTimedOut: z.optional(z.boolean()),
    /** Whether the check never ran, because the setup before it failed. */
    hasFailedSetup: z.optional(z.boolean()),
    /** The exit code, which is absent unless the command exited by itself. */
    exitCode: z.optional(number),
    /** The end of the check's output. */
    output: text,
    durationMs: number,
    /** For a measure: the number that it printed. */
    value: z.optional(number),
    /**
     * The files that the check ran on: a git tree, or a digest of a pipeline step's work. The
     * result proves no other files.
     */
    tree: z.optional(exact),

    /**
     * For a failure in a clean checkout: the agent's files that were missing there, because git
     * ignores them.
     */
    ignoredFiles: z.optional(texts),
    /** Whether the check failed, and then passed when it was run again. */
    isFlaky: z.optional(z.boolean()),
    /**
     * Why the check could not run: its command is missing, the file that the command runs is
     * missing, or the sandbox denied it a write.
     */
    missing: z.optional(z.enum(['command', 'file', 'access'])),
    /** For a failure in the sandbox: the flags that would give it the secret which the check seems to have lacked. */
    lacks: z.optional(texts),
    /**
     * Whether the check is hidden from the agent. The journal then has a label in place of its
     * command, and a digest in place of its output.
     */
    isHidden: z.optional(z.boolean()),
    outputDigest: z.optional(exact),
    /** The name of the worker that ran the check, if the run has workers. */
    worker: z.optional(text),
  }),
);

export const concernSchema = z.lazy(() =>
  z.object({
    kind: z.enum([
      'test-deleted',
      'test-skipped',
      'test-changed',
      'check-changed',
      'mutant-survived',
      'suppressed',
    ]),
    path: text,
    /** For a mutant: the number of its line when the step was done, and the start of that line's text. */
    line: z.optional(number),
    code: z.optional(text),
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
    /** The tree of files that the reviewer judged. */
    tree: z.optional(exact),
  }),
);

/** The outcomes from worst to best. A run's outcome is the worst that any of its steps has. */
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
/** Something in a step's work that may not land. */
export type GateFinding = z.infer<typeof gateFindingSchema>;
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

/** Whether an agent failed in a way that uses up an attempt, and is retried after a backoff. */
export function isCrash({ kind }: Ending): boolean {
  return kind === 'crash' || kind === 'timeout' || kind === 'context-overflow';
}
