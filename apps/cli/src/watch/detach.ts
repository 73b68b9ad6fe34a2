import { appendFile } from 'node:fs';
import { join } from 'node:path';
import { oneLine, PRIVATE } from '@ci/files';
import { detach, type PreparedRun, serveDetached } from '@ci/plan-runner';
import { type EventOf, formatTime, type RunEvent } from '@ci/schema';
import { workspacePath } from '@ci/workspace/internal';
import { configOf } from '../current-project.js';
import { redact } from '../output/print.js';
import { DETACHED } from '../program/detached.js';
import { executeOrder } from './execute-order.js';
import { hostRun } from './host-run.js';

/**
 * Starts a run in the background. The new process runs this CLI instead of the library's own
 * program, because only the CLI sends notifications.
 */
export function detachInCli(
  prepared: PreparedRun,
  issue?: number,
): Promise<EventOf<'run.started'>> {
  return detach(prepared, {
    program: [process.argv[1] ?? '', DETACHED, ...(issue ? [String(issue)] : [])],
  });
}

/** The entry point of the process that {@link detachInCli} starts. */
export function runDetached(): Promise<void> {
  return serveDetached(process, async ({ project, order, onEvent }) => {
    const issue = Number(process.argv[3]) || undefined;
    const config = await configOf(project, order.name).catch(() => project.config);
    // The parent process reads only the `run.started` event, so later warnings go to the run's log.
    let log: string | undefined;
    function warn(message: string): void {
      const line = `${formatTime(Date.now())} ${redact(oneLine(message))}\n`;
      if (log) appendFile(log, line, { mode: PRIVATE }, () => undefined);
    }
    function show(event: RunEvent): void {
      if (event.type === 'run.started') log = join(workspacePath(project, order.name), event.log);
      onEvent(event);
    }
    return hostRun({ show, warn }, (host) =>
      executeOrder({ ...order, issue }, { project, config, warn }, host),
    );
  });
}
