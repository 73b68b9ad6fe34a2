import { plural, toIterateError } from '@ci/schema';
import { CheckGate, type Checks } from './check-gate.js';
import { claimFolder } from './control/folder.js';
import type { Status } from './control/protocol.js';
import { serveControl } from './control/server.js';
import { createEventSink, createValueRedactor } from './event-sink.js';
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
  /**
   * Where the task list is. Without one, the supervisor recovers from stops, but never nudges or
   * completes.
   */
  tasks?: TaskSource;
  /**
   * Checks to run once every task is ticked. If one fails, the failure is typed to the agent and
   * supervision goes on.
   */
  checks?: Checks;
  settings?: Partial<Settings>;
  /** The default is {@link decide}, which yours can fall back on. */
  policy?: Policy;
  /** What the client was asked at its start. */
  request?: string;
  /**
   * A folder for the log, the lock and the control port's token. Without a folder, none of those
   * exist.
   */
  folder?: string;
  /** The environment of the checks. Its secrets are redacted from events. */
  env?: NodeJS.ProcessEnv;
  /** The project's folder. The secrets in its env files are redacted too. */
  cwd?: string;
  signal?: AbortSignal;
  onEvent?: (event: SupervisorEvent) => void;
}

/**
 * Keeps an interactive Claude Code working until its tasks are done, or nothing more can be done.
 * @throws IterateError if supervision cannot begin. After that, every ending is returned as a
 * value.
 */
export async function supervise(options: SuperviseOptions): Promise<Ending> {
  const { terminal, folder, signal, request, checks, env = {}, policy = decide } = options;
  const settings = resolveSettings(options.settings);
  const tracker =
    options.tasks && new TaskTracker(options.tasks, { skipsFinished: terminal.isAttended });
  const redactValue = createValueRedactor(env, options.cwd);
  const emit = createEventSink(options, settings, redactValue);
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
    emit({ type: 'warning', message: toIterateError(error).message });

  let reportedTasks: Tasks | undefined;
  function refreshTasks(): void {
    try {
      const tasks = tracker?.refresh();
      tracker?.watch(refreshTasks, warn);
      if (!tasks || JSON.stringify(tasks) === JSON.stringify(reportedTasks)) return;
      emit({ type: 'tasks.changed', tasks, message: describeTasks(tasks) });
      const lost = (tasks.removed ?? 0) - (reportedTasks?.removed ?? 0);
      if (lost > 0)
        emit({
          type: 'alert',
          message: `${plural(lost, 'open task')} left ${tasks.file}, or became optional, without being ticked`,
        });
      reportedTasks = tasks;
      supervisor.onTasks(tasks);
    } catch (error) {
      warn(error);
    }
  }

  const gate = checks?.commands.length
    ? new CheckGate({ ...checks, env, folder, redactValue, emit })
    : undefined;
  const supervisor = new Supervisor({
    terminal,
    settings,
    policy: gate ? (situation) => gate.guard(policy(situation), situation) : policy,
    request,
    refreshTasks,
    emit,
    end,
  });
  const startedAt = new Date().toISOString();
  function status(): Status {
    const { conditions: _conditions, ...detection } = supervisor.detection;
    const { isPassive, screen } = supervisor;
    const isAttended = terminal.isAttended ?? false;
    return redactValue({
      ...detection,
      pid: process.pid,
      startedAt,
      isAttended,
      isPassive,
      tasks: reportedTasks ?? null,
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
    emit({
      type: 'run.started',
      message: tracker?.tasks
        ? 'Supervising'
        : 'Supervising, with no task list: stops are recovered from, and nothing is nudged',
    });
    for (const message of tracker?.warnings ?? []) emit({ type: 'warning', message });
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
    ending = redactValue(await ended);
  } finally {
    supervisor.close();
    for (const close of closers.reverse()) await Promise.resolve().then(close).catch(warn);
  }
  const message = `${ending.outcome}: ${ending.reason}`;
  const verified = ending.outcome === 'completed' && gate?.isVerified === true;
  emit({ type: 'run.finished', ...ending, costUsd: 0, unpricedCalls: 1, verified, message });
  return ending;
}

function describeTasks({ file, done, total, next, problem }: Tasks): string {
  const ticked = `${done} of ${plural(total, 'task')} ticked in ${file}`;
  return problem?.message ?? (next ? `${ticked}. Next: ${next}` : ticked);
}
