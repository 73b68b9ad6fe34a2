import { endingNotification, notificationsFor, statusNotification } from '@ci/notify';
import type { RunResult } from '@ci/plan-runner';
import { type Config, toIterateError } from '@ci/schema';
import { watchStatusFile } from '@ci/status';
import type { Project } from '@ci/workspace';
import { redactorFor, workspaceFile } from '@ci/workspace/internal';
import { redactWith } from '../output/print.js';
import type { StateHost } from '../watch/state-host.js';
import { openNotifier } from './open-notifier.js';

/**
 * After Ctrl+C the user is waiting for the shell prompt, so pending notifications get only this
 * long.
 */
const TIMEOUT_WHEN_INTERRUPTED_MS = 500;

interface NotificationContext {
  project: Project;
  name: string;
  path: string;
  config: Config;
  warn: (message: string) => void;
}

/** Starts a run, and sends notifications for its events. A start that is refused also sends one. */
export async function withNotifications(
  { project, name, path, config, warn }: NotificationContext,
  host: StateHost,
  start: (host: StateHost) => Promise<RunResult>,
): Promise<RunResult> {
  const notifier = openNotifier(config, warn);
  const {
    enabled,
    debounceMs,
    notifyOnlyMeaningful: onlyMeaningful,
  } = config.notification.statusWatch;
  let watcher: ReturnType<typeof watchStatusFile> | undefined;

  async function finish(ending: Parameters<typeof endingNotification>[1]): Promise<void> {
    await watcher?.close();
    const notification = endingNotification(name, ending);
    if (notification) notifier.send(notification);
    await notifier.close(host.signal?.aborted ? TIMEOUT_WHEN_INTERRUPTED_MS : undefined);
  }

  const onEvent: StateHost['onEvent'] = (event, state) => {
    host.onEvent?.(event, state);
    // The ending is sent last, after any change of status that is still pending.
    if (event.type !== 'run.finished')
      for (const it of notificationsFor(name, event)) notifier.send(it);
    // Only a goal's status file is watched. A plan has one for each phase, and its progress is
    // reported by the events of its attempts.
    if (event.type !== 'run.started' || event.source.kind !== 'goal') return;
    if (!enabled || !notifier.wants('status_update')) return;
    // The status file is as the agent wrote it, unlike the events.
    redactWith(redactorFor(project, process.env));
    watcher = watchStatusFile(workspaceFile(path, 'status'), {
      debounceMs,
      onlyMeaningful,
      onChange: (claim) => notifier.send(statusNotification(name, claim)),
      onError: (error) => warn(`Cannot watch the status file: ${toIterateError(error).message}`),
    });
  };

  const result = await start({ ...host, onEvent }).catch(async (error: unknown) => {
    const { message: reason, hint } = toIterateError(error);
    await finish({ outcome: 'error', reason, hint, costUsd: 0 });
    throw error;
  });
  await finish(result);
  return result;
}
