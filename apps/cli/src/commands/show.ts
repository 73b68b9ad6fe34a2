import { existsSync } from 'node:fs';
import { oneLine } from '@ci/files';
import { livenessOf, nextCommand, readWaitingNotes } from '@ci/report/internal';
import { type Config, clip, formatTime, type RunOptions, type Source } from '@ci/schema';
import { claudeOf, flagNameOf, RUN_OPTION_ROWS, takes } from '@ci/schema/internal';
import {
  claimWarnings,
  concernsOf,
  describeEnding,
  hasManySteps,
  listEvidence,
  metricOf,
  remainingCount,
  sourceOfRun,
} from '@ci/status/internal';
import {
  readSnapshot,
  revealHiddenChecks,
  type WorkspaceSnapshot,
  workspaceConfig,
  workspaceFile,
  workspacePath,
} from '@ci/workspace/internal';
import { currentProject } from '../current-project.js';
import type { OutputFlags } from '../flags/define.js';
import { labelOf } from '../flags/parse.js';
import {
  claudeConfigLines,
  describeLiveness,
  STATUS_ICONS,
  workspaceJson,
} from '../output/describe-workspace.js';
import {
  type Colors,
  chooseColors,
  type Lines,
  print,
  printJson,
  redact,
} from '../output/print.js';
import { searchLines } from '../output/search-lines.js';
import { phaseLines } from '../output/step-lines.js';
import { agentLines, describeCost, nextLines, summaryLines } from '../output/summary.js';

export function show(name: string, { json }: OutputFlags): void {
  const project = currentProject();

  const stored = readSnapshot({ name, path: workspacePath(project, name) });
  const snapshot = {
    ...stored,
    run: stored.run && revealHiddenChecks(stored.run, project, stored.path),
  };
  if (json) return printJson({ ...workspaceJson(snapshot), ...detailJson(snapshot) });

  const { path, metadata } = snapshot;
  const config = workspaceConfig(project, metadata);
  const hasInstructions = existsSync(workspaceFile(path, 'instructions'));
  const { lastVerificationTime: verifiedAt, lastVerificationStatus } = metadata.verification ?? {};
  const source = snapshot.run?.start?.source;
  const isGoal = !hasManySteps(snapshot.run);
  const sections: Lines[] = [
    [`=== Workspace: ${name} ===`],
    [`${STATUS_ICONS[metadata.status]} Status: ${metadata.status}`],
    progressLines(snapshot),
    ['📁 Files:', `   Path: ${oneLine(path)}`, ...fileLines(path, source)],
    settingLines(snapshot, config, isGoal),
    claudeConfigLines(claudeOf(config)),
    [
      '🕐 Timestamps:',
      `   Created: ${formatTime(metadata.created)}`,
      metadata.lastRun && `   Last run: ${formatTime(metadata.lastRun)}`,
      verifiedAt &&
        `   Last verify: ${formatTime(verifiedAt)}, ${oneLine(lastVerificationStatus ?? '')}`,
    ],
    !isGoal
      ? ['Available actions:', `  • Run: claude-iterate resume ${name}`]
      : actionLines(name, hasInstructions),
    readWaitingNotes(snapshot).map(
      (note) => `📝 A note waits for the next agent: ${clip(oneLine(note), 200)}`,
    ),
    // The run's state is printed last, so that it stays in view on a short screen.
    runLines(snapshot, chooseColors(config.colors)),
  ];
  print(
    sections
      .filter((lines) => lines.length > 0)
      .flatMap((lines) => ['', ...lines])
      .slice(1),
  );
}

function fileLines(path: string, source: Source = { kind: 'goal' }): string[] {
  const tick = (file: 'instructions' | 'todo'): string =>
    existsSync(workspaceFile(path, file)) ? '✓' : '✗';
  if (source.kind === 'goal')
    return [`   Instructions: ${tick('instructions')}`, `   TODO.md: ${tick('todo')}`];
  if (source.kind === 'pipeline')
    return [`   Pipeline: ${oneLine(source.file)}`, `   Run: ${source.pipelineId}`];
  return [
    `   Plan: ${oneLine(source.file)}`,
    `   Progress: ${oneLine(source.progress ?? workspaceFile(path, 'progress'))}`,
  ];
}

