import { type CheckResult, formatCost, plural } from '@ci/schema';
import { RUN_KINDS } from '@ci/schema/internal';
import {
  chooseTries,
  hasOpenConcerns,
  nameOf,
  type RunState,
  type StepState,
} from '@ci/status/internal';
import type { Diff, Overview } from '../model.js';
import { code, codeBlock, reason, text } from './escape.js';

/** Marks a file as a report, so that `writeReport` may replace it. */
export const SIGNATURE = '<!-- A report of claude-iterate. -->';

/** These limits keep a report within the 65,536 characters of a pull request's description. */
const MAX_LIST_LENGTH = 10_000;
const MAX_OUTPUTS = 3;
const MAX_TRIES = 30;
const MAX_OUTPUT_LENGTH = 1500;

const MARKS: Partial<Record<Overview['standing'], string>> = {
  completed: '✅',
  error: '❌',
  failed: '❌',
  crashed: '❌',
  running: '🔄',
  pending: '⏳',
  skipped: '⏭️',
};

type Steps = Pick<RunState, 'steps' | 'worktrees'>;

/** A run's outcome, concerns, steps, checks and cost, as Markdown for a pull request or a CI summary. Pure. */
export function renderMarkdown(overview: Overview, run: Steps, change?: Diff): string {
  const { steps } = run;
  const sections = [
    ...outcomeOf(overview, change),
    ...numberOf(overview),
    ...concernsOf(overview, steps),
    ...stepsOf(overview, steps),
    ...checksOf(run),
    SIGNATURE,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

function outcomeOf(overview: Overview, change: Diff | undefined): string[] {
  const { name, kind, standing, isVerified, subject, branch, attempts, unpricedCalls } = overview;
  const isUnverified = standing === 'completed' && !isVerified;
  const files = change?.files ?? [];
  const sum = (count: 'added' | 'removed'): number => files.reduce((all, it) => all + it[count], 0);
  const unknown =
    unpricedCalls > 0 ? `, plus ${plural(unpricedCalls, 'call')} of unknown cost` : '';
  const facts = [
    subject &&
      (RUN_KINDS[kind].hasManySteps ? `**From:** ${code(subject)}` : `**Goal:** ${text(subject)}`),
    branch && `**Branch:** ${code(branch)}`,
    files.length > 0 &&
      `**Changed:** ${plural(files.length + (change?.moreFiles ?? 0), 'file')}, +${sum('added')} −${sum('removed')}`,
    `**Cost:** ${formatCost(overview)} (estimate)${unknown}, in ${plural(attempts, RUN_KINDS[kind].attempt)}`,
    ...overview.agents.map((it) => `**Agent:** ${code(it.name)}, ${it.record}`),
  ];
  return [
    `## ${isUnverified ? '☑️' : (MARKS[standing] ?? '⚠️')} ${text(name)}: ${standing}${isUnverified ? ', unverified' : ''}`,
    reason(overview.reason),
    listOf(facts.filter((it) => typeof it === 'string' && it !== '').map(String)),
  ];
}

function numberOf({ search }: Overview): string[] {
  if (!search) return [];
  const { direction, command, standing, tries, tried, measuring } = search;
  const items = chooseTries(tries, MAX_TRIES).map(
    (it) =>
      `${it.isKept ? '✅' : '❌'} **Try ${it.attempt}:** ${text(it.idea, 120)}\n  - ${it.isKept ? 'Kept' : 'Dropped'}: ${reason(it.result)}`,
  );
  return [
    '### The number',
    `${code(command)} is to ${direction === 'minimize' ? 'fall' : 'rise'}: ${text(standing)}. ${measuring}.`,
    listOf(items),
    tried > items.length ? `${tried - items.length} more are in the report.` : '',
  ];
}

function concernsOf({ concerns, warnings, altered }: Overview, steps: StepState[]): string[] {
  const items = [
    ...concerns.map(({ path, message }) => `${code(path)}: ${reason(message)}`),
    ...altered.map((name) => `${code(name)} was altered while an agent was running.`),
    ...warnings.map((it) => text(it, MAX_OUTPUT_LENGTH)),
  ];
  if (items.length === 0) return [];
  const review = steps.some(hasOpenConcerns)
    ? 'No reviewer has accepted these changes.'
    : 'The reviewer was told of these changes, and accepted them.';
  return ['### Concerns', listOf(items), concerns.length > 0 ? review : ''];
}

function stepsOf(overview: Overview, steps: StepState[]): string[] {
  const evidence = new Map(overview.evidence.map((it) => [it.step, it]));
  const items = steps.map((step, index) => {
    const { attempts, work, verdict, landed } = step;
    const standing = overview.steps[index]?.standing ?? step.status;
    const facts = [
      standing,
      attempts > 1 && plural(attempts, 'attempt'),
      landed?.commit.slice(0, 7),
      overview.agents.length > 1 && work?.agent && `by ${code(work.agent)}`,
    ];
    const said =
      standing === 'completed'
        ? work?.summary && text(work.summary)
        : step.reason && reason(step.reason);
    return [
      `${MARKS[standing] ?? '⚠️'} **${text(nameOf(step), 120)}** (${facts.filter(Boolean).join(', ')})`,
      said,
      reason(evidence.get(step.key)?.text ?? ''),
      verdict &&
        `Review ${verdict.verdict === 'pass' ? 'passed' : 'failed'}: ${text(verdict.summary)}`,
    ]
      .filter(Boolean)
      .join('\n  - ');
  });
  // The steps that no check saw come first, since they need a reader most.
  const first = overview.evidence.flatMap((it) => (it.level === 'tested' ? [] : it.step));
  const byKey = new Map(steps.map(({ key }, index) => [key, items[index] ?? '']));
  const ordered = [...new Set([...first, ...byKey.keys()])].flatMap((key) => byKey.get(key) ?? []);
  return items.length > 0 ? ['### Steps', listOf(ordered, 3 * MAX_LIST_LENGTH)] : [];
}

function checksOf({ steps, worktrees }: Steps): string[] {
  // A check that several steps share shows its result from the last step that ran it, unless it
  // failed in any of them.
  const latest = new Map<string, CheckResult | undefined>();
  for (const { checks, results, status } of steps)
    for (const command of status === 'skipped' ? [] : checks) {
      const [known, own] = [latest.get(command), results.find((it) => it.command === command)];
      latest.set(command, known?.passed === false ? known : (own ?? known));
    }
  if (steps.length === 0) return [];
  if (latest.size === 0) return ['### Checks', 'There were none.'];

  const failed = [...latest.values()].flatMap((it) => (it && !it.passed ? it : []));
  const items = [...latest]
    .sort(([, a], [, b]) => Number(a?.passed ?? true) - Number(b?.passed ?? true))
    .map(([command, result]) => {
      if (!result) return `⏳ ${code(command)} was not run`;
      if (result.passed) return `✅ ${code(command)} passed`;
      const unlanded = steps.find((it) => it.key in worktrees && it.results.includes(result));
      const where = unlanded
        ? ` on work that has not landed on the branch: ${text(nameOf(unlanded), 120)}`
        : '';
      return `❌ ${code(command)} failed (${text(result.ended)})${where}`;
    });
  const outputs = failed
    .filter(({ output }) => output !== '')
    .slice(0, MAX_OUTPUTS)
    .flatMap((it) => [
      `${code(it.command)} printed:`,
      codeBlock(it.output.slice(-MAX_OUTPUT_LENGTH)),
    ]);
  return ['### Checks', listOf(items), ...outputs];
}

function listOf(items: string[], most = MAX_LIST_LENGTH): string {
  let length = 0;
  const shown = items.filter((item) => (length += item.length + 3) <= most);
  const more = shown.length < items.length ? [`and ${items.length - shown.length} more`] : [];
  return [...shown, ...more].map((item) => `- ${item}`).join('\n');
}
