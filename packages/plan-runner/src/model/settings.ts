import type { Config, RunOptions } from '@ci/schema';
import type { Agents, Measure, RunValues } from '@ci/schema/internal';

/** Where a setting's value comes from, weakest first. `detected` is what `auto` has filled in. */
export type SettingSource = 'default' | 'detected' | 'user' | 'project' | 'workspace' | 'option';

/** Each option of a run, with the value that it has and the strongest layer that gives it. */
export type SourcedSettings = {
  [Key in keyof RunOptions]-?: { value: RunOptions[Key]; source: SettingSource };
};

/** Every row of the table of settings, merged once, and what follows from them. A step's policy overrides them. */
export interface Settings extends Omit<RunValues, 'branch' | 'sandbox' | 'hiddenChecks'> {
  /** The run's branch. Absent for a run in place. */
  branch?: string;
  /** How the branch's commits are made. `name` is the workspace's name. */
  commit: NonNullable<Config['commit']> & { name: string };
  /** The git remote from which a fresh clone picks up the run's branch. */
  forgeRemote: string;
  /** Whether steps work outside the project's own files, so that other runs may go on at the same time. */
  isApart: boolean;
  checkJobs: number;
  /** The commands of the hidden checks, by the labels that stand for them among a step's checks. */
  hiddenChecks: Record<string, string>;
  /** Absent when commands run unconfined. */
  sandbox?: { hosts: string[]; allowEnv?: string[]; allowRead?: string[] };
  /** Present if the goal is a number. */
  measure?: Measure;
  skipPermissions: boolean;
  agents: Agents;
  verify: boolean;
  reviewsDoubts: boolean;
  /** Whether work that answers a note is reviewed. It is not if a program gives its own agent, which may be unable to review. */
  reviewsFeedback: boolean;
  /** Whether existing tests are frozen for a step whose shared checks fail before its work. */
  freezesFailingTests: boolean;
  /** Whether this start has detected the checks, so that the user has not chosen them. */
  hasDetectedChecks?: boolean;
  verification: Config['verification'];
  maxCostUsd?: number;
  delayMs: number;
  retryDelayMs: number;
  timeoutMs: number;
  idleTimeoutMs: number;
  maxTimeMs?: number;
  maxWaitMs: number;
}

/** The settings that an attempt gets. The others may hold secrets. */
export type AttemptSettings = Omit<Settings, 'hiddenChecks' | 'queue' | 'remote'>;

export function sandboxOf({
  sandbox,
  allowHosts,
  allowEnv,
  allowRead,
}: RunValues): Settings['sandbox'] {
  return sandbox ? { hosts: allowHosts, allowEnv, allowRead } : undefined;
}

/** The most unproven steps that may lie beneath a step, one upon another. */
export const MAX_DEPTH_AHEAD = 3;
