import * as z from 'zod/mini';
import { amount, maybe, text } from '../fields.js';

const tokensSchema = z.object({
  /** This count excludes the cached tokens. */
  input: amount,
  output: amount,
  reasoning: amount,
  cache: maybe(z.object({ read: amount, write: amount })),
});

/** The parts of `opencode run --format json` that we act on. */
export const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('step_start') }),
  z.object({ type: z.literal('text'), part: z.object({ text, synthetic: maybe(z.boolean()) }) }),
  z.object({
    type: z.literal('tool_use'),
    part: z.object({
      tool: z.string(),
      state: z.object({ error: text, input: maybe(z.record(z.string(), z.unknown())) }),
    }),
  }),
  z.object({
    type: z.literal('step_finish'),
    part: z.object({ reason: text, cost: amount, tokens: maybe(tokensSchema) }),
  }),
  z.object({
    type: z.literal('error'),
    error: z.object({
      name: text,
      data: maybe(
        z.object({
          message: text,
          statusCode: amount,
          responseBody: text,
          responseHeaders: maybe(z.object({ 'retry-after': text, 'retry-after-ms': text })),
        }),
      ),
    }),
  }),
]);

export type OpenCodeEvent = z.infer<typeof eventSchema>;

/** Parses a line of OpenCode's log into fields. Returns undefined for any other line. */
export function parseLogLine(line: string): Partial<Record<string, string>> | undefined {
  if (!line.startsWith('timestamp=')) return undefined;
  const fields = [...line.matchAll(/ ([\w.]+)=(?:"((?:\\.|[^"\\])*)"|(\S*))/g)];
  return Object.fromEntries(fields.map(([, key = '', quoted, bare]) => [key, quoted ?? bare]));
}
