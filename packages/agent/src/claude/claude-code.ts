import type { Agent, AgentContext, AgentRequest, AgentResult } from '../agent.js';
import { runProcess } from '../process/run-process.js';
import { createTail } from '../process/tail.js';
import { buildArguments, buildVariables } from './arguments.js';
import { classify } from './classify.js';
import { createLineReader } from './line-reader.js';
import { type ClaudeCodeOptions, locateClaudeCode } from './locate.js';
import { parseMessage } from './messages.js';
import { toDenial } from './rules.js';
import { activitiesOf, addToTranscript, type Transcript } from './transcript.js';

const LINE_LIMITS = { stringBytes: 32 * 1024, lineBytes: 4 * 1024 * 1024 };
const STDERR_BYTES = 16 * 1024;

/** With a background command running, the client gives its result and then stays alive. */
const LINGER_MS = 5000;

/**
 * The Claude Code CLI, headless, as an agent.
 * @throws IterateError if the command is not there.
 */
export function claudeCode(options: ClaudeCodeOptions): Agent {
  const command = locateClaudeCode(options);
  return {
    canBeWrapped: true,
    run: (request, context) => runClient({ ...options, command }, request, context),
  };
}

async function runClient(
  client: ClaudeCodeOptions,
  request: AgentRequest,
  context: AgentContext,
): Promise<AgentResult> {
  let transcript: Transcript = {};
  let beforeInterrupt: Transcript | undefined;
  let linger: NodeJS.Timeout | undefined;
  const overstayed = new AbortController();
  const stderr = createTail(STDERR_BYTES);
  const stdout = createLineReader(LINE_LIMITS, (line) => {
    const message = parseMessage(line);
    if (!message) return;
    transcript = addToTranscript(transcript, message);
    for (const activity of activitiesOf(message)) context.onActivity(activity);
    if (transcript.result) linger ??= setTimeout(() => overstayed.abort(), LINGER_MS);
  });

  const exit = await runProcess({
    command: client.command,
    args: buildArguments(client, request),
    cwd: request.cwd,
    wrapper: request.wrapper,
    env: { ...client.env, ...buildVariables(request) },
    input: request.prompt,
    mark: request.mark,
    timeoutMs: request.timeoutMs,
    idleTimeoutMs: request.idleTimeoutMs,
    signal: AbortSignal.any([context.signal, overstayed.signal]),
    // On SIGINT the client says what it has cost so far. On SIGTERM it does not.
    onInterrupt() {
      beforeInterrupt = transcript;
    },
    onOutput: (chunk, stream) => (stream === 'stdout' ? stdout : stderr).push(chunk),
  });
  stdout.end();
  clearTimeout(linger);

  const { result } = transcript;
  const evidence = { exit, transcript: beforeInterrupt ?? transcript, stderr: stderr.text() };
  return {
    ending: classify(evidence, request),
    costUsd: exit.cause === 'unstartable' ? 0 : (result?.total_cost_usd ?? null),
    text: result?.result ?? '',
    denials: (result?.permission_denials ?? []).map((it) => toDenial(it.tool_name, it.tool_input)),
    answer: result?.structured_output,
  };
}
