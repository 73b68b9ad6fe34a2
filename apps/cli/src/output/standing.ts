import { oneLine } from '@ci/files';
import { livenessOf, nextCommand } from '@ci/report/internal';
import { clip } from '@ci/schema';
import { takes } from '@ci/schema/internal';
import {
  concernsOf,
  describeEnding,
  hasManySteps,
  listEvidence,
  metricOf,
  sourceOfRun,
} from '@ci/status/internal';
import type { Project } from '@ci/workspace';
import {
  readSnapshot,
  revealHiddenChecks,
  type WorkspaceSnapshot,
  workspacePath,
} from '@ci/workspace/internal';
import { describeLiveness, workspaceJson } from './describe-workspace.js';
import { type Colors, type Lines } from './print.js';
import { searchLines } from './search-lines.js';
import { phaseLines } from './step-lines.js';
import { agentLines, describeCost, nextLines, summaryLines } from './summary.js';

/** A workspace as its owner sees it, with the commands of its hidden checks. */
export function readStanding(project: Project, name: string): WorkspaceSnapshot {
  const stored = readSnapshot({ name, path: workspacePath(project, name) });
  return { ...stored, run: stored.run && revealHiddenChecks(stored.run, project, stored.path) };
}

/** The summary of a run that has ended, or else how far it has got. */
export function standingLines(snapshot: WorkspaceSnapshot, colors: Colors): Lines {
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

export function standingJson(snapshot: WorkspaceSnapshot): object {
  const { run } = snapshot;
  const steps = run?.steps ?? [];
  return {
    ...workspaceJson(snapshot),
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
