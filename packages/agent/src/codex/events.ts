import type { TokenUsage } from '@ci/schema';
import * as z from 'zod/mini';
import { amount, maybe, text } from '../fields.js';

const tokensSchema = z.object({
  /** This count includes the cached tokens. */
  input_tokens: amount,
  cached_input_tokens: amount,
  cache_write_input_tokens: amount,
  output_tokens: amount,
});

const itemSchema = z.object({
  type: text,
  text,
  command: text,
  aggregated_output: text,
  status: text,
  changes: maybe(z.array(z.object({ path: text }))),
  tool: text,
  query: text,
});

export type Item = z.infer<typeof itemSchema>;

/**
 * The parts of `codex exec --json` that we act on. `error` events are left out, since successful
 * runs have them too.
 */
export const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.enum(['item.started', 'item.completed']), item: itemSchema }),
  z.object({ type: z.literal('turn.completed'), usage: maybe(tokensSchema) }),
  z.object({ type: z.literal('turn.failed'), error: maybe(z.object({ message: text })) }),
]);

const windowSchema = maybe(z.object({ used_percent: amount, resets_at: amount }));

/** The parts of a line of the session file that we act on. */
export const recordSchema = z.object({
  type: text,
  payload: z.object({
    model: text,
    call_id: text,
    arguments: text,
    output: text,
    usage: maybe(tokensSchema),
    rate_limits: maybe(z.object({ primary: windowSchema, secondary: windowSchema })),
  }),
});

export const commandSchema = z.object({ cmd: z.string() });

export function toUsage(model: string, tokens: z.infer<typeof tokensSchema>): TokenUsage {
  const { input_tokens: input = 0, output_tokens: outputTokens = 0 } = tokens;
  const { cached_input_tokens: cacheReadTokens = 0 } = tokens;
  const { cache_write_input_tokens: cacheWriteTokens = 0 } = tokens;
  const inputTokens = Math.max(0, input - cacheReadTokens - cacheWriteTokens);
  return { model, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens };
}
