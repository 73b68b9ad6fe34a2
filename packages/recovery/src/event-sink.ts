import { join } from 'node:path';
import { oneLine } from '@ci/files';
import { MASK, Secrets } from '@ci/files/internal';
import { toIterateError } from '@ci/schema';
import { safeListener } from '@ci/schema/internal';
import { LOG_FILE } from './control/folder.js';
import type { Happening, SupervisorEvent } from './events.js';
import { appendToLog } from './rotating-log.js';
import type { Settings } from './settings.js';

const EMAIL_ADDRESS = /\b[\w.+-]{1,64}@[\w-]{1,63}(\.[a-z][\w-]{1,62})+/gi;

type Redact = <Value>(value: Value) => Value;

/**
 * Returns a function that redacts every string in a value. It masks email addresses too, since the
 * screen shows the account's address.
 */
export function createValueRedactor(env: NodeJS.ProcessEnv, root?: string): Redact {
  const secrets = new Secrets(env);
  const { redact } = root ? secrets.learnEnvFiles(root) : secrets;
  return <Value>(value: Value): Value =>
    JSON.parse(JSON.stringify(value), (_key, item: unknown) =>
      typeof item === 'string' ? redact(item).replace(EMAIL_ADDRESS, MASK) : item,
    ) as Value;
}

/**
 * Creates the function through which all of a supervisor's events pass. Each is redacted, and then
 * goes to the listener and the log.
 */
export function createEventSink(
  { folder, onEvent }: { folder?: string; onEvent?: (event: SupervisorEvent) => void },
  settings: Settings,
  redactValue: Redact,
): (happening: Happening) => void {
  let isLogBroken = false;
  const listener = safeListener(onEvent, (message) => emit({ type: 'warning', message }));
  function emit({ type, ...rest }: Happening): void {
    const event = redactValue({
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
      emit({
        type: 'warning',
        message: `The log cannot be written: ${toIterateError(error).message}`,
      });
    }
  }
  return emit;
}
