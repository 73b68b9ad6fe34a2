import type { Notification } from '@ci/notify';
import type { SupervisorEvent } from '@ci/recovery';
import { type Config, formatTime } from '@ci/schema';
import { chooseColors, print, printJson } from '../output/print.js';

/** The notification for a supervisor's event, if the event deserves one. */
export function notificationFor(name: string, event: SupervisorEvent): Notification | undefined {
  const note = (
    kind: Notification['event'],
    title: string,
    message = event.message,
  ): Notification => ({
    event: kind,
    workspace: name,
    title: `${name}: ${title}`,
    message,
  });
  switch (event.type) {
    case 'alert':
      return note('error', 'needs you');
    case 'action.taken':
      return event.action === 'send' ? undefined : note('status_update', event.action);
    case 'waiting':
      return note('status_update', 'waiting');
    case 'supervision.passive':
      return note('completion', 'completed');
    case 'run.finished': {
      const { outcome, reason, hint = '' } = event;
      if (outcome === 'interrupted') return undefined;
      return note(
        outcome === 'completed' ? 'completion' : 'error',
        outcome,
        `${reason}\n${hint}`.trim(),
      );
    }
    default:
      return undefined;
  }
}

/**
 * Prints an event as a line of the log. It is used when Claude Code is not shown in this terminal.
 */
export function printEvent(
  event: SupervisorEvent,
  config: Config,
  { json, quiet }: { json?: boolean; quiet?: boolean },
): void {
  if (json) return printJson(event);
  const { dim, green, yellow, red } = chooseColors(config.colors);
  const ending = event.type === 'run.finished' ? event : undefined;
  const isTrouble = ending
    ? ending.outcome !== 'completed'
    : ['alert', 'warning', 'action.failed'].includes(event.type);
  if (!isTrouble && (quiet || !config.supervise.log_console)) return;
  const mark = ending
    ? isTrouble
      ? red('✗')
      : green('✓')
    : isTrouble
      ? yellow('!')
      : event.type === 'action.taken'
        ? '→'
        : ' ';
  const message = event.type === 'state.changed' ? dim(event.message) : event.message;
  print([`${dim(formatTime(event.time))} ${mark} ${message}`, ending?.hint && `  ${ending.hint}`]);
}
