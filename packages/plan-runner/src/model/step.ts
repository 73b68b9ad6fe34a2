import { join } from 'node:path';
import type { StepOutline } from '@ci/schema';
import type { AgentChoice, AgentType } from '@ci/schema/internal';

/** A goal, a phase or a pipeline's step, as the engine runs it. Plain JSON. */
export interface Step extends StepOutline {
  task: string;
  /** The shell command that does the step's work, if no agent does. */
  command?: string;
  policy: StepPolicy;
  /** The template of the agent's prompt, and the values from the step's source that the prompts show. */
  briefing: { template: 'goal' | 'phase' | 'step'; view: object };
  /** The step's name at the front of the run's reason. Present if the run has other steps. */
  heading?: string;
  /** Set if the user asked for the step to be done again, with the reason to record. */
  redo?: string;
  /** The step's own folder in the workspace. */
  folder: string;
  statusFile: string;
  todoFile: string;
  workingDir: string;
  /** Where the reviewer's verdict is written. */
  verdictFile: { path: string; title: string };
}

/** What differs between goals, phases and pipeline steps. The engine never asks which of them it is running. */
export interface StepPolicy {
  /**
   * `claim`: the agent must claim completion. `claim-or-proof`: a review, or a check that the work has turned
   * from failing to passing, will do instead. `artifacts`: no claim is needed, unless the agent was hindered.
   */
  doneWhen: 'claim' | 'claim-or-proof' | 'artifacts';
  /** How many attempts the step gets in each start. Without this, only the run's limits apply. */
  maxAttempts?: number;
  /** How many agents, or reviewers, may end badly in a row. */
  maxCrashes: number;
  /** Whether a failed check ends the step, even if attempts are left. */
  haltsOnFailure?: boolean;
  /** Whether each attempt begins in a new folder, with nothing from the previous attempt. */
  startsClean?: boolean;
  /** A change to one of these files does not count as work. */
  bookkeepingFiles: string[];
  /** Whether the step has no check of its own, but only those that every step must pass. */
  hasOnlySharedChecks?: boolean;
  verify: boolean;
  /**
   * Whether work that raises a concern is reviewed even without `verify`. Otherwise that work
   * counts as unverified.
   */
  reviewsConcerns?: boolean;
  /** Whether a run's first agent waits for the checks to run on the files as they are. */
  waitsForBaseline?: boolean;
  /** Whether a stranger may have written the title, as with an issue's. Such a title must close no issue. */
  hasUntrustedTitle?: boolean;
  agents: Agents;
  timeoutMs: number;
  /** The words that messages use for an attempt and for the text of the task. */
  words: { attempt: string; task: string };
}

/**
 * The agents that work on a step, review it, and take it over after two rejections. Each list is in
 * order of preference.
 */
export type Agents = Record<'work' | 'review' | 'escalate', AgentRef[]>;

/** An agent of the config, with the model that it is to use. */
export interface AgentRef extends AgentChoice {
  /** Absent for a custom agent that the host program supplies. */
  type?: AgentType;
  /** The program to run, if a pipeline overrides the usual one. */
  command?: string;
}

/** The folder that keeps the step's versions of conflicting files, from before a merge. */
export function ownVersionsDir({ workingDir }: Step): string {
  return join(workingDir, 'before-merge');
}
