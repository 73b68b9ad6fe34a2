import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { oneLine, printable } from '@ci/files';
import {
  type Changes,
  clip,
  type EventOf,
  formatUsd,
  listSome,
  type Outcome,
  plural,
  shellJoin,
} from '@ci/schema';
import type { RunState, StepState } from '@ci/status';
import { workspaceFile } from '@ci/workspace';
import { flagsToResume } from '../flags/run-options.js';
import type { Colors, Lines } from './print.js';

interface Subject {
  name: string;
  path: string;
  run: RunState;
  end: EventOf<'run.finished'>;
}

const MOST_FILES = 8;
const MOST_ISSUES = 4;
const MOST_OUTPUT_LINES = 8;

const MARKS: Record<Outcome, [mark: string, color: 'green' | 'red' | 'yellow']> = {
  completed: ['✓', 'green'],
  error: ['✗', 'red'],
  failed: ['✗', 'red'],
  stalled: ['■', 'yellow'],
  blocked: ['■', 'yellow'],
  limit: ['■', 'yellow'],
  interrupted: ['■', 'yellow'],
};

/** How a run ended, on one screen: outcome and why, checks, review, files and cost. */
export function summaryLines({ name, path, run, end }: Subject, colors: Colors): Lines {
  const [mark, color] = MARKS[end.outcome];
  const outcome =
    end.outcome === 'completed' && !end.verified ? 'completed, unverified' : end.outcome;
  const iterations = run.steps.reduce((sum, step) => sum + step.attempts, 0);
  const rows: [label: string, lines: string[]][] = [
    ['Checks', run.steps.flatMap((step) => checkLines(step, colors))],
    ['Review', run.steps.flatMap((step) => reviewLines(step, colors))],
    [
      'Needs',
      end.outcome === 'completed'
        ? []
        : run.steps.flatMap(({ report }) => report?.claim?.blockers ?? []).map(oneLine),
    ],
    ['Altered', breachLines(run)],
    ['Files', end.changes ? changeLines(end.changes, colors) : []],
    ['Cost', [describeCost(run)]],
    ['Log', run.start ? [oneLine(join(path, run.start.log))] : []],
  ];
  return [
    `${colors.bold(colors[color](`${mark} ${name}: ${outcome}`))} after ${plural(iterations, 'iteration')}`,
    `  ${clip(oneLine(end.reason), 600)}`,
    '',
    ...rows.flatMap(([label, lines]) =>
      lines.map((line, index) => `  ${colors.dim((index === 0 ? label : '').padEnd(8))}${line}`),
    ),
  ];
}

/** What to do about the ending, and the command to type. */
export function nextLines(subject: Subject, colors: Colors): Lines {
  const { hint } = subject.end;
  return [
    '',
    hint && `  ${oneLine(hint.replace('<name>', subject.name))}`,
    `  Next: ${colors.cyan(printable(nextCommand(subject)))}`,
  ];
}

export function nextCommand({ name, path, run, end }: Subject): string {
  if (end.outcome !== 'completed') {
    return shellJoin([
      'claude-iterate',
      'run',
      name,
      ...flagsToResume(run.start?.options, end.needs),
    ]);
  }
  const isOutsideGit = existsSync(join(workspaceFile(path, 'checkpoints'), 'git'));
  return isOutsideGit || !end.changes?.count ? 'claude-iterate list' : 'git status';
}

export function describeCost({ costUsd, steps, ...run }: RunState): string {
  // A call that is still open has not said what it cost either.
  const unpricedCalls =
    run.unpricedCalls + steps.filter(({ stage }) => stage === 'agent' || stage === 'review').length;
  const unknown =
    unpricedCalls > 0 ? `, plus ${plural(unpricedCalls, 'call')} of unknown cost` : '';
  return `${formatUsd(costUsd)} (estimate)${unknown}`;
}

function checkLines({ checks, results }: StepState, { green, red, dim }: Colors): string[] {
  if (checks.length === 0) return ['none'];
  return checks.flatMap((check, index) => {
    const command = oneLine(check);
    const result = results[index];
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

function reviewLines({ verdict }: StepState, { green, red }: Colors): string[] {
  if (!verdict) return ['none'];
  const summary = clip(oneLine(verdict.summary), 300);
  if (verdict.verdict === 'pass') return [`${green('✓')} ${summary}`];
  const issues = verdict.issues
    .slice(0, MOST_ISSUES)
    .map((issue) => `  - ${clip(oneLine(issue), 200)}`);
  return [`${red('✗')} ${summary}`, ...issues];
}

function breachLines({ breaches }: RunState): string[] {
  if (breaches.length === 0) return [];
  return [
    oneLine(
      `${listSome(
        breaches.map(({ name }) => name),
        5,
      )}, while an agent was running`,
    ),
    'Before the next start, put that back or add --accept-changes.',
  ];
}

function changeLines({ files, count }: Changes, { green, red }: Colors): string[] {
  if (count === 0) return ['none changed'];
  const lines = files
    .slice(0, MOST_FILES)
    .map(
      ({ path, added, removed }) => `${oneLine(path)} ${green(`+${added}`)} ${red(`-${removed}`)}`,
    );
  return count > lines.length ? [...lines, `and ${count - lines.length} more`] : lines;
}
