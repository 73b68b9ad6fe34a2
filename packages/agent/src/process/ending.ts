import { type Ending, formatDuration } from '@ci/schema';
import { describeExit, type Exit } from './run-process.js';

const MAX_PRINTED_LINES = 15;

/** What a shell or a wrapper script exits with when the program that it names is not there, or cannot be run. */
const NOT_RUN_CODES = [126, 127];

interface ExitContext {
  timeoutMs: number;
  idleTimeoutMs: number;
  /** The tail of the client's output other than its events. */
  printed: string;
  hasStarted: boolean;
  hasResult?: boolean;
  installHint: string;
}

/** The ending of a client whose events do not explain how its process ended. */
export function endingOfExit(exit: Exit, context: ExitContext): Ending {
  const refusal = { kind: 'fatal', hint: context.installHint, mayPass: true } as const;
  switch (exit.cause) {
    case 'aborted':
      return { kind: 'interrupted' };
    case 'timeout':
      return {
        kind: 'timeout',
        message: `still running after ${formatDuration(context.timeoutMs)}`,
      };
    case 'idle': {
      const message = `silent for ${formatDuration(context.idleTimeoutMs)}`;
      return { kind: 'timeout', message, isIdle: true };
    }
    case 'unstartable':
      return { ...refusal, message: exit.error.message };
    case 'exited': {
      const output = context.printed.trim().split('\n').slice(-MAX_PRINTED_LINES).join('\n');
      const how = `${describeExit(exit)}${context.hasResult ? '' : ' with no result'}`;
      const message = output ? `${how}: ${output}` : how;
      const isNotRun = !context.hasStarted && NOT_RUN_CODES.includes(exit.code ?? 0);
      return isNotRun ? { ...refusal, message } : { kind: 'crash', message };
    }
  }
}
