import * as z from 'zod/mini';
import {
  callerSchema,
  checkResultSchema,
  concernSchema,
  conclusionSchema,
  decisionSchema,
  gateFindingSchema,
  reviewSchema,
  tokenUsageSchema,
  workSchema,
} from './attempt.js';
import { evidenceSchema, levelSchema, stepEvidenceSchema } from './evidence.js';
import { exact, fieldsOf, timestamp } from './fields.js';
import { measurementSchema, metricSchema } from './metric.js';
import { runOptionsSchema } from './run-options.js';
import { stepOutlineSchema } from './step.js';

const text = z.string();
const texts = z.array(text);
const exacts = z.array(exact);
const number = z.number();
const flag = z.optional(z.boolean());

/** What a run's steps were read from. Paths are relative to the project. */
const sourceSchema = z.lazy(() =>
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('goal') }),
    z.object({
      kind: z.literal('plan'),
      /** The plan's file or, with `isEach`, the glob. */
      file: exact,
      progress: z.optional(exact),
      /**
       * Whether each step is a file that matched the glob, instead of a phase of a plan. The
       * workspace keeps the list of files.
       */
      isEach: flag,
      /** The titles of the first few unticked boxes that belong to no step, and the total. */
      openBoxes: z.optional(z.object({ titles: texts, count: number })),
    }),
    z.object({
      kind: z.literal('pipeline'),
      file: exact,
      /** The id of this run. A workspace may hold several runs of its pipeline. */
      pipelineId: exact,
      inputDigest: exact,
      /** The absolute path of the parent folder of the step folders. */
      folder: exact,
      isolation: z.enum(['bubblewrap', 'copy']),
    }),
  ]),
);

/** The files and settings that an agent must not change. */
export const protectionSchema = z.lazy(() =>
  z.object({
    settings: z.array(z.object({ name: exact, digest: exact, shown: text })),
    protect: exacts,
    /** The digest of each protected or frozen file, by path. */
    files: z.record(exact, exact),
  }),
);

/** A change to a protected file or setting since the user agreed to it. */
export const violationSchema = z.lazy(() =>
  z.object({ kind: z.enum(['file', 'setting']), name: exact, change: text }),
);

/**
 * The milliseconds in which at least one step was at each activity. Each instant counts only once.
 */
const timeSpentSchema = z.lazy(() =>
  z.object({ agents: number, checks: number, setup: number, waiting: number, runner: number }),
);

const changesSchema = z.lazy(() =>
  z.object({
    files: z.array(z.object({ path: text, added: number, removed: number })),
    count: number,
  }),
);

function event<const Type extends string, Shape extends z.core.$ZodShape>(
  type: Type,
  shape: Shape,
): z.ZodMiniObject<{ type: z.ZodMiniLiteral<Type>; time: typeof timestamp } & Shape> {
  return z.object({ type: z.literal(type), time: timestamp, ...shape });
}

/** A commit from elsewhere that the run's branch must contain. */
const incomingSchema = z.lazy(() =>
  z.object({
    commit: exact,
    /** The name to show to people, such as `origin/main`. */
    name: text,
    /** Whether the commit is on the base branch, and so is no part of the work. */
    isBase: flag,
    /** If the base was rewritten: where it had been. The merge goes by that, so that what was taken out stays out. */
    rewrittenFrom: z.optional(exact),
  }),
);

const purpose = z.enum(['opening', 'try', 'closing']);
const inAttempt = { step: exact, attempt: number };

