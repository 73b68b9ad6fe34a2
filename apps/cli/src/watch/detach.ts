import { appendFile } from 'node:fs';
import { join } from 'node:path';
import { oneLine, PRIVATE } from '@ci/files';
import { type DetachRequest } from '@ci/plan-runner';
import { type DetachedAnswer, detachInto, readHandover } from '@ci/plan-runner/internal';
import { type EventOf, formatTime, toIterateError } from '@ci/schema';
import { workspacePath } from '@ci/workspace/internal';
import { configOf } from '../current-project.js';
import { printJson, redact } from '../output/print.js';
import { DETACHED } from '../program/detached.js';
import { executeOrder } from './execute-order.js';
import { hostRun } from './host-run.js';
import type { View } from './views.js';

/**
 * Starts a run in the background. The new process runs this CLI instead of the library's own
 * program, because only the CLI sends notifications.
 */
export function detach(request: DetachRequest): Promise<EventOf<'run.started'>> {
  return detachInto([process.argv[1] ?? '', DETACHED], request);
}

/** The entry point of the process that {@link detach} starts. */
export async function runDetached(): Promise<void> {
  try {
    const { project, order } = await readHandover(process.stdin);
    const { name } = order;
    const path = workspacePath(project, name);
    const config = await configOf(project, name).catch(() => project.config);
    const view = detachedView(path);
    await hostRun(view, (host) => executeOrder(order, { project, config, warn: view.warn }, host));
  } catch (error) {
    const { code, message, hint } = toIterateError(error);
    printJson({ type: 'refused', code, message, hint } satisfies DetachedAnswer);
  }
}

/** The parent process reads only the `run.started` event, so later warnings go to the run's log. */
function detachedView(path: string): View {
  let log: string | undefined;
  return {
    show(event) {
      if (event.type !== 'run.started') return;
      log = join(path, event.log);
      printJson(event);
    },
    warn(message) {
      const line = `${formatTime(Date.now())} ${redact(oneLine(message))}\n`;
      if (log) appendFile(log, line, { mode: PRIVATE }, () => undefined);
    },
  };
}
