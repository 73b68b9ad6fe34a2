import { basename } from 'node:path';
import { hasMarkedProcesses } from '@ci/agent/internal';
import { listFolder, statIfPresent } from '@ci/files';
import { findUnacceptedChanges } from '@ci/plan-runner/internal';
import { listSupervisors } from '@ci/recovery';
import {
  type Entry,
  FollowedWorkspace,
  type Overview,
  type Reading,
  type Summary,
  summarise,
  type Update,
} from '@ci/report/internal';
import { IterateError } from '@ci/schema';
import { type Project } from '@ci/workspace';
import {
  readSnapshots,
  supervisorsDir,
  workspaceFile,
  workspacePath,
} from '@ci/workspace/internal';
import { readSupervised } from './supervised.js';

/** Gives what one open page should show now, or undefined if nothing can have changed. */
export type Feed = () => Promise<Update | undefined>;

/** A runner's death, or the end of a wait, touches no file. So all is read anew this often. */
const REFRESH_MS = 2000;

export function homeFeed(project: Project): Feed {
  const { workspacesDir } = project;
  const known = new Map<string, { stamp: string; summary: Summary | undefined }>();
  return async () => {
    const workspaces = listFolder(workspacesDir).flatMap((name) => {
      const last = known.get(name);
      const isSettled = !['running', 'waiting', 'paused'].includes(last?.summary?.standing ?? '');
      const stamp = stampOf(`${workspacesDir}/${name}`, isSettled ? 0 : period());
      if (last?.stamp !== stamp)
        known.set(name, { stamp, summary: [...readSnapshots(project, [name])].map(summarise)[0] });
      return known.get(name)?.summary ?? [];
    });
    const supervisors = await Promise.all(
      listSupervisors(supervisorsDir(project)).map(readSupervised),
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
    const stamp = stampOf(workspace.path, period());
    if (stamp === lastStamp) return undefined;
    lastStamp = stamp;
    const before = sent;
    // After a failure the page has nothing.
    sent = [];
    const reading = workspace.read();
    const { entries } = reading;
    const overview = await withRemains(project, reading);
    sent = entries;
    const changed = [...entries.entries()].filter(([index, entry]) => entry !== before[index]);
    return { view: 'workspace', overview, length: entries.length, changed };
  };
}

/** What can be asked of a run that has no runner depends on what it has left behind, which its journal cannot say. */
async function withRemains(project: Project, { overview, snapshot }: Reading): Promise<Overview> {
  const { name, run } = snapshot;
  if (overview.isLive || !run?.begun || !run.start) return overview;
  const altered = await findUnacceptedChanges({ project, name }, run);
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
    if (found) return { view: 'supervisor', supervisor: await readSupervised(found) };
    throw new IterateError('NOT_RUNNING', `There is no supervisor named '${name}'`, {
      hint: 'Start one: claude-iterate supervise',
    });
  };
}

export function followWorkspace(project: Project, name: string): FollowedWorkspace {
  return new FollowedWorkspace({ name, path: workspacePath(project, name) });
}

function period(): number {
  return Math.floor(Date.now() / REFRESH_MS);
}

/** Files are replaced by renaming, which changes their folder's time. Only the journal is written in place. */
function stampOf(path: string, extra: number): string {
  if (!statIfPresent(path)?.isDirectory()) return '';
  const paths = [
    path,
    ...(['journal', 'requests', 'notes'] as const).map((it) => workspaceFile(path, it)),
  ];
  return [extra, ...paths.map(statIfPresent).map((it) => `${it?.mtimeMs} ${it?.size}`)].join();
}
