import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import {
  type Client,
  configureAgent,
  type Fault,
  MADE_UP_KEY,
  pinned,
  RESET_SECONDS,
  sendError,
  sendEvents,
  serveModel,
  TOKENS,
} from './model.js';

interface Body {
  model: string;
  tools?: unknown[];
  messages: { role: string; content: string | { text?: string }[] | null }[];
}

/** It makes OpenCode's own retries quick. */
const SOON = { 'retry-after-ms': '10' };

export const opencode: Client = {
  name: 'opencode',
  otherModel: 'loopback/unpriced',
  effortField: /"reasoning_effort":"(\w+)"/,
  async install(project, script) {
    const { url, talks, proxy } = await serveModel<Body>(
      {
        route: /^\/v1\/chat\/completions$/,
        read: ({ model, tools, messages }) =>
          tools && {
            model,
            prompt: textsOf(messages, 'user')[0] ?? '',
            results: textsOf(messages, 'tool'),
          },
        answer(move, response) {
          if ('fault' in move) return fail(move.fault, response);
          const call = (name: string, input: object) => ({
            tool_calls: [
              {
                index: 0,
                id: crypto.randomUUID(),
                type: 'function',
                function: { name, arguments: JSON.stringify(input) },
              },
            ],
          });
          const delta =
            'say' in move
              ? { content: move.say }
              : 'file' in move
                ? call('write', { filePath: move.file, content: move.content })
                : 'read' in move
                  ? call('read', { filePath: move.read })
                  : call('bash', { command: move.shell, description: 'A command' });
          const finish_reason = 'say' in move ? 'stop' : 'tool_calls';
          const usage = { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output };
          return sendEvents(response, [
            { choices: [{ index: 0, delta }] },
            { choices: [{ index: 0, delta: {}, finish_reason }], usage },
            '[DONE]',
          ]);
        },
      },
      script,
    );
    const limit = { context: 200_000, output: 8000 };
    const loopback = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${url}/v1`, apiKey: MADE_UP_KEY },
      models: {
        priced: { limit, reasoning: true, cost: { input: 2, output: 8 } },
        unpriced: { limit },
      },
    };
    project.write({
      [join(project.home, '.config/opencode/opencode.json')]: JSON.stringify({
        model: 'loopback/priced',
        enabled_providers: ['loopback'],
        provider: { loopback },
      }),
    });
    const disabled = ['MODELS_FETCH', 'AUTOUPDATE', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS'];
    const env = {
      ...proxy,
      ...Object.fromEntries(disabled.map((it) => [`OPENCODE_DISABLE_${it}`, '1'])),
      npm_config_offline: 'true',
      npm_config_registry: `${url}/npm/`,
    };
    configureAgent(project, 'opencode', { command: pinned('opencode'), env });
    return talks;
  },
};

function textsOf(messages: Body['messages'], role: string) {
  return messages
    .filter((it) => it.role === role)
    .map(({ content }) =>
      Array.isArray(content) ? content.map(({ text }) => text).join('\n') : (content ?? ''),
    );
}

function fail(fault: Fault, response: ServerResponse) {
  switch (fault) {
    case 'sign-in':
      return sendError(response, 401, { message: 'Incorrect API key' });
    case 'rate-limit':
      return sendError(
        response,
        429,
        { message: 'Please try again in 2.9s, or see https://example.com/settings/billing' },
        SOON,
      );
    case 'usage-limit': {
      const resets_at = Math.floor(Date.now() / 1000) + RESET_SECONDS;
      const error = { type: 'usage_limit_reached', message: 'Usage limit reached', resets_at };
      return sendError(response, 429, error, { 'retry-after': String(RESET_SECONDS) });
    }
    case 'overflow':
      return sendError(response, 400, {
        code: 'context_length_exceeded',
        message: "This model's maximum context length is 200000 tokens.",
      });
    default:
      return sendError(response, 500, { message: 'Broken' }, SOON);
  }
}
