import type { Metric, RunOptions, Source } from '@ci/schema';

/** A step as a start would find it. */
export interface PreviewStep {
  id: string;
  title: string;
  dependsOn: string[];
  checks: string[];
  /** The agents that would work on the step, if they differ from the run's agents. */
  agents?: string[];
}

/** What a run would do. */
export interface Preview<Step = PreviewStep> {
  kind: Source['kind'];
  /** The workspace's name. */
  name: string;
  steps: Step[];
  /**
   * The agents that would work, review and take over, each as `NAME` or `NAME:MODEL`. Absent if all
   * are plain `claude`.
   */
  agents?: { work: string[]; review: string[]; escalate: string[] };
  /** Present if the goal is a number. */
  measure?: { direction: Metric['direction']; command: string; target?: number };
  effort?: string;
  protect: string[];
  verify: boolean;
  /** The run's branch, or null if the run would work in place. */
  branch: string | null;
  /** Set if that branch would be pushed, and get a pull request. */
  pr?: true;
  setup: string | null;
  hiddenChecks?: string[];
  freeze?: string[];
  /** How the work would be tried against its checks. Absent for a pipeline. */
  evidence?: {
    mode: NonNullable<RunOptions['evidence']>;
    mutants: number;
    tests: string[];
    /** Whether work that is in doubt would be reviewed. */
    hasReviewer: boolean;
    /** Whether existing tests would be frozen if the checks fail before the work. */
    freezesFailingTests: boolean;
  };
  allow?: string[];
  /** The hosts that can be reached, if commands would run in a sandbox. */
  sandbox?: { hosts: string[]; allowEnv?: string[]; allowRead?: string[] };
  /** The branch that the work starts from, if one is given. */
  base?: string;
  /** For a run with a pull request, the CLI adds the repository and the token. */
  forge?: string;
  /** The files that the gate before landing lets through. */
  allowLand?: string[];
  /** The caps on cost and time, where they are set. */
  maxCostUsd?: number;
  maxTimeMs?: number;
  warnings: string[];
}
