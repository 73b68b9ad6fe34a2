import type { AgentActivity, AgentResult, Spending } from '@ci/agent';
import { claimSchema, isRecord, type Violation } from '@ci/schema';
import type { Measurement } from '@ci/schema/internal';
import {
  type AgentRef,
  agentRefSchema,
  callerSchema,
  checkResultSchema,
  concernSchema,
  denialSchema,
  evidenceSchema,
  fieldsOf,
  gateFindingSchema,
  measurementSchema,
  protectionSchema,
  reviewSchema,
  spendingSchema,
  stepSchema,
  verdictSchema,
  violationSchema,
  workSchema,
} from '@ci/schema/internal';
import * as z from 'zod/mini';
import { checkSchema } from './check.js';
import type { Emit } from './event-log.js';
import type { AttemptSettings } from './settings.js';

/** Runs attempts, for every kind of step. */
export interface Executor {
  /**
   * Returns undefined if the attempt was stopped before an agent began, or if it only recorded finished work
   * whose runner had failed. The next call proves that work.
   */
  run(spec: AttemptSpec, io: AttemptIo): Promise<Candidate | undefined>;
}

const text = z.string();
const texts = z.array(text);
const number = z.number();
const flag = z.optional(z.boolean());
const results = z.array(checkResultSchema);

/** Evidence, with a digest of the files and settings that it holds for. */
const gathered = z.lazy(() => z.object({ ...fieldsOf(evidenceSchema), digest: text }));

export const attemptSpecSchema = z.lazy(() =>
  z.object({
    step: stepSchema,
    attempt: number,
    /** The agent that does the work, unless the attempt resumes after its work. */
    agent: agentRefSchema,
    /** Whether an attempt has been rejected since the step was last done. */
    wasRejected: flag,
    env: fieldsOf(checkSchema).env,
    checks: z.array(checkSchema),
    /** Set for the last step to land: all checks of the run's result. They can begin as soon as its tree is known. */
    finalChecks: z.optional(z.array(checkSchema)),
    /** Whether claimed work may go unchecked to the landing queue, which checks it together with what lands before it. */
    mayLeaveChecks: flag,
    /** Whether such work may join the queue while its cross runs go on. */
    mayLeaveEvidence: flag,
    /** The checks that no other step has. */
    soleChecks: texts,
    /** Whether the checks should run on the step's old tree before they are needed there. */
    checksOldTree: flag,
    /** Whether work whose mutants survive may go back to its agent. */
    mayReturnMutants: flag,
    /** Whether the shared checks are known to pass on the step's old tree. */
    wereChecksPassing: flag,
    /** Whether the existing tests are frozen if the shared checks fail on the step's old tree. */
    mayFreezeTests: flag,
    settings: z.custom<AttemptSettings>(isRecord),
    /** What earlier attempts did, and why they did not finish the step. */
    past: z.object({
      work: z.optional(workSchema),
      results,
      verdict: z.optional(verdictSchema),
      history: z.array(
        z.object({
          attempt: number,
          summary: text,
          files: texts,
          fileCount: number,
          result: z.optional(text),
          isUndone: flag,
        }),
      ),
      progress: claimSchema.shape.progress,
      touched: z.nullable(texts),
      concerns: z.optional(z.array(concernSchema)),
      evidence: z.optional(gathered),
      frozenEdits: z.optional(z.array(violationSchema)),
      gateFindings: z.optional(z.array(gateFindingSchema)),
    }),
    /** The results of the step's checks before the run's first agent. A failure is left out once that check has passed. */
    baseline: results,
    /** Whether to run the checks before the agent, because this is the run's first attempt. */
    takesBaseline: flag,
    /** A sample of the tool calls that have been denied in this start. */
    denials: z.array(denialSchema),
    /** The commit or checkpoint from before the step's work. Absent if that work has not begun. */
    base: z.optional(text),
    /**
     * What the cross runs compare the work with, and when that work began. It is later than `base` for a
     * step that was reopened in place. Both are absent if the work has not begun.
     */
    old: z.object({ base: z.optional(text), since: z.optional(number) }),
    /** Whether the old tree is a merge with open conflicts. A check that fails on it shows nothing. */
    isOldConflicted: flag,
    /** For a try: where the number stands, the earlier tries, and how the measure failed on the last. */
    search: z.optional(
      z.object({
        standing: text,
        isNoisy: flag,
        tries: z.array(
          z.object({ attempt: number, idea: text, isKept: z.boolean(), result: text }),
        ),
        failure: z.optional(text),
      }),
    ),
    /** The steps that this step depends on. */
    dependencies: z.array(z.object({ name: text, summary: z.optional(text), files: texts })),
    /** The names of the steps whose unproven work is in the step's files. */
    unproven: z.optional(texts),
    /** What has been merged into the step's files since the step began. */
    merge: z.optional(
      z.object({ incoming: z.optional(text), others: texts, conflicts: texts, messages: texts }),
    ),
    protection: z.object({
      agreed: z.optional(z.object({ ...fieldsOf(protectionSchema), checkpoint: text })),
      byproducts: texts,
      violations: z.array(violationSchema),
      uncheckedSteps: texts,
    }),
    /** Set when an open attempt is resumed: the stage that it had reached. */
    resume: z.optional(
      z.discriminatedUnion('stage', [
        z.object({
          stage: z.literal('agent'),
          checkpoint: z.optional(text),
          /** When the agent began, and its last words if it finished. */
          since: number,
          finishedWith: z.optional(text),
          spending: spendingSchema,
          caller: z.optional(callerSchema),
        }),
        z.object({
          stage: z.literal('proof'),
          work: workSchema,
          review: z.optional(reviewSchema),
          checks: results,
        }),
      ]),
    ),
  }),
);

