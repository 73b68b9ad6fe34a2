import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { keepAwake, startWatchdog } from '@ci/agent/internal';
import { printable } from '@ci/files';
import { Slots } from '@ci/plan-runner/internal';
import { type Duration, IterateError, plural } from '@ci/schema';
import type { Project } from '@ci/workspace';
import { secretsOfProject } from '@ci/workspace/internal';
import { resolveRemote } from '../git/shared-remote.js';
import { type Presence, readPresences } from '../protocol/presence.js';
import { connect, findWarnings, leaseOf } from '../redis.js';
import { Clone } from './clone.js';
import { Server } from './serve.js';
import { WorktreeSlot } from './slot.js';
import { WorkerAgents } from './worker-agents.js';

/** Where a worker gets its jobs, and which agents it offers. */
export interface WorkerRequest {
  /** Only the project's config is used, so the project need not be a checkout. */
  project: Project;
  /** `queue` is a Redis URL, and `remote` is the git remote that is shared with the coordinator. */
  queue: string;
  remote: string;
  /** How many jobs the worker does at once. The default is 1. */
  slots?: number;
  /** The worker's name. The default is the machine's host name. */
  name?: string;
  /** The agents that the worker offers. The default is those that its config names. */
  agents?: string[];
  /** How long the worker keeps running a job while it cannot reach Redis. The default is 60 seconds. */
  lease?: Duration;
  /** The environment for the agents, the checks and git. */
  env: NodeJS.ProcessEnv;
  /** When this signal aborts, the worker hands its jobs back and returns. */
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
  const secrets = secretsOfProject(project, env);
  const clean = (text: string): string => secrets.redact(printable(text));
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
    // A second worker on the same machine gets the second folder, whose number keeps its name unique.
    const name = request.name ?? hostname() + basename(clone.folder).replace(/^\w+(-1$)?/, '');
    const tools = { agentOf: agents.agentOf, mark, slots: new Slots(project, env), clean };
    closers.push(() => tools.slots.close());
    const slots = Array.from(
      { length: count },
      (_, index) =>
        new WorktreeSlot(index + 1, { name, project, clone, agents, env, tools, secrets }),
    );
    for (const warning of await findWarnings(redis, queue)) onNotice(warning);
    onNotice(
      `${name} takes jobs for ${clone.remote.name}, with ${plural(count, 'slot')} and ${agents.names.join(', ')}`,
    );
    const { remote, ignoredDir } = clone;
    await new Server({
      name,
      redis,
      remote,
      ignoredDir,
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
 * Lists the workers that have sent a heartbeat within their lease, sorted by name.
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
