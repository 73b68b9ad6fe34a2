import { endingNotification, notificationsFor, statusNotification } from '@ci/notify';
import type { RunResult } from '@ci/plan-runner';
import type { StateHost } from '@ci/plan-runner/internal';
import { type Config, toIterateError } from '@ci/schema';
import { watchStatusFile } from '@ci/status';
import { workspaceFile } from '@ci/workspace/internal';
import { openNotifier } from './open-notifier.js';

/** Someone who has pressed Ctrl+C is waiting for the prompt. */
const PATIENCE_WHEN_INTERRUPTED_MS = 500;

interface Subject {
  name: string;
  path: string;
  config: Config;
  warn: (message: string) => void;
}

/** Makes notifications one more listener to a run. A start that is refused notifies too. */
export async function notifying(
  { name, path, config, warn }: Subject,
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
    await notifier.close(host.signal?.aborted ? PATIENCE_WHEN_INTERRUPTED_MS : undefined);
  }

  const onEvent: StateHost['onEvent'] = (event, state) => {
    host.onEvent?.(event, state);
    // The ending is sent last, after any change of status that is still pending.
    if (event.type !== 'run.finished')
      for (const it of notificationsFor(name, event)) notifier.send(it);
    // A plan has a status file for each phase, and tells of each by its attempts.
    if (event.type !== 'run.started' || event.source.kind !== 'goal') return;
    if (!enabled || !notifier.wants('status_update')) return;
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