/** The whole input of one attempt. It is plain JSON, and refers to file contents by git ids. */
export type AttemptSpec = z.infer<typeof attemptSpecSchema>;

/** What an attempt needs from the coordinator, which JSON cannot carry. */
export interface AttemptIo {
  /** Aborts when the run stops, or the user restarts the attempt. */
  signal: AbortSignal;
  emit: Emit;
  onActivity(this: void, activity: AgentActivity | { kind: 'prompt'; text: string }): void;
  /** Called after each agent and each round of checks, since both can change protected files and settings. */
  onInspection(inspection: Inspection): Promise<void>;
  /** Called once the agent's claim of completion lacks nothing but its proof. */
  onClaim?(): void;
  /** Whether the work stands on other work that has been rejected, so that no proof of it would count. */
  isProofMoot?(): boolean;
  /** Measures a try's tree against the branch. Returns undefined if that was cut short. */
  measure?(tree: string): Promise<Measurement | undefined>;
  /** Reads the user's notes for the step. A reviewer gets only those that the agent was given. */
  readNotes(reader: 'agent' | 'reviewer'): string[];
  /**
   * Waits until a reviewer is available. Returns undefined if a review is no longer wanted, or
   * cannot be paid for.
   */
  chooseReviewer(): Promise<AgentRef | undefined>;
  spend(call: PaidCall): Promise<AgentResult>;
  /** Notes that an agent has finished whose files could not be saved, so that the next start does not pay for another. */
  keepResult?(result: AgentResult): void;
}

/** Runs an agent with its share of the cost cap, which is undefined when there is no cap. */
export type PaidCall = (account: {
  shareUsd: number | undefined;
  onSpending: (spending: Spending) => void;
}) => Promise<AgentResult>;

/** The result of comparing the protected files with what was agreed. */
export interface Inspection {
  violations: Violation[];
  /** New files that match a protected pattern, and that a check has turned out to write. */
  byproducts: string[];
}

export const candidateSchema = z.lazy(() =>
  z.object({
    attempt: number,
    tree: text,
    work: workSchema,
    /** The commands that must pass. `checks` holds the results of those that have run. */
    required: texts,
    checks: results,
    /** Whether the checks are left to the landing queue. The candidate is then proven only once it has landed. */
    isUnchecked: flag,
    /** For work with no claim: the checks that failed before the step began, and pass now. */
    fixedChecks: z.optional(texts),
    /** The checks that still cannot be found, although the agent was told that they were missing. */
    stillMissing: z.optional(texts),
    concerns: z.optional(z.array(concernSchema)),
    /** Absent if there is no check, if the checks have not passed, or with `--evidence off`. */
    evidence: z.optional(gathered),
    /** Whether a try has left the branch's files as they are. */
    isUnchanged: flag,
    /** For a try whose checks have passed: what it measured, and the tests that it has changed. */
    measurement: z.optional(measurementSchema),
    changedTests: z.optional(texts),
    /** Whether the work goes back to its agent, for the mutants that survived. */
    isReturned: flag,
    /** The changes to a measure, and to tests that are frozen while the checks fail without the work. */
    frozenEdits: z.optional(z.array(violationSchema)),
    violations: z.array(violationSchema),
    /** What may not land. */
    gateFindings: z.optional(z.array(gateFindingSchema)),
    /** The files that still hold conflict markers. */
    conflicts: texts,
    review: z.optional(reviewSchema),
    /** Whether the checks or the review were stopped, or never allowed to begin. */
    isCutShort: flag,
  }),
);

/** What an attempt returns: a tree of files, with the checks and the verdict that were given on it. */
export type Candidate = z.infer<typeof candidateSchema> & {
  /**
   * Set while the cross runs of an unchecked candidate go on. It gives the candidate with its evidence, or
   * undefined if the work is in doubt and may not land. A worker's candidate never has it.
   */
  pending?: Promise<Candidate | undefined>;
};
