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
import { amount, maybe } from '../fields.js';
import { describeToolCall, isPermitted, mayChangeFiles } from './permissions.js';

/** The protocol's stable version has no token counts, but agents add this field to their response. */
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

/** Over ACP, Codex reports a failed request as its final message, and then ends its turn normally. */
const FAILURE_AS_MESSAGE =
  /^(?:exceeded retry limit|unexpected status \d{3}|stream disconnected|We.re currently experiencing high demand|Selected model is at capacity|Codex ran out of room|You.ve hit your usage limit).*/m;

/**
 * Under a cost cap, an agent is stopped after this many tool calls without any usage report, since
 * it could overshoot the cap unnoticed.
 */
const MAX_UNCOUNTED_CALLS = 15;

const MAX_MESSAGE_LENGTH = 512 * 1024;

/** Follows the single turn of an ACP session, and answers the agent's requests for permission. */
export class Turn {
  model = 'unknown';
  readonly #call: Call;
  /** The open tool calls, by id. A request for permission may carry only the fields that changed. */
  readonly #toolCalls = new Map<string, ToolCallUpdate>();
  #pendingText = '';
  #hasActed = false;
  #requests = 0;
  #uncountedCalls = 0;
  /** The number of tokens in the agent's context after its latest request. */
  #contextTokens = 0;
  /** The session's cost as the agent itself reports it. */
  #reportedUsd: number | undefined;

  constructor(call: Call) {
    this.#call = call;
  }

  handleUpdate(update: SessionUpdate): void {
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text')
      this.#pendingText = (this.#pendingText + update.content.text).slice(-MAX_MESSAGE_LENGTH);
    else if (update.sessionUpdate === 'usage_update') this.#handleUsage(update);
    else if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update')
      this.#handleToolCall(update);
  }

  answer({ toolCall: given, options }: RequestPermissionRequest): RequestPermissionResponse {
    const { rights, request } = this.#call;
    const toolCall = this.#handleToolCall(given);
    // "Allow always" would let later calls through without a request for permission.
    const allowOption =
      isPermitted(toolCall, rights, request.cwd) &&
      options.find(({ kind }) => kind === 'allow_once');
    if (!allowOption) this.#call.deny(describeToolCall(toolCall, request.cwd));
    const choice = allowOption || options.find(({ kind }) => kind === 'reject_once');
    return {
      outcome: choice
        ? { outcome: 'selected', optionId: choice.optionId }
        : { outcome: 'cancelled' },
    };
  }

  /** How the turn has ended, given the agent's answer to the prompt. */
  end(response: PromptResponse): Ending {
    this.#flushText();
    this.#chargeTotals(totalsSchema.parse(response).usage);
    switch (response.stopReason) {
      case 'max_tokens':
        return { kind: 'context-overflow', message: 'it reached its limit of tokens' };
      case 'refusal':
        return { kind: 'crash', message: 'it refused to go on' };
      case 'cancelled':
        return { kind: 'crash', message: 'it cancelled its turn' };
      default: {
        const last = this.#call.text.trim().split('\n').at(-1) ?? '';
        if (FAILURE_AS_MESSAGE.test(last))
          return endingOfFailure({ message: last }, this.#call.client);
        return this.#hasActed
          ? { kind: 'finished' }
          : { kind: 'crash', message: 'it gave no answer' };
      }
    }
  }

  #handleToolCall(update: ToolCallUpdate): ToolCallUpdate {
    const { toolCallId: id, status } = update;
    const known = this.#toolCalls.get(id);
    const changes = Object.entries(update).filter(
      ([, value]) => value !== null && value !== undefined,
    );
    const toolCall = { ...known, ...Object.fromEntries(changes), toolCallId: id };
    this.#flushText();
    this.#hasActed = true;
    if (!known) this.#countToolCall();
    if (!known && update.title)
      this.#call.reportTool(describeToolCall(toolCall, this.#call.request.cwd).call);
    if (status === 'completed') this.#stopIfReaderWrote(toolCall);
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

  /**
   * Stops a read-only agent that has changed something. We never permit that, so it acted without
   * asking.
   */
  #stopIfReaderWrote(toolCall: ToolCallUpdate): void {
    const { rights, request } = this.#call;
    if (rights.allowed.edits.length > 0 || !mayChangeFiles(toolCall)) return;
    const message = `it was only to read, and did this without asking: ${describeToolCall(toolCall, request.cwd).call}`;
    this.#call.stop({ kind: 'crash', message });
  }

  #countToolCall(): void {
    this.#uncountedCalls += 1;
    if (!this.#call.isCapped || this.#requests > 0 || this.#uncountedCalls < MAX_UNCOUNTED_CALLS)
      return;
    // The agent's spending is unknown, so the call is charged its whole budget.
    this.#call.replaceCharges([{}]);
    this.#call.stop({
      kind: 'fatal',
      message: 'it does not report its usage while it works, so --max-cost cannot be kept',
      hint: 'Cap the run with --max-time instead, or use another agent.',
    });
  }

  /**
   * Charges for a usage update. An update without a cost is counted as one request, whose input is
   * the earlier context and whose output is the context's growth.
   */
  #handleUsage({ used, cost }: Extract<SessionUpdate, { sessionUpdate: 'usage_update' }>): void {
    this.#requests += 1;
    if (cost?.currency === 'USD' && cost.amount > 0) {
      if (this.#reportedUsd === undefined) this.#call.replaceCharges([]);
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

  #chargeTotals(totals: z.infer<typeof totalsSchema>['usage']): void {
    const whole: Charge = { usage: totals && this.#usageOf(totals, 1), costUsd: this.#reportedUsd };
    if (whole.costUsd !== undefined || this.#requests === 0) this.#call.replaceCharges([whole]);
    // Long prompts cost more per token, so the totals are split evenly over the requests and not
    // priced as one long prompt.
    else if (totals) {
      const share = { usage: this.#usageOf(totals, this.#requests) };
      this.#call.replaceCharges(Array.from({ length: this.#requests }, () => share));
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

  #flushText(): void {
    if (this.#pendingText.trim() === '') return;
    this.#hasActed = true;
    this.#call.reportText(this.#pendingText);
    this.#pendingText = '';
  }
}
