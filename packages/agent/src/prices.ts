import type { TokenUsage } from '@ci/schema';

/** The list price of one request in US dollars, or undefined if its model has none. */
export type PriceOf = (request: TokenUsage) => number | undefined;

export const TOKEN_FIELDS = [
  'inputTokens',
  'outputTokens',
  'cacheReadTokens',
  'cacheWriteTokens',
] as const;

/** The price list is large, so it is loaded only when a call needs it. It is part of the package, and nothing is fetched. */
export async function loadPrices(): Promise<PriceOf> {
  const { calcPrice } = await import('@pydantic/genai-prices');
  return ({ model, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }) => {
    const usage = {
      input_tokens: inputTokens + cacheReadTokens + cacheWriteTokens,
      output_tokens: outputTokens,
      cache_read_tokens: cacheReadTokens,
      cache_write_tokens: cacheWriteTokens,
    };
    for (const name of new Set([model, model.replace(/^.*\//, ''), ...fallbackNamesOf(model)])) {
      const price = calcPrice(usage, name);
      if (price) return price.total_price;
    }
    return undefined;
  };
}

export async function hasListPrice(model: string): Promise<boolean> {
  const tokens = { inputTokens: 1, outputTokens: 1, cacheReadTokens: 0, cacheWriteTokens: 0 };
  return (await loadPrices())({ model, ...tokens }) !== undefined;
}

/**
 * Fallback names to price a model by: its name without a cloud provider's prefix, and then its
 * earlier point releases, since the model may be newer than the price list.
 */
function fallbackNamesOf(model: string): string[] {
  const [, major, minor = '0'] = /(claude-[a-z]+-\d+)(?:-(\d{1,2})\b)?/.exec(model) ?? [];
  if (!major) return [];
  const minors = Array.from({ length: Number(minor) + 1 }, (_, at) => Number(minor) - at);
  return [...minors.map((it) => `${major}-${it}`), major];
}

export function sumByModel(usages: TokenUsage[]): TokenUsage[] {
  const sums = new Map<string, TokenUsage>();
  for (const usage of usages) {
    const sum = sums.get(usage.model);
    if (sum) for (const count of TOKEN_FIELDS) sum[count] += usage[count];
    else sums.set(usage.model, { ...usage });
  }
  return [...sums.values()];
}
