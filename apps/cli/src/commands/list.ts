import { oneLine } from '@ci/files';
import { clip, type Metadata } from '@ci/schema';
import { claudeOf, RUN_KINDS } from '@ci/schema/internal';
import { hasManySteps, remainingCount, sourceOfRun } from '@ci/status/internal';
import { type BrokenWorkspace, type Project } from '@ci/workspace';
import { readSnapshots, type WorkspaceSnapshot } from '@ci/workspace/internal';
import { currentProjectForOwnText } from '../current-project.js';
import {
  claudeConfigLines,
  describeLiveness,
  STATUS_ICONS,
  workspaceJson,
} from '../output/describe-workspace.js';
import { type Lines, print, printJson } from '../output/print.js';

interface ListFlags {
  status?: Metadata['status'];
  json?: boolean;
}

export function list({ status, json }: ListFlags): void {
  const project = currentProjectForOwnText();
  if (json)
    return printJson(
      select(project, status, (it) => ('error' in it ? brokenJson(it) : workspaceJson(it))),
    );

  const entries = select(project, status, (it) =>
    'error' in it ? brokenLines(it) : entryLines(it),
  );
  if (entries.length === 0) {
    const isEmpty = !status || readSnapshots(project).next().done;
    return print([
      isEmpty
        ? 'No workspaces found. Initialize a workspace: claude-iterate init <name>'
        : `No workspaces with status: ${status}`,
    ]);
  }
  print([
    '=== Workspaces ===',
    '',
    ...entries.flatMap((lines) => [...lines, '']),
    `Total: ${entries.length} workspace(s)`,
    '',
    ...claudeConfigLines(claudeOf(project.config)),
  ]);
}

/** Describes each workspace as it is read, so that a thousand runs are never in memory at once. */
function select<Entry>(
  project: Project,
  status: ListFlags['status'],
  describe: (workspace: WorkspaceSnapshot | BrokenWorkspace) => Entry,
): Entry[] {
  const entries: Entry[] = [];
  for (const it of readSnapshots(project)) {
    if (!status || status === ('error' in it ? 'error' : it.metadata.status))
      entries.push(describe(it));
  }
  return entries;
}

function entryLines(snapshot: WorkspaceSnapshot): Lines {
  const { name, metadata, claim, run } = snapshot;
  const remaining = remainingCount(claim);
  const liveness = describeLiveness(snapshot);
  return [
    `${STATUS_ICONS[metadata.status]} ${name}`,
    `   Status: ${metadata.status}${remaining === null ? '' : ` (${remaining} remaining)`}`,
    run?.begun && hasManySteps(run)
      ? `   ${RUN_KINDS[sourceOfRun(run).kind].steps}: ${run.steps.filter(({ status }) => status === 'completed').length} of ${run.steps.length} done`
      : `   Iterations: ${metadata.totalIterations}`,
    liveness && `   Run: ${liveness}`,
    run?.end && `   Outcome: ${run.end.outcome}. ${clip(oneLine(run.end.reason), 100)}`,
  ];
}

function brokenLines({ name, error }: BrokenWorkspace): Lines {
  return [
    `⚠️  ${name}`,
    `   Cannot be read: ${oneLine(error.message)}`,
    `   ${oneLine(error.hint)}`,
  ];
}

function brokenJson({ name, path, error }: BrokenWorkspace): object {
  return {
    name,
    status: 'error',
    outcome: null,
    reason: error.message,
    costUsd: 0,
    steps: [],
    path,
    error,
  };
}
