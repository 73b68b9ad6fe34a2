import { join } from 'node:path';
import { oneLine, printable } from '@ci/files';
import { type EndedRun, nextCommand } from '@ci/report/internal';
import {
  type Changes,
  clip,
  formatCost,
  formatDuration,
  formatUsd,
  listSome,
  plural,
  shellJoin,
  type TimeSpent,
} from '@ci/schema';
import { RUN_KINDS, takes } from '@ci/schema/internal';
import {
  allViolations,
  concernsOf,
  costsOf,
  describeTotals,
  hasManySteps,
  hasOpenConcerns,
  type RunState,
  sourceOfRun,
  suggestRules,
} from '@ci/status/internal';
import { labelledLines, type Row, someLines } from './lists.js';
import type { Colors, Lines } from './print.js';
import { searchLines } from './search-lines.js';
import {
  checkLines,
  evidenceLines,
  MARKS,
  passedCheckLines,
  phaseLines,
  reviewLines,
} from './step-lines.js';

const MAX_FILES = 8;
const MIN_SHOWN_MS = 50;

/** How a run ended, on one screen: outcome and why, checks, review, files and cost. */
export function summaryLines({ name, path, run, end }: EndedRun, colors: Colors): Lines {
  const [mark, color] = MARKS[end.outcome];
  const outcome =
    end.outcome === 'completed' && !end.verified ? 'completed, unverified,' : end.outcome;
  const iterations = run.steps.reduce((sum, step) => sum + step.attempts, 0);
  const hasSteps = hasManySteps(run);
  const { kind, folder, isolation } = sourceOfRun(run);
  const goals = hasSteps ? [] : run.steps;
  const rows: Row[] = [
    [RUN_KINDS[kind].steps, hasSteps ? phaseLines(run, colors) : []],
    ['Number', searchLines(run, colors)],
    [
      'Checks',
      hasSteps ? passedCheckLines(run, colors) : goals.flatMap((step) => checkLines(step, colors)),
    ],
    ['Proof', takes(kind, 'evidence') ? evidenceLines(run, colors) : []],
    ['Review', goals.flatMap((step) => reviewLines(step, colors))],
    [
      'Needs',
      end.outcome === 'completed'
        ? []
        : run.steps.flatMap(({ work }) => work?.claim?.blockers ?? []).map(oneLine),
    ],
    ['By hand', openBoxLines(run)],
    ['Concern', concernLines(run)],
    ['Flaky', (run.flakyChecks ?? []).map((it) => `${oneLine(it)} passed only on a retry`)],
    ['Denied', denialLines(run)],
    ['Altered', violationLines(run)],
    ['Branch', branchLines(run)],
    [
      'PR',
      end.pullRequest
        ? [`${oneLine(end.pullRequest.url)}${end.pullRequest.isDraft ? ' (draft)' : ''}`]
        : [],
    ],
    ['Folder', folder ? [`${oneLine(folder)}, isolation: ${isolation}`] : []],
    ['Stored', artifactLines(run)],
    ['Files', end.changes ? changeLines(end.changes, colors) : []],
    ['Cost', [describeCost(run)]],
    [run.agents.length > 1 ? 'Agents' : 'Agent', agentLines(run)],
    ['Time', end.timeSpent ? [describeTime(end.timeSpent)] : []],
    ['Ahead', end.ahead ? [describeAhead(end.ahead)] : []],
    ['Log', run.start ? [oneLine(join(path, run.start.log))] : []],
    ['Report', [`claude-iterate report ${name}`]],
  ];
  return [
    `${colors.bold(colors[color](`${mark} ${name}: ${outcome}`))} after ${plural(iterations, hasSteps ? 'attempt' : 'iteration')}`,
    `  ${clip(oneLine(end.reason), 600)}`,
    '',
    ...labelledLines(rows, 8, colors),
  ];
}

/** The advice for a run that has ended, and the command to type next. */
export function nextLines(ended: EndedRun, colors: Colors): Lines {
  // The next start is refused until the user has restored or accepted the protected changes, so the
  // suggested command is not enough by itself.
  const hasViolations = ended.end.outcome !== 'completed' && allViolations(ended.run).length > 0;
  const lead = hasViolations ? 'Once what was altered is put back:' : 'Next:';
  return ['', ...hintLines(ended), `  ${lead} ${colors.cyan(printable(nextCommand(ended)))}`];
}

export function hintLines({ end: { hint }, name }: EndedRun): Lines {
  return hint ? [`  ${oneLine(hint.replace('<name>', name))}`] : [];
}

export function agentLines({ agents }: RunState): string[] {
  return agents.map(describeTotals).map(({ name, record }) => oneLine(`${name}: ${record}`));
}

