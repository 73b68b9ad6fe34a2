import { type Ending, formatDuration } from '@ci/schema/internal';
import type { AgentRequest } from '../agent.js';
import { describeExit, type Exit } from '../process/run-process.js';
import { readLimitMessage } from './limit-message.js';
import { INSTALL_HINT } from './locate.js';
import type { ResultMessage } from './messages.js';
import type { Transcript } from './transcript.js';

/** What the client prints, before any stream, when no second try can go better. */
const REFUSALS: [pattern: RegExp, hint: string][] = [
  [
    /--dangerously-skip-permissions cannot be used with root/,
    'Run as an ordinary user, or grant what is needed with --allow instead.',
  ],
  [/^error: (unknown )?option /m, 'Correct claude.args in the config, or update Claude Code.'],
];

const MOST_STDERR_LINES = 15;

interface Evidence {
  exit: Exit;
  transcript: Transcript;
  stderr: string;
}

/** How the client ended, from its parsed fields. Only the text of an error is ever read. */
export function classify(
  { exit, transcript, stderr }: Evidence,
  request: Pick<AgentRequest, 'timeoutMs' | 'idleTimeoutMs'>,
): Ending {
  const { result } = transcript;
  const reported = result && classifyResult(result, transcript);
  // A result that it had given stands, even if we then had to end it.
  if (reported && exit.cause !== 'exited') return reported;
  switch (exit.cause) {
    case 'aborted':
      return { kind: 'interrupted' };
    case 'timeout':
      return {
        kind: 'timeout',
        message: `still running after ${formatDuration(request.timeoutMs)}`,
      };
    case 'idle':
      return { kind: 'timeout', message: `silent for ${formatDuration(request.idleTimeoutMs)}` };
    case 'unstartable':
      return { kind: 'fatal', message: exit.error.message, hint: INSTALL_HINT };
    case 'exited': {
      if (reported && (reported.kind !== 'finished' || exit.code === 0)) return reported;
      const said = stderr.trim().split('\n').slice(-MOST_STDERR_LINES).join('\n');
      const [, hint] = REFUSALS.find(([pattern]) => pattern.test(stderr)) ?? [];
      if (hint && !result) return { kind: 'fatal', message: said, hint };
      const how = `${describeExit(exit)}${result ? '' : ' with no result'}`;
      return { kind: 'crash', message: said ? `${how}: ${said}` : how };
    }
  }
}

// Neither the exit code nor `subtype` can be trusted alone: an API failure has the subtype
// `success`, and an interrupted client exits with 0.
function classifyResult(result: ResultMessage, { error, limit }: Transcript): Ending {
  const { subtype = 'success', api_error_status: status = 0 } = result;
  if (subtype === 'success' && !result.is_error) return { kind: 'finished' };
  if (subtype === 'error_max_budget_usd') return { kind: 'over-budget' };

  const message = result.result || error || subtype;
  if (result.terminal_reason === 'prompt_too_long') return { kind: 'context-overflow', message };
  if (error === 'authentication_failed' || status === 401 || status === 403) {
    const hint = 'Sign in again: run claude and type /login, or correct ANTHROPIC_API_KEY.';
    return { kind: 'fatal', message, hint };
  }
  if (error === 'billing_error' || status === 402) {
    return { kind: 'fatal', message, hint: "Add credit in the account's billing settings." };
  }
  if (status === 404) {
    return { kind: 'fatal', message, hint: 'Check the name given to --model, or in the config.' };
  }
  const said = readLimitMessage(message, Date.now());
  if (limit || said) {
    const resetsAt = limit?.resetsAt === undefined ? said?.resetsAt : limit.resetsAt * 1000;
    if (resetsAt === undefined && said && !said.resets) return { kind: 'spend-limit', message };
    return {
      kind: 'usage-limit',
      message,
      resetsAt: new Date(resetsAt ?? Number.NaN).toJSON() ?? undefined,
    };
  }
  const unreachable = status === 0 && result.terminal_reason === 'api_error';
  const overloaded =
    status === 429 || status >= 500 || error === 'rate_limit' || error === 'server_error';
  return { kind: unreachable || overloaded ? 'outage' : 'crash', message };
}
