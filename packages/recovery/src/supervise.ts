import { plural, toIterateError } from '@ci/schema';
import { CheckGate, type Checks } from './check-gate.js';
import { claimFolder } from './control/folder.js';
import type { Status } from './control/protocol.js';
import { serveControl } from './control/server.js';
import { cleanerFor, createEventSink } from './event-sink.js';
import type { Ending, SupervisorEvent } from './events.js';
import { decide } from './policy/decide.js';
import type { Policy } from './policy/situation.js';
import { resolveSettings, type Settings } from './settings.js';
import { Supervisor } from './supervisor.js';
import { type TaskSource, type Tasks, TaskTracker } from './tasks/task-tracker.js';
import type { Terminal } from './terminal.js';

/** What to supervise, and how. */
export interface SuperviseOptions {
  terminal: Terminal;
  /** Without it there is no task list: stops are recovered from, but nothing is nudged or completed. */
  tasks?: TaskSource;
  /** They run once every task is ticked. A failure is typed back, in place of completing. */
  checks?: Checks;
  settings?: Partial<Settings>;
  /** The default is {@link decide}, which yours can fall back on. */
  policy?: Policy;
  /** What the client was asked at its start. */
  request?: string;
  /** A folder for the log, the lock and the control port's token. Without it there are none of those. */
  folder?: string;
  /** The environment of the checks. Its secrets are taken out of events. */
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  onEvent?: (event: SupervisorEvent) => void;
}

/**
 * Keeps an interactive Claude Code working until its tasks are done, or nothing more can be.
 * @throws IterateError if it cannot begin. Once it has, every ending is a value.
 */
export async function supervise(options: SuperviseOptions): Promise<Ending> {
  const { terminal, folder, signal, request, checks, env = {}, policy = decide } = options;
  const settings = resolveSettings(options.settings);
  const tracker =
    options.tasks && new TaskTracker(options.tasks, { passesOverFinished: terminal.isAttended });
  const clean = cleanerFor(env);
  const tell = createEventSink(options, settings, clean);
  let end: (ending: Ending) => void = () => undefined;
  const ended = new Promise<Ending>((resolve) => {
    end = (ending) => {
      supervisor.close();
      resolve(ending);
    };
  });
  const stop = (): void =>
    end({ outcome: 'interrupted', reason: 'Stopped', hint: 'The same command carries on.' });
  const warn = (error: unknown): void =>
    tell({ type: 'warning', message: toIterateError(error).message });

  let told: Tasks | undefined;
  function refreshTasks(): void {
    try {
      const tasks = tracker?.refresh();
      tracker?.watch(refreshTasks, warn);
      if (!tasks || JSON.stringify(tasks) === JSON.stringify(told)) return;
      tell({ type: 'tasks.changed', tasks, message: describeTasks(tasks) });
      const lost = (tasks.removed ?? 0) - (told?.removed ?? 0);
      if (lost > 0)
        tell({
          type: 'alert',
          message: `${plural(lost, 'open task')} left ${tasks.file}, or became optional, without being ticked`,
        });
      told = tasks;
      supervisor.sawTasks(tasks);
    } catch (error) {
      warn(error);
    }
  }

  const gate = checks?.commands.length
    ? new CheckGate({ ...checks, env, folder, clean, tell })
    : undefined;
  const supervisor = new Supervisor({
    terminal,
    settings,
    policy: gate ? (situation) => gate.guard(policy(situation), situation) : policy,
    request,
    refreshTasks,
    tell,
    end,
  });
  const startedAt = new Date().toISOString();
  function status(): Status {
    const { conditions: _conditions, ...detection } = supervisor.detection;
    const { isPassive, screen } = supervisor;
    const isAttended = terminal.isAttended ?? false;
    return clean({
      ...detection,
      pid: process.pid,
      startedAt,
      isAttended,
      isPassive,
      tasks: told ?? null,
      screen,
    });
  }

  const lock = folder === undefined ? undefined : claimFolder(folder);
  const closers: (() => unknown)[] = [
    () => lock?.release(),
    () => tracker?.close(),
    () => gate?.close(),
  ];
  let ending: Ending | undefined;
  try {
    if (folder)
      closers.push(
        await serveControl(folder, { status, stop, send: (text) => supervisor.send(text) }),
      );
    tell({
      type: 'run.started',
      message: tracker?.tasks
        ? 'Supervising'
        : 'Supervising, with no task list: stops are recovered from, and nothing is nudged',
    });
    for (const message of tracker?.warnings ?? []) tell({ type: 'warning', message });
    refreshTasks();
    const poll = setInterval(refreshTasks, settings.task_check_interval * 1000);
    closers.push(
      () => clearInterval(poll),
      () => terminal.close({ isFinished: ending?.outcome === 'completed' }),
      () => signal?.removeEventListener('abort', stop),
    );
    signal?.addEventListener('abort', stop);
    if (signal?.aborted) stop();
    else await supervisor.open();
    ending = clean(await ended);
  } finally {
    supervisor.close();
    for (const close of closers.reverse()) await Promise.resolve().then(close).catch(warn);
  }
  const message = `${ending.outcome}: ${ending.reason}`;
  const verified = ending.outcome === 'completed' && gate?.isVerified === true;
  tell({ type: 'run.finished', ...ending, costUsd: 0, unpricedCalls: 1, verified, message });
  return ending;
}

function describeTasks({ file, done, total, next, problem }: Tasks): string {
  const ticked = `${done} of ${plural(total, 'task')} ticked in ${file}`;
  return problem?.message ?? (next ? `${ticked}. Next: ${next}` : ticked);
}
