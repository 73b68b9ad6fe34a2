import { type Ending, formatDuration } from '@ci/schema';
import { describeExit, type Exit } from './run-process.js';

const MOST_PRINTED_LINES = 15;

/** What a shell or a wrapper script exits with when the program that it names is not there, or cannot be run. */
const NOT_RUN_CODES = [126, 127];

interface Circumstances {
  timeoutMs: number;
  idleTimeoutMs: number;
  /** The end of what it printed beside its events. */
  printed: string;
  hasStarted: boolean;
  hasResult?: boolean;
  installHint: string;
}

/** The ending of a client whose events do not explain how its process ended. */
export function endingOfExit(exit: Exit, known: Circumstances): Ending {
  const refusal = { kind: 'fatal', hint: known.installHint, mayPass: true } as const;
  switch (exit.cause) {
    case 'aborted':
      return { kind: 'interrupted' };
    case 'timeout':
      return { kind: 'timeout', message: `still running after ${formatDuration(known.timeoutMs)}` };
    case 'idle': {
      const message = `silent for ${formatDuration(known.idleTimeoutMs)}`;
      return { kind: 'timeout', message, isIdle: true };
    }
    case 'unstartable':
      return { ...refusal, message: exit.error.message };
    case 'exited': {
      const said = known.printed.trim().split('\n').slice(-MOST_PRINTED_LINES).join('\n');
      const how = `${describeExit(exit)}${known.hasResult ? '' : ' with no result'}`;
      const message = said ? `${how}: ${said}` : how;
      const isNotRun = !known.hasStarted && NOT_RUN_CODES.includes(exit.code ?? 0);
      return isNotRun ? { ...refusal, message } : { kind: 'crash', message };
    }
  }
}
