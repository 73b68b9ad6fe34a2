import { existsSync } from 'node:fs';
import { oneLine } from '@ci/files';
import { readWaitingNotes } from '@ci/report/internal';
import { type Config, clip, formatTime, type RunOptions, type Source } from '@ci/schema';
import { claudeOf, flagNameOf, RUN_OPTION_ROWS, takes } from '@ci/schema/internal';
import { claimWarnings, hasManySteps, remainingCount, sourceOfRun } from '@ci/status/internal';
import { type WorkspaceSnapshot, workspaceConfig, workspaceFile } from '@ci/workspace/internal';
import { currentProject } from '../current-project.js';
import type { OutputFlags } from '../flags/define.js';
import { labelOf } from '../flags/parse.js';
import { claudeConfigLines, STATUS_ICONS } from '../output/describe-workspace.js';
import { chooseColors, type Lines, print, printJson, redact } from '../output/print.js';
import { readStanding, standingJson, standingLines } from '../output/standing.js';

export function show(name: string, { json }: OutputFlags): void {
  const project = currentProject();

  const snapshot = readStanding(project, name);
  if (json) return printJson(standingJson(snapshot));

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
    standingLines(snapshot, chooseColors(config.colors)),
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
