import type { Trial } from '@ci/evidence';
import { digestText } from '@ci/files';
import type { CheckResult } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import { listedSteps, type RunState, type StepState } from '@ci/status/internal';
import * as z from 'zod/mini';
import { type Emit, hasNoAttempts, isPassedOver, stepsOf } from './event-log.js';
import type { Job } from './job.js';

export const checkSchema = z.lazy(() =>
  z.object({
    command: z.string(),
    step: z.string(),
    attempt: z.number(),
    /** The environment variables that tell the command its workspace, step and attempt. */
    env: z.record(z.string().check(z.startsWith('CLAUDE_ITERATE_')), z.string()),
    timeoutMs: z.number(),
    /** The check's position in its step's list. */
    index: z.number(),
    /** Stands for this check and all that run before it. Checks with the same key give the same result on a tree. */
    key: z.string(),
    /** The key of the check before this one, or the empty string for the first. */
    after: z.string(),
    /** How many times the check is run again if it fails. */
    retries: z.number(),
    /** For a hidden check, the command that really runs. `command` is then only a label. */
    hiddenCommand: z.optional(z.string()),
    /** Whether the check runs on files that nobody delivered, so that its output is of no interest afterwards. */
    isTrial: z.optional(z.boolean()),
    /** Whether the command must print a number. */
    isMeasure: z.optional(z.boolean()),
  }),
);

export type Check = z.infer<typeof checkSchema>;

/** One of the user's shell commands, and the step that it runs for. */
export type Command = Pick<Check, 'command' | 'step' | 'attempt' | 'env' | 'timeoutMs'>;

