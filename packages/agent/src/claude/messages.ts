import * as z from 'zod/mini';

/** Fields come and go between versions, so one that is missing or odd reads as absent. */
function maybe<Schema extends z.ZodMiniType>(
  schema: Schema,
): z.ZodMiniCatch<z.ZodMiniOptional<Schema>> {
  return z.catch(z.optional(schema), undefined);
}

const text = maybe(z.string());
const number = maybe(z.number());
const toolInput = maybe(z.record(z.string(), z.unknown()));

/** The parts of Claude Code's `stream-json` output that we act on. */
const messageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('system'), apiKeySource: text }),
  z.object({
    type: z.literal('assistant'),
    error: text,
    message: maybe(
      z.object({ content: z.array(z.object({ type: text, text, name: text, input: toolInput })) }),
    ),
  }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: text, resetsAt: number }),
  }),
  z.object({
    type: z.literal('result'),
    subtype: text,
    is_error: maybe(z.boolean()),
    result: text,
    terminal_reason: text,
    api_error_status: number,
    total_cost_usd: maybe(z.number().check(z.gte(0))),
    structured_output: z.optional(z.unknown()),
    permission_denials: maybe(z.array(z.object({ tool_name: z.string(), tool_input: toolInput }))),
  }),
]);

export type Message = z.infer<typeof messageSchema>;
export type ResultMessage = Extract<Message, { type: 'result' }>;

/** Gives undefined for a line that is not JSON, or is of no interest. */
export function parseMessage(line: string): Message | undefined {
  // Tool results are most of the stream by size, and nothing is ever concluded from them.
  if (!line.startsWith('{') || line.startsWith('{"type":"user"')) return undefined;
  try {
    return messageSchema.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}