/** One line of a journal. */
export const journalEventSchema = z.lazy(() =>
  z.discriminatedUnion('type', [
    event('run.started', {
      name: exact,
      pid: number,
      /**
       * A mark on every process that this start spawns, so that the next start can end any
       * leftovers.
       */
      mark: exact,
      source: sourceSchema,
      steps: z.array(stepOutlineSchema),
      /** The run's branch, which is absent if the run works in place. */
      branch: z.optional(exact),
      parallel: number,
      options: runOptionsSchema,
      /** The options that this start had the workspace remember. */
      remembered: z.optional(exacts),
      /** The `model` setting, and the agent that it was for. */
      model: z.optional(z.object({ name: exact, agent: exact })),
      maxIterations: z.optional(number),
      maxCostUsd: z.optional(number),
      promptDigest: z.optional(exact),
      /** The number of hidden checks. Their commands are kept outside the project. */
      hiddenChecks: z.optional(number),
      log: exact,
    }),
    // If one of the next two events has a step, it is about the protected files in that step's
    // worktree.
    event('terms.agreed', {
      step: z.optional(exact),
      terms: protectionSchema,
      checkpoint: exact,
      /** If present, `terms.files` holds only what differs from the last such event, and these files are gone. */
      removedFiles: z.optional(exacts),
    }),
    event('terms.checked', {
      step: z.optional(exact),
      /** The step whose agent or checks have just ended. */
      after: z.optional(exact),
      breaches: z.array(violationSchema),
      byproducts: exacts,
    }),
    /** The step's attempt, review or checks are a job for a worker, to which a later start can attach. */
    event('job.queued', {
      step: exact,
      id: exact,
      kind: z.enum(['work', 'review', 'checks']),
      /** The agent that the job's worker must have, if any. */
      agent: exact,
      /** A digest of the checks and settings that the job's work is proven with. */
      rules: exact,
    }),
    event('job.ended', { step: exact }),
    event('branch.opened', {
      name: exact,
      base: exact,
      tip: exact,
      /** The branch that the work started from, and is meant for. */
      baseBranch: z.optional(exact),
      /** The name of what has just been merged in, if that has moved the branch. */
      merged: z.optional(text),
    }),
    event('setup.started', {
      step: exact,
      command: text,
      /**
       * Whether the step goes on meanwhile, because this setup prepares a spare worktree or a clean
       * checkout.
       */
      inBackground: flag,
    }),
    event('step.placed', {
      step: exact,
      /** The step's worktree. A step that runs on workers has none. */
      path: z.optional(exact),
      base: exact,
      /** Set if `base` is the branch's commit `from` with the unproven work of the steps with these keys. */
      ahead: z.optional(z.object({ from: exact, of: exacts })),
    }),
    /** A step that had no worktree has been given one. */
    event('step.checkedOut', { step: exact, path: exact }),
    /** The step ran ahead of one that has not landed. Its work is kept for the next start. */
    event('step.postponed', { step: exact }),
    /**
     * The step's work is waiting for its turn to land, or is being checked together with the work
     * that lands before it.
     */
    event('step.queued', { step: exact, stage: z.enum(['waiting', 'checking']) }),
    // In each of the next two pairs, the first event is written before the action and the second
    // after it, so that a run can recover from a crash between them.
    event('step.merging', {
      step: exact,
      /** The branch's commit, and the step's work merged with it. */
      base: exact,
      tree: exact,
      /** The keys of the steps that landed meanwhile. */
      mergedWith: exacts,
      /** How many they are, if not all of them are listed. */
      mergedCount: z.optional(number),
      conflicts: exacts,
      messages: texts,
      /** The digests of other steps' checks that fail with this step's work, and that it must now pass too. */
      addedChecks: z.optional(exacts),
      /** Whether the merge is proven and about to land, so that the worktree stays as it is. */
      isLanding: flag,
      /** A commit from elsewhere that is merged in. It becomes the second parent of the step's commit. */
      incoming: z.optional(exact),
    }),
    event('step.merged', { step: exact }),
    event('step.landing', { step: exact, commit: exact, parent: z.optional(exact) }),
    event('step.landed', {
      step: exact,
      commit: exact,
      parent: exact,
      /** What saw the work, if it landed in another clone. */
      level: z.optional(levelSchema),
    }),
    /** Lists the files that still hold conflict markers. */
    event('conflicts.checked', { step: exact, conflicts: exacts }),
    /** A pipeline step has a new folder. `kept` is where its previous folder is kept. */
    event('folder.prepared', {
      step: exact,
      path: exact,
      kept: z.optional(exact),
      durationMs: number,
    }),
    /**
     * Closes an attempt whose work failed later on. A blameless attempt does not count towards the
     * limit.
     */
    event('attempt.faulted', { step: exact, problem: text, isBlameless: z.boolean() }),
    event('step.delivered', {
      step: exact,
      changes: changesSchema,
      artifacts: z.array(z.object({ name: text, path: text })),
    }),
    /**
     * The run or its agent has ticked the step in the plan, so a later start must not skip the step
     * because of that mark.
     */
    event('step.marked', { step: exact, checkpoint: z.optional(exact) }),
    event('step.reopened', {
      step: exact,
      digest: exact,
      reason: text,
      /** Whether a reviewer must judge the work, since it answers a note. */
      isForNote: flag,
      /** Whether a step that has a measure goes on with its tries. Otherwise it works as any goal does. */
      resumesSearch: flag,
      /** The commit that the step is to merge. */
      incoming: z.optional(incomingSchema),
    }),
    event('step.added', {
      step: exact,
      outline: stepOutlineSchema,
      reason: text,
      incoming: z.optional(incomingSchema),
    }),
    /** The step's checks pass before any work. */
    event('step.skipped', { step: exact }),
    /** The checks run once on the files as they are before any agent. */
    event('baseline.started', {
      step: exact,
      checks: texts,
      /**
       * The files before those checks. It is absent if the checks run in a clean checkout, while
       * the agents work.
       */
      checkpoint: z.optional(exact),
    }),
    event('baseline.checked', { step: exact, ...fieldsOf(checkResultSchema) }),
    event('attempt.started', { ...inAttempt, ...fieldsOf(callerSchema), checkpoint: exact }),
    /**
     * A running call's share of the cost cap, or what it has spent so far. These figures stand in
     * for the call's cost if the runner is killed.
     */
    event('call.counted', {
      step: exact,
      shareUsd: z.optional(number),
      costUsd: z.optional(number),
      usage: z.optional(z.array(tokenUsageSchema)),
      /** The last words of an agent that has finished, and whose files could not be saved. */
      finishedWith: z.optional(text),
    }),
    event('agent.finished', { ...inAttempt, ...fieldsOf(workSchema) }),
    /** The checks that are about to run, if they differ from the step's current list. */
    event('checks.chosen', { step: exact, checks: texts }),
    event('check.started', { ...inAttempt, command: text }),
    event('check.finished', { ...inAttempt, index: number, ...fieldsOf(checkResultSchema) }),
    event('checks.finished', { step: exact, checkpoint: exact }),
    /** For work with no claim: the checks that pass with it, and failed before the step began. */
    event('checks.compared', { ...inAttempt, fixed: texts }),
    /** All the concerns that the step's work now raises. */
    event('concerns.found', { step: exact, concerns: z.array(concernSchema) }),
    /** The checks are being run without the work, or on its mutants. */
    event('evidence.started', inAttempt),
    event('evidence.found', {
      ...inAttempt,
      evidence: evidenceSchema,
      /** A digest of the files and settings that the evidence holds for. */
      digest: exact,
      /** Whether the work goes back to its agent, for the mutants that survived. */
      isReturned: flag,
    }),
    /** The existing tests that the agent has changed, although they are frozen while the checks fail without its work. */
    event('frozen.checked', { step: exact, violations: z.array(violationSchema) }),
    /** What keeps the step's work from landing, if that has changed. */
    event('gate.checked', { step: exact, findings: z.array(gateFindingSchema) }),
    /** The runner measures the branch before any try (`opening`), a try against the branch, or the branch against its base. */
    event('measure.started', {
      step: exact,
      purpose,
      /** Identifies the trees that are measured. */
      key: exact,
    }),
    /** One run's number, or those of one pair of runs, with the older tree's first. */
    event('measure.read', { step: exact, values: z.array(number), durationMs: number }),
    event('measure.finished', { step: exact, purpose, ...fieldsOf(measurementSchema) }),
    /** The step's worktree is given up, with a try that was not kept. Its checkpoints remain. */
    event('step.discarded', { step: exact }),
    /** The step makes no further try, and is done. */
    event('search.ended', { step: exact, reason: text }),
    event('review.started', { ...inAttempt, ...fieldsOf(callerSchema) }),
    event('review.finished', { ...inAttempt, ...fieldsOf(reviewSchema) }),
    event('attempt.finished', {
      ...inAttempt,
      decision: decisionSchema,
      /** For a claim of completion that was rejected: a digest of the failure, without timings. */
      failure: z.optional(exact),
      /** Those timings, in milliseconds. */
      durations: z.optional(z.array(number)),
      /** Whether the work was judged, and did not pass. */
      isRejected: flag,
      /**
       * An agent, as `NAME` or `NAME:MODEL`, that no step may call before `until`. With no `until`,
       * it is unavailable for the rest of this start.
       */
      unavailable: z.optional(z.object({ agent: exact, until: z.optional(exact) })),
      /** The other agent that takes over the step or its review. */
      nextAgent: z.optional(exact),
    }),
    /**
     * This step waits without calling its agent, because another step has found that agent
     * unavailable.
     */
    event('step.held', { step: exact, agent: exact, until: exact }),
    event('step.finished', { step: exact, ...fieldsOf(conclusionSchema) }),
    event('note.received', {
      id: exact,
      text,
      /** The key of the one step that the note is for. */
      addressee: z.optional(exact),
      /** Whether an attempt that is under way may still finish its step. */
      sparesAttempts: flag,
      /** Whether another clone has acted on it already. */
      isAnswered: flag,
    }),
    event('run.paused', {}),
    event('run.resumed', {}),
    event('run.undone', {
      /** The files were returned to how they were after this attempt. 0 is the start of the run. */
      to: number,
      /** In a plan: the phase of that attempt, and the keys of the phases whose work was undone. */
      label: z.optional(text),
      keys: z.optional(exacts),
      /** Checkpoints of the files just before, and just after. */
      before: exact,
      checkpoint: exact,
    }),
    event('warning', {
      step: z.optional(exact),
      message: text,
      /** Set if the warning only repeats this field of `agent.finished`. */
      about: z.optional(z.literal('denials')),
    }),
    event('run.finished', {
      ...fieldsOf(conclusionSchema),
      costUsd: number,
      /** Whether more was probably spent, by calls that were killed. */
      isLowerBound: flag,
      /**
       * The amount that calls of unknown cost are charged against the cost cap. It is not part of
       * `costUsd`.
       */
      chargedUsd: z.optional(number),
      /** Whether every step of a completed run is `tested` or `reviewed`, with no concern left open. */
      verified: z.boolean(),
      /** What saw the work of each done step, of a goal or a plan. */
      evidence: z.optional(z.array(stepEvidenceSchema)),
      /** The changes that may have weakened the proof. */
      concerns: z.optional(z.array(concernSchema)),
      changes: z.optional(changesSchema),
      /** For a goal that is a number. */
      metric: z.optional(metricSchema),
      /** Where the time of this start went. */
      timeSpent: z.optional(timeSpentSchema),
      /** With `--ahead`: the most time that this start has saved, and what was spent on work that was then rejected. */
      ahead: z.optional(
        z.object({
          savedMs: number,
          wastedProofs: number,
          wastedAttempts: number,
          wastedUsd: number,
        }),
      ),
      pullRequest: z.optional(z.object({ number, url: text, isDraft: z.boolean() })),
    }),
    event('run.reset', {}),
  ]),
);

