import { join } from 'node:path';
import { oneLine } from '@ci/files';
import { formatDuration, formatTime, IterateError, plural } from '@ci/schema';
import { parseAgentList } from '@ci/schema/internal';
import { listWorkers, type WorkerStatus } from '@ci/worker';
import { runWorkerWith } from '@ci/worker/internal';
import { currentProject } from '../current-project.js';
import { interruptible } from '../interruptible.js';
import { print, printJson } from '../output/print.js';

export interface WorkerFlags {
  queue?: string;
  remote?: string;
  slots?: number;
  name?: string;
  agent?: string;
  lease?: string;
  json?: boolean;
}

export async function worker({ queue, remote, agent, ...flags }: WorkerFlags): Promise<void> {
  if (!queue || !remote) throw missing(queue ? '--remote' : '--queue');
  const request = {
    ...flags,
    queue,
    remote,
    agents: agent ? parseAgentList(agent).map(({ name }) => name) : undefined,
    project: currentProject(),
    env: process.env,
    onNotice: (message: string) => print([`${formatTime(Date.now())} ${oneLine(message)}`]),
  };
  await interruptible((signal) =>
    runWorkerWith([join(import.meta.dirname, 'watchdog.cjs')], { ...request, signal }),
  );
}

export async function workerList({ queue, json }: WorkerFlags): Promise<void> {
  if (!queue) throw missing('--queue');
  const workers = await listWorkers({ queue, env: process.env });
  if (json) return printJson({ workers });
  print(
    workers.length > 0
      ? workers.flatMap(describeWorker)
      : ['There is no worker. Start one with "claude-iterate worker".'],
  );
}

function describeWorker({ name, version, remote, slots, agents, jobs }: WorkerStatus): string[] {
  const agentLabels = agents.map(
    (it) => `${it.name}${it.outUntil ? ` (out until ${formatTime(it.outUntil)})` : ''}`,
  );
  const age = (since: string): string =>
    formatDuration(Math.round((Date.now() - Date.parse(since)) / 1000) * 1000);
  return [
    oneLine(
      `${name}: ${jobs.length} of ${plural(slots, 'slot')} busy; ${agentLabels.join(', ')}; ${remote}; version ${version}`,
    ),
    ...jobs.map(({ doing, since }) => `  ${oneLine(doing)}, for ${age(since)}`),
  ];
}

function missing(flag: string): IterateError {
  return new IterateError('INVALID_OPTION', `${flag} is missing`, {
    hint: 'For example: claude-iterate worker --queue redis://HOST:6379 --remote git@HOST:project.git',
  });
}
