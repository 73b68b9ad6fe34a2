import * as z from 'zod/mini';
import { amount, maybe, parseLine, text } from '../fields.js';

const number = maybe(z.number());
const toolInput = maybe(z.record(z.string(), z.unknown()));
const flag = maybe(z.boolean());

const usageSchema = z.object({
  input_tokens: amount,
  output_tokens: amount,
  cache_read_input_tokens: amount,
  cache_creation_input_tokens: amount,
});

const apiMessageSchema = z.object({
  id: text,
  model: text,
  usage: maybe(usageSchema),
  content: maybe(z.array(z.object({ type: text, text, name: text, input: toolInput }))),
});

/** The parts of Claude Code's `stream-json` output that we act on. */
const messageSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('system'),
    subtype: text,
    apiKeySource: text,
    tasks: maybe(z.array(z.object({ task_id: text, ambient: flag }))),
    task_id: text,
    ambient: flag,
    is_backgrounded: flag,
  }),
  z.object({
    type: z.literal('assistant'),
    error: text,
    parent_tool_use_id: text,
    message: maybe(apiMessageSchema),
  }),
  z.object({
    type: z.literal('stream_event'),
    parent_tool_use_id: text,
    event: z.object({ message: maybe(apiMessageSchema), usage: maybe(usageSchema) }),
  }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: text, resetsAt: number, errorCode: text }),
  }),
  z.object({
    type: z.literal('result'),
    subtype: text,
    is_error: flag,
    result: text,
    errors: maybe(z.array(z.string())),
    startup_failure_reason: text,
    terminal_reason: text,
    api_error_status: number,
    total_cost_usd: amount,
    modelUsage: maybe(
      z.record(
        z.string(),
        z.object({
          inputTokens: amount,
          outputTokens: amount,
          cacheReadInputTokens: amount,
          cacheCreationInputTokens: amount,
        }),
      ),
    ),
    structured_output: z.optional(z.unknown()),
    permission_denials: maybe(z.array(z.object({ tool_name: z.string(), tool_input: toolInput }))),
  }),
]);

export type Message = z.infer<typeof messageSchema>;
export type ResultMessage = Extract<Message, { type: 'result' }>;
export type ApiMessage = z.infer<typeof apiMessageSchema>;
export type ApiUsage = z.infer<typeof usageSchema>;

/**
 * Tool results and text deltas make up most of the stream. Nothing uses them, so they are not
 * parsed.
 */
const IGNORED_LINE = /^\{"type":"(user"|stream_event","event":\{"type":"content_block)/;

/** Returns undefined for a line that is not JSON, or that holds a message we do not use. */
export function parseMessage(line: string): Message | undefined {
  if (!line.startsWith('{') || IGNORED_LINE.test(line)) return undefined;
  return parseLine(messageSchema, line);
}