/** An event that the journal keeps. */
export type JournalEvent = z.infer<typeof journalEventSchema>;

/**
 * What an agent is doing at this moment. Listeners and the log get these events, but the journal
 * does not.
 */
export interface ActivityEvent {
  type: 'activity';
  time: string;
  step: string;
  kind: 'text' | 'tool';
  text: string;
}

/** Any event that a listener receives. More types may be added. */
export type RunEvent = JournalEvent | ActivityEvent;
/** The event of that type. */
export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;

/** An event before it is given its time. */
export type Untimed<Event> = Event extends unknown ? Omit<Event, 'time'> : never;

/** The goal, plan or pipeline that a run was made from. */
export type Source = z.infer<typeof sourceSchema>;
/** The fields that any kind of source has, so that a reader need not ask for the kind. */
export type SourceFields = Pick<Source, 'kind'> &
  Partial<
    Omit<Extract<Source, { kind: 'plan' }>, 'kind'> &
      Omit<Extract<Source, { kind: 'pipeline' }>, 'kind'>
  >;
/** The protected files and settings, as they were when the user last agreed to them. */
export type Protection = z.infer<typeof protectionSchema>;
/** A protected file or setting that changed while an agent ran. */
export type Violation = z.infer<typeof violationSchema>;
/** The first few of the files that changed, and the total. */
export type Changes = z.infer<typeof changesSchema>;
/** Where the time of one start went, in milliseconds. */
export type TimeSpent = z.infer<typeof timeSpentSchema>;
/** A commit from elsewhere that a run's branch must contain. */
export type Incoming = z.infer<typeof incomingSchema>;
