import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { isMacOs } from '@ci/files/internal';
import { errorCode } from '@ci/schema';
import type { Channel } from '../channel.js';
import type { Notification } from '../notification.js';
import { escapeMarkup } from './escape-markup.js';

/** The text goes in as arguments, so that it is never read as AppleScript. */
const APPLESCRIPT = [
  'on run argv',
  'display notification (item 2 of argv) with title (item 1 of argv)',
  'end run',
];

/** Shows a notification with `osascript` on macOS, and with `notify-send` elsewhere. */
export function desktopChannel(env: NodeJS.ProcessEnv): Channel {
  return {
    name: 'the desktop',
    async send(notification, signal) {
      const [program, args] = commandFor(notification);
      try {
        await promisify(execFile)(program, args, { env, signal, killSignal: 'SIGKILL' });
      } catch (cause) {
        throw new Error(
          `${program} ${errorCode(cause) === 'ENOENT' ? 'is not installed' : 'failed'}`,
          { cause },
        );
      }
    },
  };
}

function commandFor({ event, title, message }: Notification): [string, string[]] {
  if (isMacOs()) {
    return ['osascript', [...APPLESCRIPT.flatMap((line) => ['-e', line]), '--', title, message]];
  }
  const urgency = event === 'error' ? 'critical' : 'normal';
  return [
    'notify-send',
    ['--app-name=claude-iterate', `--urgency=${urgency}`, '--', title, escapeMarkup(message)],
  ];
}
