import { digestText } from '@ci/files/internal';
import type { CheckResult } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import type { Emit } from './event-log.js';
import type { Job } from './job.js';
import type { Step } from './step.js';

/** One of the user's shell commands, and the step that it runs for. Plain JSON. */
export interface Command {
  command: string;
  step: string;
  attempt: number;
  /** The variables that tell it where it is. */
  env: Record<string, string>;
  timeoutMs: number;
}

export interface Check extends Command {
  /** All of its step's checks in order, and its own place among them. It may need what an earlier one builds. */
  list: string[];
  index: number;
}

/** Is told of each check as it begins and ends. */
export interface CheckListener {
  started(check: Check): void;
  finished(check: Check, result: CheckResult): void;
}

type Scope = Pick<Job, 'project' | 'workspace' | 'steps' | 'checks'>;

export function commandOf(job: Scope, step: Step, attempt: number, command: string): Command {
  const env = {
    CLAUDE_ITERATE_WORKSPACE: job.workspace.path,
    CLAUDE_ITERATE_PROJECT: job.project.root,
    CLAUDE_ITERATE_STEP: step.id,
    CLAUDE_ITERATE_ATTEMPT: String(attempt),
    CLAUDE_ITERATE_STATUS_FILE: step.statusFile,
  };
  return { command, step: step.id, attempt, env, timeoutMs: step.policy.timeoutMs };
}

/** A step's own checks, and those of other steps that its work has broken. */
export function checksOf(job: Scope, run: RunState, step: Step, attempt: number): Check[] {
  const digests = run.worktrees[step.key]?.addedChecks ?? [];
  const others = digests.length > 0 ? job.steps.flatMap(({ checks }) => checks) : [];
  const added = others.filter((command) => digests.includes(digestText(command)));
  const list = [...new Set([...step.checks, ...added])];
  const shared = commandOf(job, step, attempt, '');
  return list.map((command, index) => ({ ...shared, command, list, index }));
}

/** The checks that the result must pass. One that many steps share runs once, for the last of them. */
export function checksOfResult(job: Scope, { steps }: RunState): Check[] {
  const states = new Map(steps.map((state) => [state.id, state]));
  const isAllSkipped = steps.every(({ status }) => status === 'skipped');
  const checks = job.steps.flatMap((step) => {
    const { status, attempts = 0 } = states.get(step.id) ?? {};
    const list = status !== 'skipped' ? step.checks : isAllSkipped ? (job.checks ?? []) : [];
    const shared = commandOf(job, step, attempts, '');
    return list.map((command, index) => ({ ...shared, command, list, index }));
  });
  return withoutRepeats(checks);
}

/** Keeps each command where it first stands, and gives it to the last step that has it. */
export function withoutRepeats(checks: Check[]): Check[] {
  return [...new Map(checks.map((check) => [check.command, check])).values()];
}

/** A listener that turns checks into events. */
export function recordingChecks(emit: Emit): CheckListener {
  return {
    started: ({ step, attempt, command }) =>
      emit({ type: 'check.started', step, attempt, command }),
    finished: ({ step, attempt, index }, result) =>
      emit({ type: 'check.finished', step, attempt, index, ...result }),
  };
}
