import { connect } from 'node:net';
import { finished } from 'node:stream/promises';
import { oneLine, statIfPresent } from '@ci/files';
import { IterateError, toIterateError } from '@ci/schema';
import { HOST } from '../control/protocol.js';
import { RAW_LOG_SIZE } from '../replay/raw-log.js';
import type { Size, Terminal, TerminalListener } from '../terminal.js';
import { LogFollower } from './log-follower.js';

/** Where a bridge is, and the size of its terminal. */
export interface BridgeOptions extends Partial<Size> {
  /** Where the bridge appends the terminal's raw output. */
  log: string;
  /** The bridge's port on 127.0.0.1. */
  port: number;
}

/**
 * The bridge sends text and Enter together, and the client submits such input only up to this
 * length.
 */
const MAX_TEXT_LENGTH = 58;
const POLL_MS = 200;
const TIMEOUT_MS = 5000;

/**
 * A terminal that an expect bridge hosts. Its output is read from a log, and `send <text>` on its
 * port types the text.
 * @throws IterateError if the log does not exist.
 */
export function bridgeTerminal({
  log,
  port,
  cols = RAW_LOG_SIZE.cols,
  rows = RAW_LOG_SIZE.rows,
}: BridgeOptions): Terminal {
  if (!statIfPresent(log)?.isFile()) {
    throw new IterateError('LOG_NOT_FOUND', `There is no log at ${log}`, {
      hint: 'Start the bridge first, and name the file that it writes.',
    });
  }
  let following: { follower: LogFollower; listener: TerminalListener } | undefined;
  let reading: Promise<void> = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  let lastProblem = '';

  async function readMore(): Promise<void> {
    if (!following) return;
    const { follower, listener } = following;
    try {
      for (const data of follower.read()) await listener({ type: 'output', data });
      lastProblem = '';
    } catch (error) {
      const message = `Cannot read the log: ${toIterateError(error).message}`;
      if (message !== lastProblem) await listener({ type: 'warning', message });
      lastProblem = message;
    }
  }

  function flush(): Promise<void> {
    reading = reading.then(readMore);
    return reading;
  }

  return {
    size: { cols, rows },
    longestText: MAX_TEXT_LENGTH,
    flush,
    async open(listener) {
      following = { follower: new LogFollower(log), listener };
      timer = setInterval(() => void flush(), POLL_MS);
      await flush();
    },
    async submit(text) {
      const socket = connect({ host: HOST, port, signal: AbortSignal.timeout(TIMEOUT_MS) });
      // A second line would be a second command. A trailing backslash gets a dot after it, since
      // the bridge would trim a space.
      const line = `send ${oneLine(text).replace(/\\$/, '\\.')}\n`;
      await finished(socket.resume().end(line), { readable: false }).catch((cause: unknown) => {
        throw new IterateError(
          'BRIDGE_UNREACHABLE',
          `The bridge does not answer on ${HOST}:${port}`,
          {
            hint: 'Check that it is running, and that --port is its port.',
            cause,
          },
        );
      });
      socket.unref();
    },
    async close() {
      clearInterval(timer);
      await reading;
      following?.follower.close();
      following = undefined;
    },
  };
}