function progressLines({ metadata, claim, problem }: WorkspaceSnapshot): Lines {
  const remaining = remainingCount(claim);
  const brief = (text: string): string => clip(redact(oneLine(text)), 300);
  const warnings = problem ? [problem] : claimWarnings(claim ?? { complete: false });
  return [
    '📊 Progress:',
    `   Total iterations: ${metadata.totalIterations}`,
    `   Setup iterations: ${metadata.setupIterations}`,
    `   Execution iterations: ${metadata.executionIterations}`,
    remaining !== null && `   Remaining items: ${remaining}`,
    remaining !== null &&
      `   Status file progress: ${claim?.progress?.completed}/${claim?.progress?.total}`,
    claim?.summary ? `   Summary: ${brief(claim.summary)}` : undefined,
    claim?.phase ? `   Phase: ${brief(claim.phase)}` : undefined,
    claim?.blockers?.length ? `   Blockers: ${brief(claim.blockers.join('; '))}` : undefined,
    ...warnings.map((warning) => `   ⚠️  ${oneLine(warning)}`),
  ];
}

function settingLines(
  { metadata, run }: WorkspaceSnapshot,
  config: Config,
  isGoal: boolean,
): Lines {
  return [
    '⚙️  Settings:',
    isGoal && `   Mode: ${metadata.mode}`,
    isGoal && `   Max iterations: ${metadata.maxIterations}`,
    isGoal && `   Delay: ${metadata.delay}s`,
    takes(sourceOfRun(run).kind, 'stagnationThreshold') &&
      `   Stagnation threshold: ${metadata.stagnationThreshold}`,
    metadata.notifyUrl && `   Notify URL: ${oneLine(metadata.notifyUrl)}`,
    ...rememberedLines(config),
  ];
}

/** One line for each value of a setting that a workspace remembers, unless the setting is off. */
function rememberedLines(config: RunOptions): string[] {
  return RUN_OPTION_ROWS.filter(([, row]) => row.isRemembered).flatMap(([key]) => {
    const label = labelOf(flagNameOf(key));
    const values = [config[key] || (key === 'target' && config[key] === 0 ? 0 : [])].flat();
    return values.map((it) => `   ${label}: ${it === true ? 'on' : oneLine(String(it))}`);
  });
}

function actionLines(name: string, hasInstructions: boolean): Lines {
  return [
    'Available actions:',
    !hasInstructions && `  • Setup: claude-iterate setup ${name}`,
    hasInstructions && `  • Edit: claude-iterate edit ${name}`,
    hasInstructions && `  • Validate: claude-iterate validate ${name}`,
    `  • Run: claude-iterate run ${name}${hasInstructions ? '' : ' --prompt "…"'}`,
  ];
}

function runLines(snapshot: WorkspaceSnapshot, colors: Colors): Lines {
  const { name, path, run } = snapshot;
  if (!run?.begun) return [];
  const { end } = run;
  if (end)
    return [
      ...summaryLines({ name, path, run, end }, colors),
      ...nextLines({ name, path, run, end }, colors),
    ];
  const liveness = livenessOf(snapshot);
  const ending = run.steps
    .map((step) => (step.review ?? step.work)?.ending)
    .find((it) => it && it.kind !== 'finished');
  return [
    colors.bold(`${snapshot.pid === undefined ? '■' : '▶'} ${name}: ${describeLiveness(snapshot)}`),
    liveness === 'crashed' && '  Its runner died. Finished work is kept.',
    liveness === 'waiting' && ending && `  The agent ${clip(oneLine(describeEnding(ending)), 300)}`,
    ...(hasManySteps(run) ? phaseLines(run, colors).map((line) => `  ${line}`) : []),
    ...searchLines(run, colors).map((line) => `  ${line}`),
    ...agentLines(run).map((line) => `  ${line}`),
    `  Cost so far: ${describeCost(run)}`,
    `  Next: ${colors.cyan(suggestNextCommand(snapshot))}`,
  ];
}

function detailJson(snapshot: WorkspaceSnapshot): object {
  const { run } = snapshot;
  const steps = run?.steps ?? [];
  return {
    checks: steps.flatMap(({ id, checks, results }) =>
      checks.map((command) => ({
        step: id,
        command,
        passed: results.find((it) => it.command === command)?.passed ?? null,
      })),
    ),
    agents: run?.agents ?? [],
    concerns: concernsOf(steps),
    evidence: takes(sourceOfRun(run).kind, 'evidence') ? listEvidence(steps) : [],
    metric: (run && metricOf(run)) ?? null,
    flakyChecks: run?.flakyChecks ?? [],
    branch: run?.start?.branch ?? null,
    pullRequest: run?.end?.pullRequest ?? null,
    changes: run?.end?.changes ?? null,
    next: suggestNextCommand(snapshot),
  };
}

function suggestNextCommand(snapshot: WorkspaceSnapshot): string {
  const { name, path, run } = snapshot;
  if (run?.end) return nextCommand({ name, path, run, end: run.end });
  const verbs = {
    running: 'logs -f',
    waiting: 'logs -f',
    paused: 'resume',
    crashed: 'resume',
    none: hasManySteps(run) ? 'resume' : 'run',
  };
  return `claude-iterate ${verbs[livenessOf(snapshot) ?? 'none']} ${name}`;
}
