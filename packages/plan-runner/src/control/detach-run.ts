import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { type EventOf, IterateError, type RunEvent, toIterateError } from '@ci/schema';
import type { Project } from '@ci/workspace';
import { readProject } from '@ci/workspace/internal';
import type { RunHost } from '../model/host.js';
import { invalidOption } from '../model/invalid-option.js';
import { type PreparedRun, prepareRun, type Resolved } from './prepare-run.js';
import { refuseIfHostLacks } from './run.js';
import type { FullOrder, RunOrder } from './run-order.js';

/** The plugins for a run in the background, and the program that runs it. */
export interface DetachHost extends Pick<RunHost, 'workers' | 'upstream'> {
  /** Node's arguments for a program of your own that calls {@link serveDetached}. That program then supplies the run's plugins. */
  program?: string[];
}

/** Which run to start in the background. `env` is the whole environment of the new process. */
export type DetachRequest = RunOrder & DetachHost & { project: Project; env: NodeJS.ProcessEnv };

/** The one line with which the background process answers. */
type Answer =
  EventOf<'run.started'> | { type: 'refused'; code: string; message: string; hint: string };

interface Handover {
  place: Pick<Project, 'root' | 'home' | 'configFiles'>;
  order: FullOrder;
  modules: { workers?: string; upstream?: string };
}

/**
 * Starts a prepared run in a process of its own, which outlives this one, and gives its first event.
 * Follow it with `readProgress`, and end it with `stopRun`.
 * @throws IterateError if the start is refused.
 */
export async function detach(
  prepared: PreparedRun,
  host: DetachHost = {},
): Promise<EventOf<'run.started'>> {
  const { project, order, env, agent } = prepared as Resolved;
  const { root, home, configFiles } = project;
  if (agent)
    throw invalidOption(
      "A program's own agent cannot go into the background",
      'Leave out agent, or call run.',
    );
  if (!host.program) refuseIfHostLacks(prepared, host);
  const modules = { workers: host.workers?.module, upstream: host.upstream?.module };
  const handover: Handover = { place: { root, home, configFiles }, order, modules };
  // The build puts this code into a file at the top of `dist`.
  const args = host.program ?? [fileURLToPath(new URL('detached/index.js', import.meta.url))];
  const child = spawn(process.execPath, args, {
    cwd: root,
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  child.on('error', () => undefined);
  child.stdin.on('error', () => undefined).end(JSON.stringify(handover));
  for await (const line of createInterface({ input: child.stdout })) {
    child.stdout.destroy();
    child.unref();
    const answer = JSON.parse(line) as Answer;
    if (answer.type === 'run.started') return answer;
    throw new IterateError(answer.code, answer.message, { hint: answer.hint });
  }
  throw new IterateError('UNEXPECTED', 'The background run ended before it began', {
    hint: 'Run it in the foreground to see why.',
  });
}

/** Prepares a run, and does what {@link detach} does. */
export async function detachRun({
  program,
  ...request
}: DetachRequest): Promise<EventOf<'run.started'>> {
  return detach(await prepareRun(request), { ...request, program });
}

/**
 * The other end of {@link detach}, for the background process. `start` runs the order, and must give
 * each event to `onEvent`.
 */
export async function serveDetached(
  { stdin, stdout }: { stdin: Readable; stdout: Writable },
  start: (asked: {
    project: Project;
    order: FullOrder;
    modules: Handover['modules'];
    onEvent: (event: RunEvent) => void;
  }) => Promise<unknown>,
): Promise<void> {
  const answer = (line: Answer): void => void stdout.write(`${JSON.stringify(line)}\n`);
  // The parent process may have exited already, which closes this pipe.
  stdout.on('error', () => undefined);
  try {
    const { place, ...asked } = (await json(stdin)) as Handover;
    await start({
      ...asked,
      project: readProject(place),
      onEvent: (event) => (event.type === 'run.started' ? answer(event) : undefined),
    });
  } catch (error) {
    const { code, message, hint } = toIterateError(error);
    answer({ type: 'refused', code, message, hint });
  }
}
