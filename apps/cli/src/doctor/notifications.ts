import type { Config } from '@ci/schema';
import { openNotifier } from '../notify/open-notifier.js';
import type { Finding } from './finding.js';

const PATIENCE_MS = 10_000;

/** Sends a test message to every channel that is set, whatever `notifyEvents` says. */
export async function testNotifications(config: Config): Promise<Finding[]> {
  const name = 'notify';
  const failures: string[] = [];
  const notifier = openNotifier({ ...config, notifyEvents: ['all'] }, (it) => failures.push(it));
  if (!notifier.wants('status_update')) {
    const remedy = 'Set one, as in: claude-iterate config --global notifyUrl https://ntfy.sh/TOPIC';
    return [{ name, status: 'fail', detail: 'No channel is set', remedy }];
  }
  notifier.send({
    event: 'status_update',
    workspace: 'doctor',
    title: 'claude-iterate: test',
    message: 'Notifications reach you here.',
  });
  await notifier.close(PATIENCE_MS);
  if (failures.length === 0)
    return [{ name, status: 'ok', detail: 'Every channel accepted a test message' }];
  const remedy = 'Look at the notify… keys in: claude-iterate config --list';
  return failures.map((detail) => ({ name, status: 'fail', detail, remedy }));
}
