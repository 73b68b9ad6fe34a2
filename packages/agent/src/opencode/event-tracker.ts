import type { Ending } from '@ci/schema';
import type { Call } from '../call/call.js';
import { endingOfFailure } from '../call/failure.js';
import { parseLine } from '../fields.js';
import type { Exit } from '../process/run-process.js';
import { describeCall, toDenial } from '../rules.js';
import { eventSchema, type OpenCodeEvent, parseLogLine } from './events.js';

type EventOf<Type> = Extract<OpenCodeEvent, { type: Type }>;

/** Maps OpenCode's tool names to ours. */
const TOOLS: Record<string, string | undefined> = {
  bash: 'Bash',
  read: 'Read',
  write: 'Write',
  edit: 'Edit',
  apply_patch: 'Edit',
  grep: 'Grep',
  glob: 'Glob',
  webfetch: 'WebFetch',
  websearch: 'WebSearch',
};

const REFUSED = /specified a rule which prevents|rejected permission/;

/**
 * OpenCode's own pauses between retries last up to 30 s. A longer pause means that it is waiting as
 * long as the service asked.
 */
const MAX_PAUSE_MS = 35_000;
/** After a usage limit we wait only briefly, for an error event that may give the reset time. */
const LIMIT_PAUSE_MS = 1500;
/**
 * OpenCode pays to compact after each context overflow and never gives up, so we stop it after this
 * many.
 */
const MAX_OVERFLOWS = 3;

/**
 * Follows one run of OpenCode. OpenCode sends no final event, so the ending is worked out from all
 * of its events and its log.
 */
export class EventTracker {
  readonly #call: Call;
  #model: string;
  /** The ending that the call would have if the process ended now. */
  #ending: Ending | undefined;
  /** The failure of a request that OpenCode is about to retry. */
  #retried: Ending | undefined;
  #overflows = 0;
  #isCompacting = false;
  /** An error's cause from the log, for error events that name no cause. */
  #cause: string | undefined;
  #pause: NodeJS.Timeout | undefined;

  constructor(call: Call) {
    this.#call = call;
    this.#model = call.request.model ?? 'unknown';
  }

  handleEvent(line: string): void {
    const event = parseLine(eventSchema, line);
    if (!event) return;
    this.#call.hasStarted = true;
    clearTimeout(this.#pause);
    this.#retried = undefined;
    if (event.type === 'step_start') this.#ending = undefined;
    else if (event.type === 'tool_use') this.#handleTool(event);
    else if (event.type === 'step_finish') this.#handleStep(event);
    else if (event.type === 'error') this.#handleError(event);
    else if (!event.part.synthetic && !this.#isCompacting)
      this.#call.reportText(event.part.text ?? '');
  }

  handleStderr(line: string): void {
    const log = parseLogLine(line);
    if (!log) {
      this.#call.printed.push(Buffer.from(`${line}\n`));
      if (/agent .* Falling back to default agent/.test(line)) {
        const hint = `Check OpenCode's own config, and agents.${this.#call.client.name}.`;
        this.#call.stop({ kind: 'fatal', message: 'it has ignored its permissions', hint });
      }
    } else if (log.message === 'failed') this.#cause = log.error;
    else if (log.small === 'false') {
      clearTimeout(this.#pause);
      this.#model = `${log.providerID}/${log.modelID}`;
      if (log.message === 'stream error') this.#awaitRetry(log['error.error'] ?? '');
    }
  }

  /** Call this once the process has ended. */
  recordEnding({ cause }: Exit): void {
    clearTimeout(this.#pause);
    const logged = this.#ending?.kind === 'crash' && this.#cause;
    const ending = logged ? endingOfFailure({ message: logged }, this.#call.client) : this.#ending;
    // If OpenCode went silent while waiting to retry, the service is at fault and not the agent.
    const known = cause === 'idle' ? (ending ?? this.#retried) : ending;
    if (known && (cause !== 'aborted' || known.kind === 'finished')) this.#call.recordEnding(known);
  }

  #handleTool({ part: { tool, state } }: EventOf<'tool_use'>): void {
    this.#overflows = 0;
    const input: Record<string, unknown> = { ...state.input, file_path: state.input?.filePath };
    // OpenCode does not offer a tool that is denied outright, and reports a call of it as the tool
    // `invalid`.
    const isUnoffered = tool === 'invalid' && /unavailable tool/i.test(String(input.error));
    const own = isUnoffered ? String(input.tool) : tool;
    const name = TOOLS[own] ?? own;
    this.#call.reportTool(describeCall(name, input));
    if (isUnoffered) this.#call.deny({ call: name, rules: [] });
    else if (REFUSED.test(state.error ?? '')) {
      const { call, rules } = toDenial(name, input);
      // No command rule can allow a `>`, and OpenCode has no rules for single domains.
      this.#call.deny({
        call,
        rules: name === 'WebFetch' ? [name] : call.includes('>') ? [] : rules,
      });
    }
  }

  #handleStep({ part: { reason, cost, tokens = {} } }: EventOf<'step_finish'>): void {
    const usage = {
      model: this.#model,
      inputTokens: tokens.input ?? 0,
      outputTokens: (tokens.output ?? 0) + (tokens.reasoning ?? 0),
      cacheReadTokens: tokens.cache?.read ?? 0,
      cacheWriteTokens: tokens.cache?.write ?? 0,
    };
    const isLast = reason === 'stop' && !this.#isCompacting;
    if (isLast) this.#ending = { kind: 'finished' };
    else if (reason !== 'tool-calls' && !this.#isCompacting)
      this.#ending = { kind: 'crash', message: `its answer was cut short (${reason})` };
    this.#isCompacting = false;
    // OpenCode reports a cost of 0 for a model whose price it does not know.
    this.#call.charge({ usage, costUsd: cost || undefined }, { isLast });
  }

  #handleError({ error: { name = 'Error', data = {} } }: EventOf<'error'>): void {
    const { message = name, statusCode: status, responseBody = '' } = data;
    const { 'retry-after': after = '', 'retry-after-ms': ms } = data.responseHeaders ?? {};
    const resetsAt =
      Date.now() + (Number(ms) || Number(after || NaN) * 1000) || Date.parse(after) || undefined;
    this.#ending = endingOfFailure(
      { message, status, body: `${name} ${responseBody}`, resetsAt },
      this.#call.client,
    );
    if (this.#ending.kind !== 'context-overflow') return;
    this.#isCompacting = true;
    this.#overflows += 1;
    if (this.#overflows >= MAX_OVERFLOWS) this.#call.stop(this.#ending);
  }

  /**
   * Stops the call unless OpenCode retries a failed request soon. Only the log reports such
   * failures.
   */
  #awaitRetry(error: string): void {
    const message = error.replace(/^\w+Error: /, '');
    const known = endingOfFailure({ message }, this.#call.client);
    const isLimit = known.kind === 'usage-limit' || known.kind === 'spend-limit';
    const ending: Ending = isLimit || known.kind === 'outage' ? known : { kind: 'outage', message };
    this.#retried = ending;
    const waitMs = isLimit ? LIMIT_PAUSE_MS : MAX_PAUSE_MS;
    // The log and the events come through separate pipes, so the event that gives the real ending
    // may have arrived before this line.
    this.#pause = setTimeout(() => this.#call.stop(this.#ending ?? ending), waitMs);
  }
}
