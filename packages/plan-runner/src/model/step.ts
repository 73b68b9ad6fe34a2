import { join } from 'node:path';
import type { StepOutline } from '@ci/schema';
import type { AgentChoice, AgentType } from '@ci/schema/internal';

/** A goal, a phase or a pipeline's step, as the engine runs it. Plain JSON. */
export interface Step extends StepOutline {
  task: string;
  /** The shell command that does its work, if no agent does. */
  command?: string;
  policy: StepPolicy;
  /** Which prompt its agent gets, and the facts from its source that the prompts show. */
  briefing: { template: 'goal' | 'phase' | 'step'; view: object };
  /** Names it at the front of the run's reason, where the run has other steps. */
  heading?: string;
  /** Why it is to be done again, if it is done. */
  redo?: string;
  /** The folder in the workspace that is its alone. */
  folder: string;
  statusFile: string;
  todoFile: string;
  workingDir: string;
  /** Where its reviewer's verdict is written. */
  verdictFile: { path: string; title: string };
}

/** What differs between goals, phases and pipeline steps. The engine never asks which of them it is running. */
export interface StepPolicy {
  /**
   * `claim`: the agent must claim completion. `claim-or-proof`: a review, or a check that the work has turned
   * from failing to passing, will do instead. `artifacts`: no claim is needed, unless the agent was hindered.
   */
  doneWhen: 'claim' | 'claim-or-proof' | 'artifacts';
  /** How many attempts each start gives it. Without this, only the run's limits apply. */
  maxAttempts?: number;
  /** How many agents, or reviewers, may end badly in a row. */
  maxCrashes: number;
  /** Whether a failed check ends it, with attempts left or not. */
  haltsOnFailure?: boolean;
  /** Whether each attempt begins in a new folder, with nothing of the last. */
  startsClean?: boolean;
  /** A change to one of these files is not work. */
  bookkeepingFiles: string[];
  verify: boolean;
  /** Whether work that raises a concern is reviewed even without `verify`. If not, it is unverified. */
  reviewsConcerns?: boolean;
  /** Whether a run's first agent waits for the checks to run on the files as they are. */
  waitsForBaseline?: boolean;
  /** Whether a stranger may have written the title, as with an issue's. Such a title must close no issue. */
  hasUntrustedTitle?: boolean;
  agents: Agents;
  timeoutMs: number;
  /** What messages call an attempt, and the text of the task. */
  words: { attempt: string; task: string };
}

/** Who works on a step, who reviews it, and who takes it over after two rejections. Each list is in order of preference. */
export type Agents = Record<'work' | 'review' | 'escalate', AgentRef[]>;

/** An agent of the config, with the model that it is to use. */
export interface AgentRef extends AgentChoice {
  /** Absent for a program's own agent. */
  type?: AgentType;
  /** A program that a pipeline names instead of the usual one. */
  command?: string;
}

/** The text of a task, less what does not alter it: line ends, outer space and ticked boxes. */
export function normalizeTask(task: string): string {
  return task
    .replace(/\r\n?/g, '\n')
    .replace(/^([ \t]*(?:[-*+]|\d+[.)]) +)\[[xX]\]/gm, '$1[ ]')
    .trim();
}

/** Where a step's files are kept as they were before a merge that had conflicts. */
export function ownVersionsDir({ workingDir }: Step): string {
  return join(workingDir, 'before-merge');
}
