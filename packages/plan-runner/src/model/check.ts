import { digestText } from '@ci/files';
import type { CheckResult } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import { type Emit, hasNoAttempts } from './event-log.js';
import type { Job } from './job.js';
import type { Step } from './step.js';

/** One of the user's shell commands, and the step that it runs for. Plain JSON. */
export interface Command {
  command: string;
  step: string;
  attempt: number;
  /** The environment variables that tell the command its workspace, step and attempt. */
  env: Record<string, string>;
  timeoutMs: number;
}

export interface Check extends Command {
  /**
   * The visible checks of its step, in order. `index` is this check's position, which for a hidden
   * check is past the end. A check may need what an earlier one in the list builds.
   */
  list: string[];
  index: number;
  /** How many times the check is run again if it fails. */
  retries: number;
  /** For a hidden check, the command that really runs. `command` is then only a label. */
  hiddenCommand?: string;
}

/** Called as each check begins and ends. */
export interface CheckListener {
  started(check: Check): void;
  finished(check: Check, result: CheckResult): void;
}

type Scope = Pick<Job, 'project' | 'workspace' | 'steps' | 'checks' | 'settings'>;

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
  return toChecks(job, step, attempt, [...new Set([...step.checks, ...added])]);
}

/**
 * The checks that the run's result must pass. A check that several steps share runs once, for the
 * last of them.
 */
export function checksOfResult(job: Scope, { steps }: RunState): Check[] {
  const states = new Map(steps.map((state) => [state.id, state]));
  const isAllSkipped = steps.every(({ status }) => status === 'skipped');
  const checks = job.steps.flatMap((step) => {
    const { status, attempts = 0 } = states.get(step.id) ?? {};
    const list = status !== 'skipped' ? step.checks : isAllSkipped ? (job.checks ?? []) : [];
    return toChecks(job, step, attempts, list);
  });
  return withoutRepeats(checks);
}

/**
 * Removes repeated commands. Each keeps its first position, and belongs to the last step that has
 * it. Hidden checks come last.
 */
export function withoutRepeats(checks: Check[]): Check[] {
  const distinct = [...new Map(checks.map((check) => [check.command, check])).values()];
  return [...distinct.filter(isVisible), ...distinct.filter((check) => !isVisible(check))];
}

export function isVisible({ hiddenCommand }: Check): boolean {
  return hiddenCommand === undefined;
}

/** The commands of the checks that an agent may know of. */
export function visibleCommands(checks: Check[]): string[] {
  return checks.filter(isVisible).map(({ command }) => command);
}

/** Runs a check until it passes or is out of retries. `once` returns undefined if the check was cut short. */
export async function withRetries<Outcome extends { result: CheckResult; isFinal?: boolean }>(
  { retries }: Check,
  once: () => Promise<Outcome | undefined>,
): Promise<Outcome | undefined> {
  for (let tries = 0; ; tries++) {
    const outcome = await once();
    if (outcome?.result.passed && tries > 0)
      return { ...outcome, result: { ...outcome.result, isFlaky: true } };
    if (!outcome || outcome.result.passed || outcome.result.missing) return outcome;
    if (outcome.isFinal || tries >= retries) return outcome;
  }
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

/** A step's visible checks as they run for the baseline, which counts as attempt 0. */
export function baselineChecks(checks: Check[]): Check[] {
  return checks
    .filter(isVisible)
    .map((it) => ({ ...it, attempt: 0, env: { ...it.env, CLAUDE_ITERATE_ATTEMPT: '0' } }));
}

/** Whether no agent has worked yet, and some check still has no baseline result. */
export function lacksBaseline(run: RunState, checks: Check[]): boolean {
  return hasNoAttempts(run) && visibleCommands(checks).length > (run.baseline?.length ?? 0);
}

export function recordingBaseline(emit: Emit): CheckListener {
  return {
    started: () => undefined,
    finished: ({ step }, result) => emit({ type: 'baseline.checked', step, ...result }),
  };
}

function toChecks(job: Scope, step: Step, attempt: number, commands: string[]): Check[] {
  const { checkRetries: retries, hiddenChecks } = job.settings;
  const isHidden = (command: string): boolean => Object.hasOwn(hiddenChecks, command);
  const list = commands.filter((it) => !isHidden(it));
  const shared = { ...commandOf(job, step, attempt, ''), list, retries };
  return [...list, ...commands.filter(isHidden)].map((command, index) => {
    const hiddenCommand = isHidden(command) ? hiddenChecks[command] : undefined;
    return { ...shared, command, index, hiddenCommand };
  });
}
