import type { TokenUsage } from '@ci/schema';
import type { Spending } from '../agent.js';
import { loadPrices, sumByModel, TOKEN_FIELDS } from '../prices.js';
import type { ApiMessage, ApiUsage, Message, ResultMessage } from './messages.js';

/**
 * Adds up what one call has spent. Each result carries the client's own total. Requests streamed
 * since the latest result are priced here, which gives a lower bound.
 */
export class CostMeter {
  #reported: { costUsd: number; usage: TokenUsage[] } | undefined;
  /**
   * The requests since the latest result, keyed by message id, since a message repeats for each of
   * its blocks.
   */
  readonly #requests = new Map<string, TokenUsage>();
  /** The id of the message that each agent or subagent is streaming. */
  readonly #streaming = new Map<string | undefined, string | undefined>();

  /** Counts a message, and returns whether it reported new tokens. */
  add(message: Message): boolean {
    switch (message.type) {
      case 'assistant':
        return this.#count(message.message);
      case 'stream_event': {
        const { event, parent_tool_use_id: agent } = message;
        if (event.message) this.#streaming.set(agent, event.message.id);
        return this.#count(event.message ?? { id: this.#streaming.get(agent), usage: event.usage });
      }
      case 'result':
        this.#handleTotal(message);
        return false;
      default:
        return false;
    }
  }

  async read(): Promise<Spending> {
    const [reported, requests] = [this.#reported, [...this.#requests.values()]];
    const usage = sumByModel([...(reported?.usage ?? []), ...requests]);
    if (requests.length === 0)
      return { costUsd: reported?.costUsd ?? null, usage: usage.length > 0 ? usage : undefined };
    const prices = requests.map(await loadPrices());
    if (!prices.every((it) => it !== undefined)) return { costUsd: null, usage };
    const total = prices.reduce((sum, price) => sum + price, reported?.costUsd ?? 0);
    return { costUsd: Number(total.toFixed(8)), isLowerBound: true, usage };
  }

  #count({ id, model, usage }: Pick<ApiMessage, 'id' | 'model' | 'usage'> = {}): boolean {
    if (!id || !usage) return false;
    const known = this.#requests.get(id);
    const request = toTokenUsage(known?.model ?? model ?? 'unknown', usage);
    for (const count of TOKEN_FIELDS)
      request[count] = Math.max(request[count], known?.[count] ?? 0);
    // The client's own error messages also carry a usage, with every count at zero.
    const hasGrown = TOKEN_FIELDS.some((count) => request[count] > (known?.[count] ?? 0));
    if (hasGrown) this.#requests.set(id, request);
    return hasGrown;
  }

  #handleTotal({ total_cost_usd: costUsd, modelUsage = {} }: ResultMessage): void {
    // The result of a crash may be all zeros, whatever came before it.
    if (costUsd === undefined || (costUsd === 0 && (this.#reported || this.#requests.size > 0)))
      return;
    const reported = Object.entries(modelUsage).map(([model, it]) => ({
      model,
      inputTokens: it.inputTokens ?? 0,
      outputTokens: it.outputTokens ?? 0,
      cacheReadTokens: it.cacheReadInputTokens ?? 0,
      cacheWriteTokens: it.cacheCreationInputTokens ?? 0,
    }));
    const streamed = [...(this.#reported?.usage ?? []), ...this.#requests.values()];
    this.#reported = { costUsd, usage: reported.length > 0 ? reported : sumByModel(streamed) };
    this.#requests.clear();
  }
}

function toTokenUsage(model: string, usage: ApiUsage): TokenUsage {
  return {
    model,
    inputTokens: usage.input_tokens ?? 0,
    outputTokens: usage.output_tokens ?? 0,
    cacheReadTokens: usage.cache_read_input_tokens ?? 0,
    cacheWriteTokens: usage.cache_creation_input_tokens ?? 0,
  };
}
