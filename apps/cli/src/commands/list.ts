import { oneLine } from '@ci/files';
import { clip, type Metadata } from '@ci/schema';
import { remainingCount } from '@ci/status';
import { type BrokenWorkspace, listWorkspaces, type WorkspaceSnapshot } from '@ci/workspace';
import { currentProject } from '../current-project.js';
import { type Lines, print, printJson } from '../output/print.js';
import {
  claudeConfigLines,
  livenessOf,
  STATUS_ICONS,
  workspaceJson,
} from '../output/workspace-facts.js';

export interface ListFlags {
  status?: Metadata['status'];
  json?: boolean;
}

export function list({ status, json }: ListFlags): void {
  const project = currentProject();
  const all = listWorkspaces(project);
  const shown = all.filter(
    (it) => !status || ('error' in it ? 'error' : it.metadata.status) === status,
  );

  if (json) printJson(shown.map((it) => ('error' in it ? brokenJson(it) : workspaceJson(it))));
  else if (all.length === 0)
    print(['No workspaces found. Initialize a workspace: claude-iterate init <name>']);
  else if (shown.length === 0) print([`No workspaces with status: ${status}`]);
  else {
    print([
      '=== Workspaces ===',
      '',
      ...shown.flatMap((it) => [...('error' in it ? brokenLines(it) : entryLines(it)), '']),
      `Total: ${shown.length} workspace(s)`,
      '',
      ...claudeConfigLines(project.config.claude),
    ]);
  }
}

function entryLines(snapshot: WorkspaceSnapshot): Lines {
  const { name, metadata, claim, run } = snapshot;
  const remaining = remainingCount(claim);
  const liveness = livenessOf(snapshot);
  return [
    `${STATUS_ICONS[metadata.status]} ${name}`,
    `   Status: ${metadata.status}${remaining === null ? '' : ` (${remaining} remaining)`}`,
    `   Iterations: ${metadata.totalIterations}`,
    liveness !== null && `   Run: ${liveness}`,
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

function brokenJson({ name, path, error: { code, message, hint } }: BrokenWorkspace): object {
  const error = { code, message, hint };
  return {
    name,
    status: 'error',
    outcome: null,
    reason: message,
    costUsd: 0,
    steps: [],
    path,
    error,
  };
}
