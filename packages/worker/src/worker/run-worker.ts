import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { keepAwake, startWatchdog } from '@ci/agent/internal';
import { createRedactor, printable } from '@ci/files';
import { Slots, WorkerAgents } from '@ci/plan-runner/internal';
import { type Duration, IterateError, plural } from '@ci/schema';
import { withAgentVariables } from '@ci/schema/internal';
import type { Project } from '@ci/workspace';
import { resolveRemote } from '../git/shared-remote.js';
import { type Presence, readPresences } from '../protocol/presence.js';
import { connect, findWarnings, leaseOf } from '../redis.js';
import { Clone } from './clone.js';
import { Server } from './serve.js';
import { WorktreeSlot } from './slot.js';

/** Where a worker gets its jobs, and what it lends them. */
export interface WorkerRequest {
  /** Only its config is used, so it need not be a checkout. */
  project: Project;
  /** A Redis URL, and the git remote that is shared with the coordinator. */
  queue: string;
  remote: string;
  /** How many jobs it does at once. 1 by default. */
  slots?: number;
  /** By default the machine's. */
  name?: string;
  /** The agents that it lends. By default those that its config names. */
  agents?: string[];
  /** How long it keeps a job while it is cut off. 60 seconds by default. */
  lease?: Duration;
  /** For the agents, the checks and git. */
  env: NodeJS.ProcessEnv;
  /** Has it hand its jobs back, and return. */
  signal: AbortSignal;
  onNotice?(this: void, message: string): void;
}

/**
 * Does the jobs of runs on other machines, until the signal aborts.
 * @throws IterateError if Redis, the remote or an agent cannot be used.
 */
export function runWorker(request: WorkerRequest): Promise<void> {
  // The build puts this code into a file at the top of `dist`.
  return runWorkerWith([fileURLToPath(new URL('watchdog/index.js', import.meta.url))], request);
}

/** Like {@link runWorker}, with Node's arguments for the watchdog's program. */
export async function runWorkerWith(watchdogArgs: string[], request: WorkerRequest): Promise<void> {
  const { project, queue, env, signal, slots: count = 1 } = request;
  if (!Number.isInteger(count) || count < 1)
    throw new IterateError('INVALID_OPTION', 'A worker needs a whole number of slots', {
      hint: 'Give 1 or more.',
    });
  const leaseMs = leaseOf(request.lease);
  const redact = createRedactor(withAgentVariables(env, project.config));
  const clean = (text: string): string => redact(printable(text));
  const onNotice = (message: string): void => request.onNotice?.(clean(message));
  const agents = new WorkerAgents(request);
  const url = await resolveRemote(request.remote, project.root, env);
  await agents.checkReady();

  const redis = await connect(queue, env);
  const closers: (() => void)[] = [() => redis.disconnect()];
  try {
    const clone = await Clone.open(url, { home: project.home, env, signal, onNotice });
    const mark = randomBytes(12).toString('hex');
    const watchdog = startWatchdog(watchdogArgs, mark, env);
    closers.push(
      () => clone.close(),
      () => watchdog.close(),
    );
    if (project.config.keepAwake) closers.push(keepAwake(env));
    // A second worker on one machine has the second folder.
    const name = request.name ?? hostname() + basename(clone.folder).replace(/^\w+(-1$)?/, '');
    const tools = { agentOf: agents.agentOf, mark, slots: new Slots(), clean };
    const slots = Array.from(
      { length: count },
      (_, index) => new WorktreeSlot(index + 1, { name, project, clone, agents, env, tools }),
    );
    for (const warning of await findWarnings(redis, queue)) onNotice(warning);
    onNotice(
      `${name} takes jobs for ${clone.remote.name}, with ${plural(count, 'slot')} and ${agents.names.join(', ')}`,
    );
    const { remote } = clone;
    await new Server({
      name,
      redis,
      remote,
      agents: agents.names,
      slots,
      leaseMs,
      watchdog,
      signal,
      clean,
      onNotice,
    }).run();
  } finally {
    for (const close of closers) close();
  }
}

/** A worker, with what it is doing. */
export type WorkerStatus = Pick<Presence, 'name' | 'version' | 'remote' | 'slots' | 'agents'> & {
  jobs: { doing: string; since: string }[];
};

/**
 * The workers that have shown within their lease that they live, by name.
 * @throws IterateError if Redis cannot be used.
 */
export async function listWorkers({
  queue,
  env,
}: Pick<WorkerRequest, 'queue' | 'env'>): Promise<WorkerStatus[]> {
  const redis = await connect(queue, env);
  const all = await readPresences(redis).finally(() => redis.disconnect());
  return all
    .sort((a, b) => a.name.localeCompare(b.name))
    .map(({ name, version, remote, slots, agents, jobs }) => ({
      name,
      version,
      remote,
      slots,
      agents,
      jobs: jobs.flatMap(({ doing, since, isDone }) => (isDone ? [] : { doing, since })),
    }));
}
