import { ABILITIES } from '../abilities.js';
import type { Agent, AgentContext, AgentRequest, AgentResult } from '../agent.js';
import { type Client, type ClientOptions, locate, refuseUnknownEffort } from '../client.js';
import { createLineReader } from '../process/line-reader.js';
import { runProcess } from '../process/run-process.js';
import { createTail } from '../process/tail.js';
import { buildArguments, buildVariables } from './arguments.js';
import { classify } from './classify.js';
import { CostMeter } from './cost-meter.js';
import { inheritFromOrigin, readOwnVariables } from './inherited.js';
import { type ClaudeCodeOptions, INSTALL_HINT } from './locate.js';
import { parseMessage } from './messages.js';
import { withholdingSettings } from './settings.js';
import {
  activitiesOf,
  addToTranscript,
  EMPTY_TRANSCRIPT,
  isWaiting,
  type Transcript,
} from './transcript.js';
import { claudeCodeVersion, refuseIfTooOld } from './version.js';

const LINE_LIMITS = { stringBytes: 32 * 1024, lineBytes: 4 * 1024 * 1024 };
const PRINTED_BYTES = 16 * 1024;

/** How long a client that has nothing more to do may take to exit. */
const LINGER_MS = 5000;
const SPENDING_DELAY_MS = 250;
const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];

/**
 * The Claude Code CLI, headless, as an agent.
 * @throws IterateError if the command is not there.
 */
export function claudeCode(options: ClaudeCodeOptions): Agent {
  const { canBeWrapped, canSandbox } = ABILITIES.claude;
  return { canBeWrapped, canSandbox, ...claudeClient({ ...options, name: 'claude' }) };
}

export function claudeClient(options: ClientOptions): Client {
  const client = locate(options, options.name === 'claude' ? INSTALL_HINT : undefined);
  return {
    describe: () => claudeCodeVersion(client),
    // Claude Code prices every model and enforces the budget itself.
    checkPriced: async () => undefined,
    checkReady: (needs) => refuseIfTooOld(client, needs?.sandbox ? '--sandbox' : 'run'),
    async checkEffort(effort) {
      refuseUnknownEffort(client.name, effort, EFFORTS);
      await refuseIfTooOld(client, '--effort');
    },
    run: (request, context) => runClient(client, request, context),
  };
}

async function runClient(
  client: ClaudeCodeOptions,
  request: AgentRequest,
  context: AgentContext,
): Promise<AgentResult> {
  let transcript = EMPTY_TRANSCRIPT;
  let beforeInterrupt: Transcript | undefined;
  let hasClaimed = false;
  let linger: NodeJS.Timeout | undefined;
  const lingerTimeout = new AbortController();
  const meter = new CostMeter();
  const spending = reportSpending(meter, context);
  const printed = createTail(PRINTED_BYTES);

  /**
   * Whether the client has nothing more to do. A result alone does not show that: with background
   * work open, the client stays alive and wakes the model when that work ends.
   */
  const isOver = (now: Transcript): boolean =>
    hasClaimed || (now.result !== undefined && !now.isInTurn && !isWaiting(now));

  const stdout = createLineReader(LINE_LIMITS, (line) => {
    if (!transcript.hasStarted && !line.startsWith('{')) printed.push(Buffer.from(`${line}\n`));
    const message = parseMessage(line);
    if (!message) return;
    transcript = addToTranscript(transcript, message);
    if (meter.add(message)) spending.schedule();
    for (const activity of activitiesOf(message)) context.onActivity(activity);
    if (message.type === 'result') hasClaimed ||= context.hasClaimed?.() ?? false;
    if (isOver(transcript)) linger ??= setTimeout(() => lingerTimeout.abort(), LINGER_MS);
    else {
      clearTimeout(linger);
      linger = undefined;
    }
  });

  const inherited = inheritFromOrigin(request, client.env);
  const env = { ...client.env, ...buildVariables(request) };
  const withheld = request.withheld
    ? [withholdingSettings(request.withheld, { ...readOwnVariables(request, env), ...env })]
    : [];
  const exit = await runProcess({
    command: client.command,
    args: buildArguments(client, request, {
      ...inherited,
      settings: [...inherited.settings, ...withheld],
    }),
    cwd: request.cwd,
    wrapper: request.wrapper,
    env,
    input: request.prompt,
    mark: request.mark,
    timeoutMs: request.timeoutMs,
    idleTimeoutMs: request.idleTimeoutMs,
    mayBeSilent: () => isWaiting(transcript),
    // An orphaned client would go on spending, with nothing to count the cost.
    endsWithParent: request.budgetUsd !== undefined,
    signal: AbortSignal.any([context.signal, lingerTimeout.signal]),
    // On SIGINT the client reports its cost so far. On SIGTERM it does not.
    onInterrupt() {
      beforeInterrupt = transcript;
    },
    onOutput: (chunk, stream) => (stream === 'stdout' ? stdout : printed).push(chunk),
  }).finally(() => inherited.close());
  stdout.end();
  clearTimeout(linger);
  spending.close();

  const last = beforeInterrupt ?? transcript;
  const evidence = { exit, transcript: last, isOver: isOver(last), printed: printed.text() };
  const ending = classify(evidence, request);
  // The client announces itself before its first request.
  const isFree =
    !transcript.hasStarted && (ending.kind === 'fatal' || ending.kind === 'interrupted');
  return {
    ending,
    ...(isFree ? { costUsd: 0 } : await meter.read()),
    text: (last.result ?? transcript.result)?.result ?? '',
    denials: transcript.denials,
    answer: last.result?.structured_output,
  };
}

/** Tells the listener what has been spent, a moment after each request. */
function reportSpending(
  meter: CostMeter,
  { onSpending }: AgentContext,
): { schedule(): void; close(): void } {
  let timer: NodeJS.Timeout | undefined;
  let isClosed = false;
  async function report(): Promise<void> {
    timer = undefined;
    const spending = await meter.read();
    if (!isClosed) onSpending?.(spending);
  }
  return {
    schedule() {
      timer ??= onSpending && setTimeout(() => void report(), SPENDING_DELAY_MS);
    },
    close() {
      isClosed = true;
      clearTimeout(timer);
    },
  };
}