export function describeCost(run: RunState): string {
  const costs = costsOf(run);
  const { unpricedCalls, chargedUsd } = costs;
  const charged = chargedUsd > 0 ? `, charged as ${formatUsd(chargedUsd)}` : '';
  const unknown =
    unpricedCalls > 0 ? `, plus ${plural(unpricedCalls, 'call')} of unknown cost${charged}` : '';
  return `${formatCost(costs)} (estimate)${unknown}`;
}

/** Formats the time spent, as in `2m 10s: agents 1m 40s, checks 25s, runner 5s`. */
function describeTime(spent: TimeSpent): string {
  const total = Object.values(spent).reduce((sum, ms) => sum + ms, 0);
  const parts = Object.entries(spent).flatMap(([name, ms]) =>
    ms >= MIN_SHOWN_MS ? `${name} ${formatDuration(ms)}` : [],
  );
  return [formatDuration(total), parts.join(', ')].filter(Boolean).join(': ');
}

function describeAhead({
  savedMs,
  wastedProofs,
  wastedAttempts,
  wastedUsd,
}: NonNullable<EndedRun['end']['ahead']>): string {
  const wasted = [
    wastedAttempts > 0 && `${plural(wastedAttempts, 'attempt')} (${formatUsd(wastedUsd)})`,
    wastedProofs > 0 && plural(wastedProofs, 'proof'),
  ].filter(Boolean);
  const saved = savedMs >= MIN_SHOWN_MS ? `up to ${formatDuration(savedMs)}` : 'no time';
  return `saved ${saved}, and wasted ${wasted.join(' and ') || 'nothing'}`;
}

function artifactLines({ steps }: RunState): string[] {
  const paths = steps
    .flatMap(({ status, delivered }) =>
      status === 'completed' ? (delivered?.artifacts ?? []) : [],
    )
    .map(({ path }) => oneLine(path));
  return paths.length > MAX_FILES
    ? [`${paths.length - MAX_FILES} artifacts, and:`, ...paths.slice(-MAX_FILES)]
    : paths;
}

function branchLines({ start, steps, worktrees }: RunState): string[] {
  if (!start?.branch) return [];
  const landed = steps.filter((step) => step.landed).length;
  if (hasManySteps({ start })) return [`${start.branch}, with ${plural(landed, 'phase')} landed`];
  return [
    start.branch,
    ...steps.flatMap(({ key, checkpoint }) => {
      const where =
        worktrees[key]?.path ??
        (worktrees[key] && checkpoint && `the commit ${checkpoint.slice(0, 12)}`);
      return where ? `The work so far is in ${oneLine(where)}` : [];
    }),
  ];
}

/** The open boxes that are in no phase of the plan. */
function openBoxLines({ start }: RunState): string[] {
  const { titles = [], count = 0 } = sourceOfRun({ start }).openBoxes ?? {};
  const lines = titles.map((title) => `[ ] ${oneLine(title)}`);
  return someLines(lines, MAX_FILES, count);
}

function concernLines({ steps }: RunState): string[] {
  const lines = concernsOf(steps).map(({ path, message }) => oneLine(`${path}: ${message}`));
  if (lines.length === 0) return [];
  return [
    ...someLines(lines, MAX_FILES),
    steps.some(hasOpenConcerns)
      ? 'No reviewer has accepted this.'
      : 'The reviewer was told, and accepted it.',
  ];
}

function denialLines({ denied, start, end, agents }: RunState): string[] {
  if (!denied) return [];
  const calls = [...new Set(denied.denials.map(({ call }) => clip(oneLine(call), 60)))];
  const rules = suggestRules(denied.denials).flatMap((rule) => ['--allow', rule]);
  const maySandbox =
    takes(sourceOfRun({ start }).kind, 'sandbox') &&
    agents.every(({ agent }) => agent === 'claude') &&
    calls.some((it) => it.startsWith('Bash'));
  const remedies = [rules.length > 0 && shellJoin(rules), maySandbox && '--sandbox'].filter(
    Boolean,
  );
  return [
    `${plural(denied.count, 'call')}, such as ${calls.slice(0, 3).join('; ')}`,
    ...(remedies.length > 0 && !end?.needs
      ? [oneLine(`To let them run: ${remedies.join(', or ')}`)]
      : []),
  ];
}

function violationLines(run: RunState): string[] {
  const violations = allViolations(run);
  if (violations.length === 0) return [];
  return [
    oneLine(
      `${listSome(
        violations.map(({ name }) => name),
        5,
      )}, while an agent was running`,
    ),
    'Before the next start, put that back or add --accept-changes.',
  ];
}

function changeLines({ files, count }: Changes, { green, red }: Colors): string[] {
  if (count === 0) return ['none changed'];
  const lines = files.map(
    ({ path, added, removed }) => `${oneLine(path)} ${green(`+${added}`)} ${red(`-${removed}`)}`,
  );
  return someLines(lines, MAX_FILES, count);
}
