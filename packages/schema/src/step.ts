import * as z from 'zod/mini';
import { agentSchema } from './agents.js';
import { exact, fieldsOf } from './fields.js';
import { measureSchema } from './metric.js';

import { EVIDENCE_MODES } from './settings/values.js';

const text = z.string();
const texts = z.array(text);
const exacts = z.array(exact);
const number = z.number();
const flag = z.optional(z.boolean());

/** The part of a step that the journal stores. The rest is read again at each start, and may hold secrets. */
export const stepOutlineSchema = z.lazy(() =>
  z.object({
    /** The step's id as its plan or pipeline writes it. Events name their step by this id. */
    id: exact,
    /** An identity that stays the same from start to start, even if the plan is renumbered. */
    key: exact,
    /** `Phase 2`, or a pipeline step's id. A goal has none. */
    label: z.optional(text),
    title: text,
    dependsOn: exacts,
    checks: texts,
    /** A digest of the task's text, which shows whether the task has been edited. */
    digest: exact,
    /** Set if the step's goal is a number. Each attempt is then a try, which lands if it is a gain. */
    measure: z.optional(measureSchema),
    /** Whether a shell command does the step's work, instead of an agent. */
    isCommand: flag,
    /** Whether the plan marks the step as done, or as not wanted. */
    isMarkedDone: flag,
    /** Why the step is skipped if it is not already done: the plan's mark, `--from`, or that its checks pass already. */
    skip: z.optional(z.enum(['marked', 'from', 'passing'])),
    /** Set if the run added the step to its plan: for the notes with these ids, or for a merge that needs an agent. */
    added: z.optional(z.object({ kind: z.enum(['feedback', 'catch-up']), notes: exacts })),
    /**
     * The progress that another tool had made on the step. It applies only the first time that a
     * run sees the step.
     */
    imported: z.optional(z.object({ attempts: number, done: z.boolean() })),
  }),
);

export const agentRefSchema = z.lazy(() =>
  z.object({
    name: text,
    model: z.optional(text),
    /** How hard the model thinks: `A`, or `A,B` if that changes once an attempt has been rejected. */
    effort: z.optional(text),
    /** Absent for a custom agent that the host program supplies. */
    type: agentSchema.shape.type,
    /** The program to run, if a pipeline overrides the usual one. */
    command: z.optional(text),
  }),
);

const policySchema = z.lazy(() =>
  z.object({
    /**
     * `claim`: the agent must claim completion. `claim-or-proof`: a review, or a check that the work has turned
     * from failing to passing, will do instead. `artifacts`: no claim is needed, unless the agent was hindered.
     * `gain`: no claim is needed, but the step's measure must show a gain.
     */
    doneWhen: z.enum(['claim', 'claim-or-proof', 'artifacts', 'gain']),
    /** How many attempts the step gets in each start. Without this, only the run's limits apply. */
    maxAttempts: z.optional(number),
    /** How many agents, or reviewers, may end badly in a row. */
    maxCrashes: number,
    /** Whether a failed check ends the step, even if attempts are left. */
    haltsOnFailure: flag,
    /** Whether each attempt begins in a new folder, with nothing from the previous attempt. */
    startsClean: flag,
    /** Whether the step is skipped if its checks pass before any work. */
    skipsIfPassing: flag,
    /** A change to one of these files does not count as work. */
    bookkeepingFiles: texts,
    /** The checks that only this step must pass. */
    ownChecks: z.optional(texts),
    /** What becomes of work that no check sees. Absent where checks judge artifacts, which did not exist before the work. */
    evidence: z.optional(z.enum(EVIDENCE_MODES)),
    verify: z.boolean(),
    /** Whether work that is in doubt is reviewed even without `verify`. Otherwise it is unverified. */
    reviewsDoubts: flag,
    /** Whether a run's first agent waits for the checks to run on the files as they are. */
    waitsForBaseline: flag,
    /** Whether a stranger may have written the title, as with an issue's. Such a title must close no issue. */
    hasUntrustedTitle: flag,
    /** Who works, reviews, and takes over after two rejections. Each list is in order of preference. */
    agents: z.record(z.enum(['work', 'review', 'escalate']), z.array(agentRefSchema)),
    timeoutMs: number,
    /** The words that messages use for an attempt and for the text of the task. */
    words: z.object({ attempt: text, task: text }),
  }),
);

export const stepSchema = z.lazy(() =>
  z.object({
    ...fieldsOf(stepOutlineSchema),
    task: text,
    /** The shell command that does the step's work, if no agent does. */
    command: z.optional(text),
    policy: policySchema,
    /** The template of the agent's prompt, and the values from the step's source that the prompts show. */
    briefing: z.object({
      template: z.enum(['goal', 'phase', 'follow-up', 'step']),
      view: z.looseObject({}),
    }),
    /** The step's name at the front of the run's reason. Present if the run has other steps. */
    heading: z.optional(text),
    /** Set if the user asked for the step to be done again, with the reason to record. */
    redo: z.optional(text),
    /** The step's own folder in the workspace. */
    folder: text,
    statusFile: text,
    todoFile: text,
    workingDir: text,
    /** Where the reviewer's verdict is written. */
    verdictFile: z.object({ path: text, title: text }),
  }),
);

/** What the journal records about a step at each start. */
export type StepOutline = z.infer<typeof stepOutlineSchema>;
/** A goal, a phase or a pipeline's step, as the engine runs it and as workers are sent it. */
export type Step = z.infer<typeof stepSchema>;
/** What differs between goals, phases and pipeline steps. The engine never asks which of them it is running. */
export type StepPolicy = Step['policy'];
export type Agents = StepPolicy['agents'];
/** An agent of the config, with the model that it is to use. */
export type AgentRef = z.infer<typeof agentRefSchema>;
