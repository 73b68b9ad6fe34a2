import { relative } from 'node:path';
import { inRunOrder } from '@ci/backlog';
import { oneLine } from '@ci/files';
import type { AnyPreview, Draft, PlanPreview, Preview } from '@ci/plan-runner';
import type { PipelinePreview } from '@ci/plan-runner/pipeline';
import { formatDuration, formatUsd, listSome, plural } from '@ci/schema';
import { nameOf } from '@ci/status/internal';
import type { Project } from '@ci/workspace';
import { drawLanes } from './lanes.js';
import { type Colors, chooseColors, type Lines, print, printWarnings } from './print.js';

type Phase = Omit<Draft['steps'][number], 'label'> & {
  label?: string;
  status?: string;
  skipReason?: string;
  agents?: string[];
  details?: [label: string, text: string][];
};

export function printPreview(preview: AnyPreview, project: Project): void {
  const colors = chooseColors(project.config.colors);
  if ('pace' in preview) printPlanPreview(preview, colors);
  else if ('isolation' in preview) printPipelinePreview(preview, project, colors);
  else printGoalPreview(preview);
}

function printGoalPreview(preview: Preview): void {
  printWarnings(preview.warnings);
  print([
    `Dry run of ${preview.name}. Nothing was written.`,
    ...preview.steps.flatMap(({ title, checks }) => [
      `  Goal: ${title}`,
      ...checks.map((check) => `  Check: ${oneLine(check)}`),
    ]),
    ...settingLines(preview),
  ]);
}

function printPlanPreview(preview: PlanPreview, colors: Colors): void {
  const { name, file, format, steps, warnings } = preview;
  print([
    `Dry run of ${oneLine(file)}, as the workspace ${name}. Nothing was written.`,
    '',
    ...phaseGraph(steps, colors),
    '',
    `  Format: ${format}`,
    ...settingLines(preview),
    ...paceLines(preview),
  ]);
  printWarnings(warnings);
}

function printPipelinePreview(
  preview: PipelinePreview,
  { root }: { root: string },
  colors: Colors,
): void {
  const { name, file, pipelineId, isolation, parallel } = preview;
  const steps = preview.steps.map(
    ({ persona, mounts, ...step }): Phase => ({
      ...step,
      title: persona ? `${step.id}, as ${persona}` : step.id,
      details: mounts.map(({ source, target, mode }) => [
        mode,
        `${relative(root, source) || '.'} at /${target}`,
      ]),
    }),
  );
  print([
    `Dry run of ${oneLine(file)}, as the workspace ${name}. Nothing was written.`,
    '',
    ...phaseGraph(steps, colors),
    '',
    `  Run: ${pipelineId ? `carries on ${pipelineId}` : 'a new one'}, in ${oneLine(preview.root)}, up to ${plural(parallel, 'step')} at once`,
    `  Isolation: ${isolation}`,
    ...agentLines(preview),
    `  Review: ${preview.verify ? 'on' : 'off'}`,
    capsLine(preview),
  ]);
  printWarnings(preview.warnings);
}

/** Each phase with its place in the graph, what it waits for, and its checks. */
export function phaseGraph(phases: Phase[], { dim, cyan }: Colors): string[] {
  const ordered = inRunOrder(phases);
  const drawings = drawLanes(ordered);
  return ordered.flatMap((phase, index) => {
    const { head = '', below = '' } = drawings[index] ?? {};
    const { dependsOn, checks, status = 'pending', skipReason, details = [] } = phase;
    const remarks = [
      dependsOn.length > 0 && `after ${listSome(dependsOn, 12)}`,
      phase.agents && oneLine(`by ${phase.agents.join(', ')}`),
      status !== 'pending' && oneLine([status, skipReason].filter(Boolean).join(': ')),
    ].filter(Boolean);
    return [
      `  ${cyan(head)}  ${oneLine(nameOf(phase))}${remarks.length > 0 ? dim(`  (${remarks.join('; ')})`) : ''}`,
      ...[...details, ...checks.map((check) => ['check', check])].map(
        ([label, text = '']) => `  ${cyan(below)}    ${dim(`${label}:`)} ${oneLine(text)}`,
      ),
    ];
  });
}

