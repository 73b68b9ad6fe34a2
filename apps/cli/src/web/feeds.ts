import { basename } from 'node:path';
import { hasMarkedProcesses } from '@ci/agent/internal';
import { listFolder, statIfPresent } from '@ci/files';
import { findUnacceptedChanges } from '@ci/plan-runner/internal';
import { listSupervisors } from '@ci/recovery';
import {
  type Entry,
  FollowedWorkspace,
  type Overview,
  type Summary,
  summarise,
  type Update,
  type WorkspaceReading,
  withBranchTip,
} from '@ci/report/internal';
import { IterateError } from '@ci/schema';
import { type Project } from '@ci/workspace';
import {
  readSnapshots,
  supervisorsDir,
  workspaceFile,
  workspacePath,
} from '@ci/workspace/internal';
import { readSupervisorInfo } from './supervisor-info.js';

/** Returns what one open page should show now, or undefined if nothing can have changed. */
export type Feed = () => Promise<Update | undefined>;

/** No file changes when a runner dies or a wait ends, so runs are also read again this often. */
const REFRESH_MS = 2000;

export function homeFeed(project: Project): Feed {
  const { workspacesDir } = project;
  const known = new Map<string, { stamp: string; summary: Summary | undefined }>();
  return async () => {
    const workspaces = listFolder(workspacesDir).flatMap((name) => {
      const last = known.get(name);
      const isSettled = !['running', 'waiting', 'paused'].includes(last?.summary?.standing ?? '');
      const stamp = stampOf(`${workspacesDir}/${name}`, isSettled ? 0 : refreshPeriod());
      if (last?.stamp !== stamp)
        known.set(name, { stamp, summary: [...readSnapshots(project, [name])].map(summarise)[0] });
      return known.get(name)?.summary ?? [];
    });
    const supervisors = await Promise.all(
      listSupervisors(supervisorsDir(project)).map(readSupervisorInfo),
    );
    return {
      view: 'home',
      project: basename(project.root),
      workspaces: workspaces.sort((a, b) => b.updatedAt - a.updatedAt),
      supervisors: supervisors.map((it) => ({ ...it, screen: [], events: it.events.slice(-1) })),
    };
  };
}

export function workspaceFeed(project: Project, workspace: FollowedWorkspace): Feed {
  let sent: Entry[] = [];
  let lastStamp: string | undefined;
  return async () => {
    const stamp = stampOf(workspace.path, refreshPeriod());
    if (stamp === lastStamp) return undefined;
    lastStamp = stamp;
    const before = sent;
    // If reading throws, the page drops its entries, so the next update must send all of them.
    sent = [];
    const reading = workspace.read();
    const { entries } = reading;
    const overview = await withLeftovers(project, {
      ...reading,
      overview: await withBranchTip(reading, { project, env: process.env }),
    });
    sent = entries;
    const changed = [...entries.entries()].filter(([index, entry]) => entry !== before[index]);
    return { view: 'workspace', overview, length: entries.length, changed };
  };
}

/**
 * Corrects the actions that are offered for a run with no runner. They depend on leftover processes
 * and altered files, which the journal does not record.
 */
async function withLeftovers(
  project: Project,
  { overview, snapshot }: WorkspaceReading,
): Promise<Overview> {
  const { name, run } = snapshot;
  if (overview.isLive || !run?.begun || !run.start) return overview;
  const altered = await findUnacceptedChanges({ project, name, env: process.env }, run);
  const can = {
    pause: false,
    resume: overview.can.resume && altered.length === 0,
    stop: !run.end && hasMarkedProcesses(run.start.mark),
  };
  const warnings = can.stop
    ? ['An agent or a check has outlived the runner, and may still be spending. Stop ends it.']
    : [];
  return { ...overview, altered, can, warnings: [...warnings, ...overview.warnings] };
}

export function supervisorFeed(project: Project, name: string): Feed {
  return async () => {
    const found = listSupervisors(supervisorsDir(project)).find((it) => it.name === name);
    if (found) return { view: 'supervisor', supervisor: await readSupervisorInfo(found) };
    throw new IterateError('NOT_RUNNING', `There is no supervisor named '${name}'`, {
      hint: 'Start one: claude-iterate supervise',
    });
  };
}

export function followWorkspace(project: Project, name: string): FollowedWorkspace {
  return new FollowedWorkspace({ name, path: workspacePath(project, name) });
}

function refreshPeriod(): number {
  return Math.floor(Date.now() / REFRESH_MS);
}

/**
 * Returns a value that changes whenever a workspace does. Files are replaced by renaming, which
 * changes their folder's time. Only the journal is written in place.
 */
function stampOf(path: string, extra: number): string {
  if (!statIfPresent(path)?.isDirectory()) return '';
  const paths = [
    path,
    ...(['journal', 'requests', 'notes'] as const).map((it) => workspaceFile(path, it)),
  ];
  return [extra, ...paths.map(statIfPresent).map((it) => `${it?.mtimeMs} ${it?.size}`)].join();
}
