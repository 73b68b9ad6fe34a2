import * as z from 'zod/mini';
import {
  checkResultSchema,
  conclusionSchema,
  decisionSchema,
  reportSchema,
  reviewSchema,
} from './attempt.js';
import { fieldsOf, timestamp } from './fields.js';
import { runOptionsSchema } from './run-options.js';

const text = z.string();
const texts = z.array(text);
const number = z.number();

const stepSchema = z.lazy(() =>
  z.object({
    /** As it is written. Events name their step by it. */
    id: text,
    /** What stays the same from start to start, when the plan is renumbered. */
    key: text,
    /** `Phase 2`, or a pipeline step's id. A goal has none. */
    label: z.optional(text),
    title: text,
    dependsOn: texts,
    checks: texts,
    /** Of the task's text, to tell when it was edited. */
    digest: text,
    /** Whether a shell command does its work, and no agent. */
    isCommand: z.optional(z.boolean()),
    /** Whether its heading says that it is done. */
    isMarkedDone: z.optional(z.boolean()),
    /** Why it is passed over, unless it is done: that mark, or `--from`. */
    skip: z.optional(z.enum(['marked', 'from'])),
    /** How far another tool had come. It applies only the first time that a run meets the step. */
    imported: z.optional(z.object({ attempts: number, done: z.boolean() })),
  }),
);

/** What a run's steps were read from. Paths are relative to the project. */
const sourceSchema = z.lazy(() =>
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('goal') }),
    z.object({ kind: z.literal('plan'), file: text, progress: z.optional(text) }),
    z.object({
      kind: z.literal('pipeline'),
      file: text,
      /** A workspace may hold several runs of its pipeline. */
      pipelineId: text,
      inputDigest: text,
      /** Absolute. It holds the steps' folders. */
      folder: text,
      isolation: z.enum(['bubblewrap', 'copy']),
    }),
  ]),
);

/** What an agent must not change on its way to done. */
const termsSchema = z.lazy(() =>
  z.object({
    settings: z.array(z.object({ name: text, digest: text, shown: text })),
    protect: texts,
    /** The digest of each protected file, by path. */
    files: z.record(text, text),
  }),
);

/** One way in which the terms are no longer as agreed. */
const breachSchema = z.lazy(() =>
  z.object({ kind: z.enum(['file', 'setting']), name: text, change: text }),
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

const inAttempt = { step: text, attempt: number };

/** One line of a journal. */
export const journalEventSchema = z.lazy(() =>
  z.discriminatedUnion('type', [
    event('run.started', {
      name: text,
      pid: number,
      /** Marks every process that this start spawns, so that the next one can end leftovers. */
      mark: text,
      source: sourceSchema,
      steps: z.array(stepSchema),
      /** Absent when it works in place. */
      branch: z.optional(text),
      parallel: number,
      options: runOptionsSchema,
      maxIterations: z.optional(number),
      promptDigest: z.optional(text),
      log: text,
    }),
    // With a step, these are about the protected files in its worktree.
    event('terms.agreed', { step: z.optional(text), terms: termsSchema, checkpoint: text }),
    event('terms.checked', {
      step: z.optional(text),
      /** The step whose agent or checks have just ended. */
      after: z.optional(text),
      breaches: z.array(breachSchema),
      byproducts: texts,
    }),
    event('branch.opened', { name: text, base: text, tip: text }),
    event('setup.started', { step: text, command: text }),
    event('step.placed', { step: text, path: text, base: text }),
    // Each of the next pairs says what is about to be done, so that a crash between them is safe.
    event('step.merging', {
      step: text,
      /** The branch's commit, and the step's work merged with it. */
      base: text,
      tree: text,
      /** The keys of the steps that landed meanwhile. */
      mergedWith: texts,
      conflicts: texts,
      messages: texts,
    }),
    event('step.merged', { step: text }),
    event('step.landing', { step: text, commit: text }),
    event('step.landed', { step: text, commit: text, parent: text }),
    /** With the files that still hold conflict markers. */
    event('conflicts.checked', { step: text, conflicts: texts }),
    /** A pipeline step's new folder, and where its last one is kept. */
    event('folder.prepared', {
      step: text,
      path: text,
      kept: z.optional(text),
      durationMs: number,
    }),
    /** Closes an attempt that turned out not to hold. One that is not to blame is given back. */
    event('attempt.faulted', { step: text, problem: text, isBlameless: z.boolean() }),
    event('step.delivered', {
      step: text,
      changes: changesSchema,
      artifacts: z.array(z.object({ name: text, path: text })),
    }),
    event('step.reopened', { step: text, digest: text, reason: text }),
    event('attempt.started', { ...inAttempt, checkpoint: text }),
    event('agent.finished', { ...inAttempt, ...fieldsOf(reportSchema) }),
    /** The checks that are about to run, where they are not the step's own. */
    event('checks.chosen', { step: text, checks: texts }),
    event('check.started', { ...inAttempt, command: text }),
    event('check.finished', { ...inAttempt, index: number, ...fieldsOf(checkResultSchema) }),
    event('checks.finished', { step: text, checkpoint: text }),
    event('review.started', inAttempt),
    event('review.finished', { ...inAttempt, ...fieldsOf(reviewSchema) }),
    event('attempt.finished', { ...inAttempt, decision: decisionSchema }),
    event('step.finished', { step: text, ...fieldsOf(conclusionSchema) }),
    event('note.received', { id: text, text }),
    event('run.paused', {}),
    event('run.resumed', {}),
    event('run.undone', {
      /** The attempt that the files were returned to the end of; 0 is the start. */
      to: number,
      /** In a plan: the phase of that attempt, and the keys of those whose work was undone. */
      label: z.optional(text),
      keys: z.optional(texts),
      /** Checkpoints of the files just before, and just after. */
      before: text,
      checkpoint: text,
    }),
    event('warning', { step: z.optional(text), message: text }),
    event('run.finished', {
      ...fieldsOf(conclusionSchema),
      costUsd: number,
      /** Whether a check or a review stands behind every step of a completed run. */
      verified: z.boolean(),
      changes: z.optional(changesSchema),
    }),
    event('run.reset', {}),
  ]),
);

/** An event that the journal keeps. */
export type JournalEvent = z.infer<typeof journalEventSchema>;

/** What is going on this moment. Listeners and the log get it; the journal does not. */
export interface ActivityEvent {
  type: 'activity';
  time: string;
  step: string;
  kind: 'text' | 'tool';
  text: string;
}

/** Anything that a listener is told. More types may be added. */
export type RunEvent = JournalEvent | ActivityEvent;
/** The event of that type. */
export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;

/** An event before it is given its time. */
export type Untimed<Event> = Event extends unknown ? Omit<Event, 'time'> : never;

export type StepOutline = z.infer<typeof stepSchema>;
export type Source = z.infer<typeof sourceSchema>;
export type Terms = z.infer<typeof termsSchema>;
export type Breach = z.infer<typeof breachSchema>;
/** The first of the files that changed, and how many did. */
export type Changes = z.infer<typeof changesSchema>;
