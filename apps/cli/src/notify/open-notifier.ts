import { printable } from '@ci/files';
import { createNotifier, type Notifier } from '@ci/notify';
import type { Config } from '@ci/schema';
import { printWarnings, redact } from '../output/print.js';

export function openNotifier(
  config: Config,
  onWarning = (message: string): void => printWarnings([message]),
): Notifier {
  return createNotifier({
    config: {
      ...config,
      notifyToken: process.env.CLAUDE_ITERATE_NOTIFY_TOKEN?.trim() || config.notifyToken,
    },
    env: process.env,
    clean: (text) => redact(printable(text)),
    onWarning,
  });
}
