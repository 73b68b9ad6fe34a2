import type {
  PromptResponse,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import type { Ending, TokenUsage } from '@ci/schema';
import * as z from 'zod/mini';
import type { Call, Charge } from '../call/call.js';
import { endingOfFailure } from '../call/failure.js';
import type { Rights } from '../call/rights.js';
import type { ClientOptions } from '../client.js';
import { amount, maybe } from '../fields.js';
import { describeToolCall, isPermitted, mayChangeFiles } from './permissions.js';

/** The protocol's stable version has no count of tokens, but agents give this one. */
const totalsSchema = z.object({
  usage: maybe(
    z.object({
      inputTokens: amount,
      outputTokens: amount,
      thoughtTokens: amount,
      cachedReadTokens: amount,
      cachedWriteTokens: amount,
    }),
  ),
});

/** Through the protocol, Codex gives a failed request as its own closing words, and ends its turn as usual. */
const FAILURE_AS_WORDS =
  /^(?:exceeded retry limit|unexpected status \d{3}|stream disconnected|We.re currently experiencing high demand|Selected model is at capacity|Codex ran out of room|You.ve hit your usage limit).*/m;

/** Under a cost cap, an agent that makes this many tool calls with no word of its usage would overshoot it unseen. */
const MOST_UNCOUNTED_CALLS = 15;

const LONGEST_WORDS = 512 * 1024;

/** Follows the one turn of an ACP session, and answers what the agent asks in it. */
export class Turn {
  model = 'unknown';
  readonly #call: Call;
  readonly #setting: { client: ClientOptions; rights: Rights; cwd: string };
  /** The tool calls that are open. A request for permission may give only what has changed. */
  readonly #toolCalls = new Map<string, ToolCallUpdate>();
  #words = '';
  #hasActed = false;
  #requests = 0;
  #uncountedCalls = 0;
  /** The tokens in its context after its latest request. */
  #contextTokens = 0;
  /** What the agent itself says that the session has cost. */
  #reportedUsd: number | undefined;

  constructor(call: Call, setting: { client: ClientOptions; rights: Rights; cwd: string }) {
    this.#call = call;
    this.#setting = setting;
  }

  takeUpdate(update: SessionUpdate): void {
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text')
      this.#words = (this.#words + update.content.text).slice(-LONGEST_WORDS);
    else if (update.sessionUpdate === 'usage_update') this.#takeUsage(update);
    else if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update')
      this.#takeToolCall(update);
  }

  answer({ toolCall: given, options }: RequestPermissionRequest): RequestPermissionResponse {
    const { rights, cwd } = this.#setting;
    const toolCall = this.#takeToolCall(given);
    // A lasting permission would let later calls through unasked.
    const yes =
      isPermitted(toolCall, rights, cwd) && options.find(({ kind }) => kind === 'allow_once');
    if (!yes) this.#call.deny(describeToolCall(toolCall, cwd));
    const choice = yes || options.find(({ kind }) => kind === 'reject_once');
    return {
      outcome: choice
        ? { outcome: 'selected', optionId: choice.optionId }
        : { outcome: 'cancelled' },
    };
  }

  /** How the turn has ended, given the agent's answer to the prompt. */
  end(response: PromptResponse): Ending {
    this.#flushWords();
    this.#settle(totalsSchema.parse(response).usage);
    switch (response.stopReason) {
      case 'max_tokens':
        return { kind: 'context-overflow', message: 'it reached its limit of tokens' };
      case 'refusal':
        return { kind: 'crash', message: 'it refused to go on' };
      case 'cancelled':
        return { kind: 'crash', message: 'it cancelled its turn' };
      default: {
        const last = this.#call.text.trim().split('\n').at(-1) ?? '';
        if (FAILURE_AS_WORDS.test(last))
          return endingOfFailure({ message: last }, this.#setting.client);
        return this.#hasActed
          ? { kind: 'finished' }
          : { kind: 'crash', message: 'it gave no answer' };
      }
    }
  }

  #takeToolCall(update: ToolCallUpdate): ToolCallUpdate {
    const { toolCallId: id, status } = update;
    const known = this.#toolCalls.get(id);
    const changes = Object.entries(update).filter(
      ([, value]) => value !== null && value !== undefined,
    );
    const toolCall = { ...known, ...Object.fromEntries(changes), toolCallId: id };
    this.#flushWords();
    this.#hasActed = true;
    if (!known) this.#countToolCall();
    if (!known && update.title)
      this.#call.useTool(describeToolCall(toolCall, this.#setting.cwd).call);
    if (status === 'completed') this.#refuseIfUnasked(toolCall);
    if (status === 'completed' || status === 'failed') this.#toolCalls.delete(id);
    else this.#toolCalls.set(id, toolCall);
    // Gemini CLI refuses such a path itself, without asking.
    const outside = /Path not in workspace: Attempted path \\"(.*?)\\"/.exec(
      status === 'failed' ? JSON.stringify(update.content ?? '') : '',
    )?.[1];
    if (outside)
      this.#call.deny({
        call: `${update.kind === 'read' ? 'Read' : 'Edit'} ${outside}`,
        rules: [],
      });
    return toolCall;
  }

  /** A reader is given no permission to change anything, so one that has done so did not ask. */
  #refuseIfUnasked(toolCall: ToolCallUpdate): void {
    const { rights, cwd } = this.#setting;
    if (rights.allowed.edits.length > 0 || !mayChangeFiles(toolCall)) return;
    const message = `it was only to read, and did this without asking: ${describeToolCall(toolCall, cwd).call}`;
    this.#call.stop({ kind: 'crash', message });
  }

  #countToolCall(): void {
    this.#uncountedCalls += 1;
    if (!this.#call.isCapped || this.#requests > 0 || this.#uncountedCalls < MOST_UNCOUNTED_CALLS)
      return;
    // What it has spent is not known, so it is charged all of its share.
    this.#call.settle([{}]);
    this.#call.stop({
      kind: 'fatal',
      message: 'it does not report its usage while it works, so --max-cost cannot be kept',
      hint: 'Cap the run with --max-time instead, or use another agent.',
    });
  }

  /** With no cost given, each update is taken for one request that has read the context, and written what that has grown by. */
  #takeUsage({ used, cost }: Extract<SessionUpdate, { sessionUpdate: 'usage_update' }>): void {
    this.#requests += 1;
    if (cost?.currency === 'USD' && cost.amount > 0) {
      if (this.#reportedUsd === undefined) this.#call.settle([]);
      this.#call.charge({ costUsd: cost.amount - (this.#reportedUsd ?? 0) });
      this.#reportedUsd = cost.amount;
    } else {
      const outputTokens = Math.max(0, used - this.#contextTokens);
      this.#contextTokens = used;
      this.#call.charge({
        usage: this.#usageOf({ inputTokens: used - outputTokens, outputTokens }, 1),
      });
    }
  }

  #settle(totals: z.infer<typeof totalsSchema>['usage']): void {
    const whole: Charge = { usage: totals && this.#usageOf(totals, 1), costUsd: this.#reportedUsd };
    if (whole.costUsd !== undefined || this.#requests === 0) this.#call.settle([whole]);
    // Long prompts have a higher price, which the sum of several short ones must not be given.
    else if (totals) {
      const share = { usage: this.#usageOf(totals, this.#requests) };
      this.#call.settle(Array.from({ length: this.#requests }, () => share));
    }
  }

  #usageOf(totals: NonNullable<z.infer<typeof totalsSchema>['usage']>, parts: number): TokenUsage {
    const share = (tokens = 0): number => Math.round(tokens / parts);
    return {
      model: this.model,
      inputTokens: share(totals.inputTokens),
      outputTokens: share(totals.outputTokens) + share(totals.thoughtTokens),
      cacheReadTokens: share(totals.cachedReadTokens),
      cacheWriteTokens: share(totals.cachedWriteTokens),
    };
  }

  #flushWords(): void {
    if (this.#words.trim() === '') return;
    this.#hasActed = true;
    this.#call.say(this.#words);
    this.#words = '';
  }
}
