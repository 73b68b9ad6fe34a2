import { connect } from 'node:net';
import { finished } from 'node:stream/promises';
import { oneLine, statIfPresent } from '@ci/files';
import { IterateError, toIterateError } from '@ci/schema';
import { HOST } from '../control/protocol.js';
import { ROOMY } from '../replay/raw-log.js';
import type { Size, Terminal, TerminalListener } from '../terminal.js';
import { LogFollower } from './log-follower.js';

/** Where a bridge is, and the size of its terminal. */
export interface BridgeOptions extends Partial<Size> {
  /** Where the bridge appends the terminal's raw output. */
  log: string;
  /** On 127.0.0.1. */
  port: number;
}

/** The bridge types text and Enter together, and the client submits no more than this so. */
const LONGEST_TEXT = 58;
const POLL_MS = 200;
const PATIENCE_MS = 5000;

/**
 * A terminal that an expect bridge hosts: its output is in a log, and `send <text>` on its port types.
 * @throws IterateError if there is no such log.
 */
export function bridgeTerminal({
  log,
  port,
  cols = ROOMY.cols,
  rows = ROOMY.rows,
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

  async function readOn(): Promise<void> {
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
    reading = reading.then(readOn);
    return reading;
  }

  return {
    size: { cols, rows },
    longestText: LONGEST_TEXT,
    flush,
    async open(listener) {
      following = { follower: new LogFollower(log), listener };
      timer = setInterval(() => void flush(), POLL_MS);
      await flush();
    },
    async submit(text) {
      const socket = connect({ host: HOST, port, signal: AbortSignal.timeout(PATIENCE_MS) });
      // A second line would be a second command, and the bridge trims the space that guards a backslash.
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
