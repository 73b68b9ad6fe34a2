import { existsSync } from 'node:fs';
import { type GoalRequest, type Host, type RunResult } from '@ci/plan-runner';
import { type RunOrder, runOrder, type StateHost } from '@ci/plan-runner/internal';
import { IterateError } from '@ci/schema';
import { leaveNote, readSnapshot, workspacePath } from '@ci/workspace/internal';
import { type Connection, connect, type ForgeRequest } from '../connect/connect.js';
import type { Note } from '../text/notes.js';
import { type Link, readLink, updateLink } from './link-file.js';
import { Publication, type PublishOptions } from './publication.js';
import { readRemoteState } from './remote-state.js';

/** What a run that is published to a forge needs from the program that hosts it. */
export interface ForgeHost extends ForgeRequest, Host, Pick<GoalRequest, 'agent'> {}

/** A goal or a plan, with the fields of `runGoal` or `runPlan`. */
export type PublishedOrder = Exclude<RunOrder, { kind: 'pipeline' }>;

/** Hooks for the CLI, which displays each run and sends its notifications. */
export interface HostsRuns extends Pick<StateHost, 'openWorkers'> {
  around?(
    this: void,
    name: string,
    host: StateHost,
    start: (host: StateHost) => Promise<RunResult>,
  ): Promise<RunResult>;
}

interface Extras extends PublishOptions {
  notes?: Note[];
  link?: Link;
}

/**
 * Runs a goal or a plan on a branch, pushes the branch, and opens or updates its one pull request.
 * The pull request is a draft unless the run completes.
 * @throws IterateError if the run cannot begin, or could not be published. Once it has begun, every ending is a value.
 */
export async function runWithPullRequest(
  order: PublishedOrder,
  host: ForgeHost,
): Promise<RunResult> {
  return runPublished(await connect(host, order.options), order, host);
}

export async function runPublished(
  connection: Connection,
  order: RunOrder,
  host: ForgeHost & HostsRuns,
  extras: Extras = {},
): Promise<RunResult> {
  const {
    project,
    agent,
    signal,
    openWorkers,
    around = (_name, given, start) => start(given),
  } = host;
  const { name } = order;
  const path = workspacePath(project, name);
  const options = { ...order.options, pr: true };
  return around(name, { env: connection.env, signal, onEvent: host.onEvent }, async (shown) => {
    const { run, pid } = existsSync(path) ? readSnapshot({ name, path }) : {};
    if (pid !== undefined)
      throw new IterateError(
        'WORKSPACE_BUSY',
        `Workspace '${name}' is already running (pid ${pid})`,
        {
          hint: `Watch it: claude-iterate logs -f ${name}`,
        },
      );
    const { pushed: lastPushed, issue } = { ...readLink(path), ...extras.link };
    const found = await readRemoteState(connection, {
      name,
      hasBegun: run?.begun === true,
      lastPushed,
      acceptChanges: options.acceptChanges,
    });
    // A watcher's own checkout grows stale, so work on an issue begins at the remote's base branch.
    const isStale =
      issue !== undefined &&
      (await found.branch.isBehind(connection.repository.head, found.baseTip));
    const upstream = new Publication(connection, found, {
      ...extras,
      project,
      name,
      start: isStale ? found.baseTip : undefined,
    });

    const onEvent: StateHost['onEvent'] = (event, state) => {
      if (event.type === 'run.started') {
        updateLink(path, { ...(!run?.begun && { pushed: undefined }), ...extras.link });
        for (const { id, text } of extras.notes ?? []) leaveNote({ path }, text, id);
      }
      const hasMore = state.steps.some(
        ({ status }) => status === 'pending' || status === 'running',
      );
      if (event.type === 'step.landed' && hasMore && state.branch) upstream.save(event.commit);
      shown.onEvent?.(event, state);
    };
    return runOrder(
      { ...order, options },
      { ...shown, env: connection.env, project, agent, onEvent, upstream, openWorkers },
    );
  });
}
