import { join } from 'node:path';
import { createRedactor, oneLine } from '@ci/files';
import { maskEmailAddresses } from '@ci/files/internal';
import { toIterateError } from '@ci/schema';
import { shielded } from '@ci/schema/internal';
import { LOG_FILE } from './control/folder.js';
import type { Happening, SupervisorEvent } from './events.js';
import { appendToLog } from './rotating-log.js';
import type { Settings } from './settings.js';

type Clean = <Value>(value: Value) => Value;

/** Redacts every text in a value. The screen shows the account's address, so those go too. */
export function cleanerFor(env: NodeJS.ProcessEnv): Clean {
  const redact = createRedactor(env);
  return <Value>(value: Value): Value =>
    JSON.parse(JSON.stringify(value), (_key, item: unknown) =>
      typeof item === 'string' ? maskEmailAddresses(redact(item)) : item,
    ) as Value;
}

/** The one way out for what a supervisor has to say: redacted, then to the listener and the log. */
export function createEventSink(
  { folder, onEvent }: { folder?: string; onEvent?: (event: SupervisorEvent) => void },
  settings: Settings,
  clean: Clean,
): (happening: Happening) => void {
  let isLogBroken = false;
  const listener = shielded(onEvent, (message) => tell({ type: 'warning', message }));
  function tell({ type, ...rest }: Happening): void {
    const event = clean({
      type,
      time: new Date().toISOString(),
      ...rest,
      message: oneLine(rest.message),
    }) as SupervisorEvent;
    listener(event);
    try {
      if (folder)
        appendToLog(join(folder, LOG_FILE), JSON.stringify(event), settings.log_max_bytes);
      isLogBroken = false;
    } catch (error) {
      // A full disk is no reason to stop supervising.
      if (isLogBroken) return;
      isLogBroken = true;
      tell({
        type: 'warning',
        message: `The log cannot be written: ${toIterateError(error).message}`,
      });
    }
  }
  return tell;
}
