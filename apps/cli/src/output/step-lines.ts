import { oneLine, printable } from '@ci/files';
import { clip, listSome, plural } from '@ci/schema';
import { isSettled, nameOf, type RunState, type StepState } from '@ci/status/internal';
import type { Colors } from './print.js';

const MOST_PHASES = 12;
const MOST_ISSUES = 4;
const MOST_OUTPUT_LINES = 8;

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

/** Whether a step was taken up, and ended as anything but done. */
function hasEndedBadly(step: StepState): boolean {
  return !isSettled(step) && step.status !== 'pending' && step.status !== 'running';
}

/**
 * At most that many phases, in the plan's order, and a count of the rest. Those that are under way
 * or ended badly are shown first, then those that are next, then the last that were done.
 */
export function choosePhases(
  steps: StepState[],
  most: number,
): { shown: StepState[]; rest?: string } {
  if (steps.length <= most) return { shown: steps };
  const byInterest = [
    ...steps.filter(({ status }) => status === 'running'),
    ...steps.filter(hasEndedBadly),
    ...steps.filter(({ status }) => status === 'pending'),
    ...steps.filter(isSettled).reverse(),
  ];
  const chosen = new Set(byInterest.slice(0, most - 1));
  const left = steps.filter((step) => !chosen.has(step));
  const counts = [...new Set(left.map(({ status }) => status))].map(
    (status) => `${left.filter((step) => step.status === status).length} ${status}`,
  );
  return { shown: steps.filter((step) => chosen.has(step)), rest: `and ${counts.join(', ')}` };
}

/** What a phase that has not begun is waiting for. */
export function describeWait({ dependsOn }: StepState, { steps }: RunState): string {
  const unmet = steps
    .filter((it) => !isSettled(it) && dependsOn.includes(it.id))
    .map(({ id }) => id);
  return unmet.length > 0 ? `waits for ${listSome(unmet, 5)}` : 'ready';
}

/** How each of a plan's phases stands. */
export function phaseLines(run: RunState, colors: Colors): string[] {
  const { shown, rest } = choosePhases(run.steps, MOST_PHASES);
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

export function checkLines({ checks, results }: StepState, { green, red, dim }: Colors): string[] {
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
      ...output.slice(-MOST_OUTPUT_LINES).map((line) => dim(`  ${clip(line, 120)}`)),
    ];
  });
}

export function reviewLines({ verdict }: StepState, { green, red }: Colors): string[] {
  if (!verdict) return ['none'];
  const summary = clip(oneLine(verdict.summary), 300);
  if (verdict.verdict === 'pass') return [`${green('✓')} ${summary}`];
  const issues = verdict.issues
    .slice(0, MOST_ISSUES)
    .map((issue) => `  - ${clip(oneLine(issue), 200)}`);
  return [`${red('✗')} ${summary}`, ...issues];
}
