import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { oneLine } from '@ci/files';
import { control, listSupervisors, replay, type Status } from '@ci/recovery';
import { formatTime, IterateError, listSome } from '@ci/schema';
import { type Project } from '@ci/workspace';
import { supervisorPath, supervisorsDir } from '@ci/workspace/internal';
import { currentProject } from '../current-project.js';
import { type Lines, print, printDone, printJson } from '../output/print.js';
import { readConfig } from '../supervise/read-config.js';

export interface ControlFlags {
  name?: string;
  json?: boolean;
}

export interface ReplayFlags {
  config?: string;
  cols?: number;
  rows?: number;
  json?: boolean;
}

const STOP_TIMEOUT_MS = 15_000;

export async function superviseStatus(flags: ControlFlags): Promise<void> {
  const { name, folder, log } = chooseSupervisor(currentProject(), flags);
  const status = await control(folder, { command: 'status' });
  if (flags.json) return printJson({ name, ...status, log });
  print([`${name}: ${describe(status)}`, ...statusLines(status), `  Log:    ${oneLine(log)}`]);
}

export async function superviseSend(text: string, flags: ControlFlags): Promise<void> {
  const project = currentProject();
  const { name, folder, log } = chooseSupervisor(project, flags);
  const status = await control(folder, { command: 'send', text });
  if (flags.json) printJson({ name, ...status, log });
  else printDone(project, 'Sent');
}

export async function superviseStop(flags: ControlFlags): Promise<void> {
  const project = currentProject();
  const { name, folder, log } = chooseSupervisor(project, flags);
  const status = await control(folder, { command: 'stop' });
  const deadline = Date.now() + STOP_TIMEOUT_MS;
  while (liveSupervisors(project).some((it) => it.name === name)) {
    if (Date.now() > deadline)
      throw new IterateError('NOT_STOPPED', `The supervisor '${name}' has not ended`, {
        hint: `End it: kill -9 ${status.pid}`,
      });
    await sleep(50);
  }
  if (flags.json) printJson({ name, ...status, log });
  else printDone(project, `Stopped the supervisor '${name}'`);
}

export async function superviseReplay(
  file: string,
  { config, cols, rows, json }: ReplayFlags,
): Promise<void> {
  const { supervise: settings } = await readConfig(currentProject(), config);
  const result = await replay(resolve(file), { settings, cols, rows });
  if (json) return printJson(result);
  print([
    ...result.timeline.map((it) => `${it.seconds.toFixed(1).padStart(8)}s  ${describe(it)}`),
    '',
    `At the end: ${describe(result)}`,
  ]);
}

function liveSupervisors(project: Project): ReturnType<typeof listSupervisors> {
  return listSupervisors(supervisorsDir(project)).filter(({ isLive }) => isLive);
}

function chooseSupervisor(
  project: Project,
  { name }: ControlFlags,
): ReturnType<typeof listSupervisors>[number] {
  const live = liveSupervisors(project);
  const folder = name && supervisorPath(project, name);
  const [only, another] = live.filter((it) => !folder || it.folder === folder);
  if (only && !another) return only;
  const hint =
    live.length > 0
      ? `Give --name one of: ${listSome(
          live.map((it) => it.name),
          10,
        )}`
      : 'Start one: claude-iterate supervise';
  if (another) throw new IterateError('USAGE', 'Several supervisors are running', { hint });
  throw new IterateError(
    'NOT_RUNNING',
    `No supervisor${name ? ` named '${name}'` : ''} is running in this project`,
    { hint },
  );
}

function describe({
  state,
  cause,
  detail,
  safeToType,
}: Pick<Status, 'state' | 'cause' | 'detail' | 'safeToType'>): string {
  const why = cause === state ? '' : ` (${cause})`;
  return `${state}${why}, ${safeToType ? 'safe' : 'not safe'} to type${detail && `: ${oneLine(detail)}`}`;
}

function statusLines({ tasks, isPassive, isAttended, pid, startedAt }: Status): Lines {
  const taskProgress =
    tasks && (tasks.problem?.message ?? `${tasks.done} of ${tasks.total} ticked in ${tasks.file}`);
  return [
    `  Tasks:  ${oneLine(taskProgress ?? 'no list, so nothing is nudged')}${isPassive ? '; passive until there are more' : ''}`,
    tasks?.next && `  Next:   ${tasks.next}`,
    `  Since:  ${formatTime(startedAt)}, ${isAttended ? 'in a terminal' : 'headless'}, pid ${pid}`,
  ];
}
