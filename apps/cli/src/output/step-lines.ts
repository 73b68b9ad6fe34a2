import { oneLine, printable } from '@ci/files';
import { clip, listSome, plural } from '@ci/schema';
import {
  hasManySteps,
  isSettled,
  nameOf,
  type RunState,
  rankByEvidence,
  type StepState,
} from '@ci/status/internal';
import { someLines, tally } from './lists.js';
import type { Colors } from './print.js';

const MAX_PHASES = 12;
const MAX_CHECKS = 6;
const MAX_ISSUES = 4;
const MAX_OUTPUT_LINES = 8;

export const MARKS: Record<StepState['status'], [mark: string, color: keyof Colors]> = {
  completed: ['✓', 'green'],
  error: ['✗', 'red'],
  failed: ['✗', 'red'],
  stalled: ['■', 'yellow'],
  blocked: ['■', 'yellow'],
  limit: ['■', 'yellow'],
  interrupted: ['■', 'yellow'],
  running: ['▶', 'cyan'],
  pending: ['·', 'dim'],
  skipped: ['–', 'dim'],
};

const QUEUED = { waiting: 'waiting to land', checking: 'being checked for landing' };

/** Whether a step has started, and has then ended without being completed or skipped. */
function hasEndedBadly(step: StepState): boolean {
  return !isSettled(step) && step.status !== 'pending' && step.status !== 'running';
}

/**
 * Chooses at most `limit` phases to show, in the plan's order, and summarises the rest. Running and
 * failed phases are chosen first, then pending ones, then the last ones that are done.
 */
export function choosePhases(
  steps: StepState[],
  limit: number,
): { shown: StepState[]; rest?: string } {
  if (steps.length <= limit) return { shown: steps };
  const byPriority = [
    ...steps.filter(({ status }) => status === 'running'),
    ...steps.filter(hasEndedBadly),
    ...steps.filter(({ status }) => status === 'pending'),
    ...steps.filter(isSettled).reverse(),
  ];
  const chosen = new Set(byPriority.slice(0, limit - 1));
  const left = steps.filter((step) => !chosen.has(step)).map(({ status }) => status);
  return { shown: steps.filter((step) => chosen.has(step)), rest: `and ${tally(left)}` };
}

/** What a phase that has not begun is waiting for. */
export function describeWait({ dependsOn }: StepState, { steps }: RunState): string {
  const unmet = steps
    .filter((it) => !isSettled(it) && dependsOn.includes(it.id))
    .map(({ id }) => id);
  return unmet.length > 0 ? `waits for ${listSome(unmet, 5)}` : 'ready';
}

/** One line for each phase's status, with details under any phase that has ended badly. */
export function phaseLines(run: RunState, colors: Colors): string[] {
  const { shown, rest } = choosePhases(run.steps, MAX_PHASES);
  const lines = shown.flatMap((step) => {
    const { status, attempts, key } = step;
    const [mark, color] = MARKS[status];
    const remarks = [
      status === 'running' && run.isPaused && !step.stage
        ? 'paused'
        : status === 'running' && step.queued
          ? QUEUED[step.queued]
          : status === 'pending'
            ? describeWait(step, run)
            : status !== 'completed' && status,
      attempts > 1 && plural(attempts, 'attempt'),
    ].filter(Boolean);
    const head = `${colors[color](mark)} ${clip(oneLine(nameOf(step)), 100)}${remarks.length > 0 ? colors.dim(` (${remarks.join(', ')})`) : ''}`;
    if (!hasEndedBadly(step) || status === 'interrupted') return head;
    const { path } = run.worktrees[key] ?? step;
    const details = [
      ...(step.results.some(({ passed }) => !passed) ? checkLines(step, colors) : []),
      ...(step.verdict?.verdict === 'fail' ? reviewLines(step, colors) : []),
      ...(path ? [colors.dim(`Its work is in ${oneLine(path)}`)] : []),
    ];
    return [head, ...details.map((line) => `    ${line}`)];
  });
  return rest ? [...lines, rest] : lines;
}

export function checkLines(
  { checks, results }: Pick<StepState, 'checks' | 'results'>,
  { green, red, dim }: Colors,
): string[] {
  if (checks.length === 0) return ['none'];
  return checks.flatMap((check) => {
    const command = oneLine(check);
    const result = results.find((it) => it.command === check);
    if (!result) return [`· ${command} (not run)`];
    if (result.passed) return [`${green('✓')} ${command}`];
    const output = printable(result.output)
      .split('\n')
      .filter((line) => line.trim() !== '');
    return [
      `${red('✗')} ${command} (${oneLine(result.ended)})`,
      ...output.slice(-MAX_OUTPUT_LINES).map((line) => dim(`  ${clip(line, 120)}`)),
    ];
  });
}

export function reviewLines({ verdict }: StepState, { green, red }: Colors): string[] {
  if (!verdict) return ['none'];
  const summary = clip(oneLine(verdict.summary), 300);
  if (verdict.verdict === 'pass') return [`${green('✓')} ${summary}`];
  const issues = verdict.issues
    .slice(0, MAX_ISSUES)
    .map((issue) => `  - ${clip(oneLine(issue), 200)}`);
  return [`${red('✗')} ${summary}`, ...issues];
}

/** Names the checks that the done steps have passed. */
export function passedCheckLines({ steps }: RunState, { green }: Colors): string[] {
  const results = steps.flatMap((it) => (it.status === 'completed' ? it.results : []));
  const commands = [...new Set(results.flatMap(({ command, passed }) => (passed ? command : [])))];
  const lines = commands.map((it) => `${green('✓')} ${oneLine(it)}`);
  return someLines(lines, MAX_CHECKS);
}

/** Says what saw each done step. Those that no check saw come first. */
export function evidenceLines(run: RunState, colors: Colors): string[] {
  const ranked = rankByEvidence(run.steps);
  const lines = ranked.slice(0, MAX_PHASES).map(({ step, level, text }) => {
    const line = oneLine(hasManySteps(run) ? `${step.label ?? step.id}. ${text}` : text);
    return level === 'none' ? colors.yellow(line) : line;
  });
  const rest = ranked
    .slice(MAX_PHASES)
    .map(({ level }) => (level === 'none' ? 'unverified' : level));
  return rest.length > 0 ? [...lines, `and ${tally(rest)}`] : lines;
}
