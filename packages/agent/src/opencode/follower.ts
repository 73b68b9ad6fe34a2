import type { Ending } from '@ci/schema';
import type { Call } from '../call/call.js';
import { endingOfFailure } from '../call/failure.js';
import type { ClientOptions } from '../client.js';
import { parseLine } from '../fields.js';
import type { Exit } from '../process/run-process.js';
import { describeCall, toDenial } from '../rules.js';
import { eventSchema, type OpenCodeEvent, parseLogLine } from './events.js';

type EventOf<Type> = Extract<OpenCodeEvent, { type: Type }>;

/** Our names for its tools. */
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

/** Its own pauses between retries are up to 30 s. After a longer one, it is waiting for as long as the service has asked. */
const LONGEST_PAUSE_MS = 35_000;
/** A usage limit is not worth that wait, but an error event that follows at once gives its reset. */
const LIMIT_PAUSE_MS = 1500;
/** It compacts after each overflow, at a cost, and never gives up. */
const MOST_OVERFLOWS = 3;

/** Follows one run of OpenCode. It has no last event, so how it stands is worked out from all of them and from its log. */
export class Follower {
  readonly #call: Call;
  readonly #client: ClientOptions;
  #model: string;
  /** How the call has ended, if it ends now. */
  #ending: Ending | undefined;
  /** The failure of a request that it means to try again. */
  #retried: Ending | undefined;
  #overflows = 0;
  #isCompacting = false;
  /** The cause that the log has given of an error whose event gives none. */
  #cause: string | undefined;
  #pause: NodeJS.Timeout | undefined;

  constructor(call: Call, client: ClientOptions, model = 'unknown') {
    this.#call = call;
    this.#client = client;
    this.#model = model;
  }

  takeEvent(line: string): void {
    const event = parseLine(eventSchema, line);
    if (!event) return;
    this.#call.hasStarted = true;
    clearTimeout(this.#pause);
    this.#retried = undefined;
    if (event.type === 'step_start') this.#ending = undefined;
    else if (event.type === 'tool_use') this.#takeTool(event);
    else if (event.type === 'step_finish') this.#takeStep(event);
    else if (event.type === 'error') this.#takeError(event);
    else if (!event.part.synthetic && !this.#isCompacting) this.#call.say(event.part.text ?? '');
  }

  takePrinted(line: string): void {
    const log = parseLogLine(line);
    if (!log) {
      this.#call.printed.push(Buffer.from(`${line}\n`));
      if (/agent .* Falling back to default agent/.test(line)) {
        const hint = `Check OpenCode's own config, and agents.${this.#client.name}.`;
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
  conclude({ cause }: Exit): void {
    clearTimeout(this.#pause);
    const logged = this.#ending?.kind === 'crash' && this.#cause;
    const ending = logged ? endingOfFailure({ message: logged }, this.#client) : this.#ending;
    // Silence while it waits to try again is the service's fault.
    const known = cause === 'idle' ? (ending ?? this.#retried) : ending;
    if (known && (cause !== 'aborted' || known.kind === 'finished')) this.#call.conclude(known);
  }

  #takeTool({ part: { tool, state } }: EventOf<'tool_use'>): void {
    this.#overflows = 0;
    const input: Record<string, unknown> = { ...state.input, file_path: state.input?.filePath };
    // A tool that is denied outright is not offered, and a call of it comes as this one.
    const isUnoffered = tool === 'invalid' && /unavailable tool/i.test(String(input.error));
    const own = isUnoffered ? String(input.tool) : tool;
    const name = TOOLS[own] ?? own;
    this.#call.useTool(describeCall(name, input));
    if (isUnoffered) this.#call.deny({ call: name, rules: [] });
    else if (REFUSED.test(state.error ?? '')) {
      const { call, rules } = toDenial(name, input);
      // No rule for a command covers a `>`, and none for a domain applies here.
      this.#call.deny({
        call,
        rules: name === 'WebFetch' ? [name] : call.includes('>') ? [] : rules,
      });
    }
  }

  #takeStep({ part: { reason, cost, tokens = {} } }: EventOf<'step_finish'>): void {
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
    // It gives a cost of 0 for a model whose price it does not know.
    this.#call.charge({ usage, costUsd: cost || undefined }, { isLast });
  }

  #takeError({ error: { name = 'Error', data = {} } }: EventOf<'error'>): void {
    const { message = name, statusCode: status, responseBody = '' } = data;
    const seconds = Number(data.responseHeaders?.['retry-after']);
    const body = `${name} ${responseBody}${seconds ? ` retry after ${seconds}s` : ''}`;
    this.#ending = endingOfFailure({ message, status, body }, this.#client);
    if (this.#ending.kind !== 'context-overflow') return;
    this.#isCompacting = true;
    this.#overflows += 1;
    if (this.#overflows >= MOST_OVERFLOWS) this.#call.stop(this.#ending);
  }

  /** Only the log tells of a failed request that it means to try again. */
  #awaitRetry(error: string): void {
    const message = error.replace(/^\w+Error: /, '');
    const known = endingOfFailure({ message }, this.#client);
    const isLimit = known.kind === 'usage-limit' || known.kind === 'spend-limit';
    const ending: Ending = isLimit ? known : { kind: 'outage', message };
    this.#retried = ending;
    const patienceMs = isLimit ? LIMIT_PAUSE_MS : LONGEST_PAUSE_MS;
    // Its log and its events come through two pipes, so this line may be later than the event that settles it.
    this.#pause = setTimeout(() => this.#call.stop(this.#ending ?? ending), patienceMs);
  }
}