function settingLines(preview: Omit<Preview, 'steps'>): Lines {
  const {
    hiddenChecks = [],
    protect,
    freeze = [],
    allow,
    sandbox,
    verify,
    branch,
    setup,
    evidence,
    measure,
  } = preview;
  return [
    measure &&
      `  Measure: ${measure.direction} ${oneLine(measure.command)}${measure.target === undefined ? '' : `, until it reaches ${measure.target}`}`,
    ...hiddenChecks.map((check) => `  Hidden check: ${oneLine(check)}`),
    ...protect.map((pattern) => `  Protect: ${oneLine(pattern)}`),
    ...freeze.map((pattern) => `  Freeze: ${oneLine(pattern)}`),
    evidence?.freezesFailingTests &&
      '  Freeze: the existing tests, if the checks fail before the work',
    !!evidence?.tests.length && `  Tests: ${oneLine(evidence.tests.join(', '))}`,
    evidence &&
      `  Evidence: ${evidence.mode}${evidence.mode !== 'off' && evidence.mutants > 0 ? `, with up to ${plural(evidence.mutants, 'mutant')}` : ''}`,
    preview.allowLand && `  May land unscreened: ${oneLine(preview.allowLand.join(', '))}`,
    allow && `  Allow: ${oneLine(allow.join(', '))}`,
    sandbox && `  Sandbox: on, reaching ${sandbox.hosts.join(', ') || 'no host'}`,
    sandbox?.allowEnv && `  Secret variables given: ${sandbox.allowEnv.join(', ')}`,
    sandbox?.allowRead && `  Credentials given: ${oneLine(sandbox.allowRead.join(', '))}`,
    ...agentLines(preview),
    `  Review: ${verify ? 'on' : (evidence?.hasReviewer ?? measure) ? 'only of work that is in doubt' : 'off'}`,
    capsLine(preview),
    `  Works: ${branch ? `on the branch ${branch}${preview.base ? `, from ${oneLine(preview.base)}` : ''}${preview.pr ? ', with a pull request' : ''}` : 'in place'}`,
    preview.forge && `  Forge: ${oneLine(preview.forge)}`,
    setup !== null && `  Setup: ${oneLine(setup)}`,
  ];
}

function capsLine({
  maxCostUsd,
  maxTimeMs,
}: Pick<Preview, 'maxCostUsd' | 'maxTimeMs'>): string | false {
  const caps = [maxCostUsd && formatUsd(maxCostUsd), maxTimeMs && formatDuration(maxTimeMs)].filter(
    Boolean,
  );
  return caps.length > 0 && `  Stops at: ${caps.join(', or ')}`;
}

function agentLines({ agents, effort }: Pick<Preview, 'agents' | 'effort'>): Lines {
  const line = (label: string, names: string[] = []): string | false =>
    names.length > 0 && `  ${label}: ${oneLine(names.join(', then '))}`;
  return [
    line('Agent', agents?.work),
    line('Reviewer', agents?.review),
    line('Escalate', agents?.escalate),
    line('Effort', effort?.split(/, */)),
  ];
}

function paceLines({ steps, pace, quickest }: PlanPreview): Lines {
  const pending = steps.filter(({ status }) => status === 'pending').length;
  if (pending === 0) return ['  No phase is left to run.'];
  const describe = ({ parallel, rounds }: PlanPreview['pace']): string =>
    `  --parallel ${parallel} takes ${plural(rounds, 'round')} instead of ${pending}, and saves ${Math.round(100 - (100 * rounds) / pending)}% of the time if phases are equally long.`;
  if (quickest.rounds < pending)
    return [
      pace.parallel > 1 && describe(pace),
      quickest.rounds < pace.rounds && describe(quickest),
    ];
  return [
    pending > 1 &&
      `  --parallel would save nothing: each phase waits for another. "**Depends on:**" lines say which need not, and --independent that none does. --ahead starts each while the last is being checked.`,
  ];
}
