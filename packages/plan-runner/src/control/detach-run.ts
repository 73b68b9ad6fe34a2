import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { type EventOf, IterateError, type RunOptions } from '@ci/schema';
import { type Project } from '@ci/workspace';
import { readProject } from '@ci/workspace/internal';
import { orderToResume, type RunOrder } from './resume-run.js';

/** Which run to start in the background. With no `kind`, the workspace's last run is resumed. */
export type DetachRequest = (
  | RunOrder
  | { kind?: undefined; name: string; options?: RunOptions }
) & {
  project: Project;
  /** The whole environment of the new process. */
  env: NodeJS.ProcessEnv;
};

/** The one line with which the background process answers. */
export type DetachedAnswer =
  EventOf<'run.started'> | { type: 'refused'; code: string; message: string; hint: string };

type Handover = { place: Pick<Project, 'root' | 'home' | 'configFiles'>; order: RunOrder };

/**
 * Starts a run in a process of its own, which outlives this one, and gives its first event.
 * Follow it with `readProgress`, and end it with `stopRun`.
 * @throws IterateError if the start is refused.
 */
export async function detachRun(request: DetachRequest): Promise<EventOf<'run.started'>> {
  // The build puts this code into a file at the top of `dist`.
  return detachInto([fileURLToPath(new URL('detached/index.js', import.meta.url))], request);
}

/** Like {@link detachRun}, but `args` are Node's arguments for a program that calls {@link readHandover}. */
export async function detachInto(
  args: string[],
  { project, env, ...wanted }: DetachRequest,
): Promise<EventOf<'run.started'>> {
  const { root, home, configFiles } = project;
  const order = wanted.kind ? wanted : await orderToResume({ project, ...wanted });
  const handover: Handover = { place: { root, home, configFiles }, order };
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
    const answer = JSON.parse(line) as DetachedAnswer;
    if (answer.type === 'run.started') return answer;
    throw new IterateError(answer.code, answer.message, { hint: answer.hint });
  }
  throw new IterateError('UNEXPECTED', 'The background run ended before it began', {
    hint: 'Run it in the foreground to see why.',
  });
}

/** Reads what to run from the parent process. Called in the background process. */
export async function readHandover(
  input: Readable,
): Promise<{ project: Project; order: RunOrder }> {
  const { place, order } = (await json(input)) as Handover;
  return { project: readProject(place), order };
}