/** A check that has run. */
export interface Checked {
  check: Check;
  result: CheckResult;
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

/** A step's checks, and those of the other steps that its work has broken. */
export function checksOf(job: Scope, run: RunState, step: Step, attempt: number): Check[] {
  const digests = run.worktrees[step.key]?.addedChecks ?? [];
  const broken = (digests.length > 0 ? stepsOf(job, run) : []).filter(({ checks }) =>
    checks.some((command) => digests.includes(digestText(command))),
  );
  return toChecks(job, step, attempt, [...new Set([step, ...broken].flatMap((it) => it.checks))]);
}

/** The checks that the run's result must pass. The hidden ones run once, after those of the last step. */
export function checksOfResult(job: Scope, run: RunState): Check[] {
  // A step that the run has added only repeats the others' checks.
  const steps = listedSteps(run);
  const states = new Map(steps.map((state) => [state.id, state]));
  const last = steps.findLast((it) => !isPassedOver(it));
  const checks = stepsOf(job, run).flatMap((step) => {
    const state = states.get(step.id);
    if (!state) return [];
    const { attempts } = state;
    const list = !last ? (job.checks ?? []) : isPassedOver(state) ? [] : step.checks;
    const all = toChecks(job, step, attempts, list);
    const needsHidden =
      !last || step.id === last.id || all.some((it) => !isVisible(it) && namesStep(it));
    return needsHidden ? all : all.filter(isVisible);
  });
  return withoutRepeats(checks);
}

/** Removes repeated checks. Each keeps its first position, and belongs to the last step that has it. */
export function withoutRepeats(checks: Check[], keyOf = ({ key }: Check): string => key): Check[] {
  return [...new Map(checks.map((check) => [keyOf(check), check])).values()];
}

/** Identifies a check whatever its position in a list: by its command, and its step if the command reads that. */
export function identityOf(check: Pick<Check, 'command' | 'hiddenCommand' | 'step'>): string {
  return JSON.stringify([check.command, namesStep(check) && check.step]);
}

/** The lists in which these checks run: one for each check that no other follows, with all that come before it. */
export function toLists(checks: Check[]): Check[][] {
  const byKey = new Map(checks.map((check) => [check.key, check]));
  const followed = new Set(checks.map(({ after }) => after));
  const listUpTo = (check?: Check): Check[] =>
    check ? [...listUpTo(byKey.get(check.after)), check] : [];
  return checks.filter(({ key }) => !followed.has(key)).map(listUpTo);
}

/** Gives each check of one step its result, if it has one. */
export function pairUp(checks: Check[], results: CheckResult[]): Checked[] {
  return checks.flatMap((check) => {
    const result = results.find(({ command }) => command === check.command);
    return result ? { check, result } : [];
  });
}

export function isVisible({ hiddenCommand }: Check): boolean {
  return hiddenCommand === undefined;
}

/** The commands of the checks that an agent may know of. */
export function visibleCommands(checks: Check[]): string[] {
  return checks.filter(isVisible).map(({ command }) => command);
}

/** Gives each check the result that a proof has under its key, if it has one. */
export function withResultsOf(proof: Checked[], checks: Check[]): Checked[] {
  const results = new Map(proof.map(({ check, result }) => [check.key, result]));
  return checks.flatMap((check) => {
    const result = results.get(check.key);
    return result ? { check, result } : [];
  });
}

/** Runs a check until it passes or is out of retries. `once` returns undefined if the check was cut short. */
export async function withRetries(
  { retries }: Check,
  once: (isRetry: boolean) => Promise<CheckResult | undefined>,
): Promise<CheckResult | undefined> {
  for (let tries = 0; ; tries++) {
    const result = await once(tries > 0);
    if (result?.passed && tries > 0) return { ...result, isFlaky: true };
    if (!result || result.passed || result.missing || tries >= retries) return result;
  }
}

/** Tells a listener of checks that have already run. */
export function replay(checked: Checked[], listener: CheckListener | undefined): void {
  for (const { check, result } of checked) {
    listener?.started(check);
    listener?.finished(check, result);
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

/** Whether a command reads its step's id, so that its result may differ from step to step. */
export function namesStep({
  command,
  hiddenCommand = command,
}: Pick<Check, 'command' | 'hiddenCommand'>): boolean {
  return hiddenCommand.includes('CLAUDE_ITERATE_STEP');
}

/** The commands as one list, with the hidden checks last. */
function toChecks(job: Scope, step: Step, attempt: number, commands: string[]): Check[] {
  const { checkRetries: retries, hiddenChecks } = job.settings;
  const isHidden = (command: string): boolean => Object.hasOwn(hiddenChecks, command);
  const shared = { ...commandOf(job, step, attempt, ''), retries };
  return asList(
    commands
      .toSorted((a, b) => Number(isHidden(a)) - Number(isHidden(b)))
      .map((command) => ({
        ...shared,
        command,
        hiddenCommand: isHidden(command) ? hiddenChecks[command] : undefined,
      })),
  );
}

/** Makes one list of these checks, in this order. */
export function asList(checks: Omit<Check, 'index' | 'key' | 'after'>[]): Check[] {
  let key = '';
  return checks.map((check, index) => {
    const after = key;
    key += identityOf(check);
    return { ...check, index, after, key };
  });
}

/** A step's measure, as a check that is limited by how long one run has taken so far. */
export function measureOf(job: Scope, step: Step, { attempts, search }: StepState): Check[] {
  const command = commandOf(job, step, attempts, step.measure?.command ?? '');
  const usualMs = search?.runs ? search.measuringMs / search.runs : Number.POSITIVE_INFINITY;
  return asList([
    {
      ...command,
      timeoutMs: limitFor(command, usualMs),
      retries: job.settings.checkRetries,
      isMeasure: true,
    },
  ]);
}

/** The checks as a trial runs them. */
export function checksOfTrial(checks: Check[], { undone, limits }: Trial): Check[] {
  if (undone.length === 0 && !limits) return checks;
  return asList(
    checks.flatMap((check) => {
      const limit = limits?.get(check.command);
      if (!limits) return { ...check, isTrial: true };
      return limit === undefined
        ? []
        : { ...check, isTrial: true, retries: 0, timeoutMs: Math.min(limit, check.timeoutMs) };
    }),
  );
}

/** A trial or a measure may hang, so it gets this many times its usual duration, and at least `LEAST_LIMIT_MS`. */
const TIME_FACTOR = 10;
const LEAST_LIMIT_MS = 2 * 60_000;

/** Limits a check for its trials, if one of these results says how long it takes to pass. */
export function withTimeLimit(check: Check, timed: CheckResult[]): Check {
  const { durationMs = Number.POSITIVE_INFINITY } =
    timed.find((it) => it.passed && it.command === check.command) ?? {};
  return { ...check, timeoutMs: limitFor(check, durationMs) };
}

function limitFor({ timeoutMs }: Command, usualMs: number): number {
  return Math.min(timeoutMs, Math.max(LEAST_LIMIT_MS, usualMs * TIME_FACTOR));
}
