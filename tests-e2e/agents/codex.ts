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
  input: { type?: string; role?: string; output?: unknown; content?: { text?: string }[] }[];
}

export const codex: Client = {
  name: 'codex',
  otherModel: 'gpt-4.1-mini',
  effortField: /"effort":"(\w+)"/,
  async install(project, script) {
    const { url, talks, proxy } = await serveModel<Body>(
      {
        route: /^\/v1\/responses$/,
        read: ({ model, input }) => ({
          model,
          prompt: input.findLast(({ role }) => role === 'user')?.content?.at(-1)?.text ?? '',
          results: input.flatMap(({ output }) => (output ? JSON.stringify(output) : [])),
        }),
        answer(move, response) {
          if ('fault' in move) return fail(move.fault, response);
          const id = crypto.randomUUID();
          const run = (cmd: string) => ({
            type: 'function_call',
            call_id: id,
            name: 'exec_command',
            arguments: JSON.stringify({ cmd }),
          });
          const item =
            'say' in move
              ? { type: 'message', id, role: 'assistant', content: [outputText(move.say)] }
              : run(
                  'file' in move
                    ? patchFor(move)
                    : 'read' in move
                      ? `cat '${move.read}'`
                      : move.shell,
                );
          const usage = {
            input_tokens: TOKENS.input,
            output_tokens: TOKENS.output,
            total_tokens: TOKENS.input + TOKENS.output,
          };
          return sendEvents(response, [
            { type: 'response.output_item.done', item },
            { type: 'response.completed', response: { id, usage } },
          ]);
        },
      },
      script,
    );
    const config = [
      'model = "gpt-4.1"',
      'model_provider = "loopback"',
      `chatgpt_base_url = "${url}/chatgpt/"`,
      'check_for_update_on_startup = false',
      'analytics = { enabled = false }',
      'features = { plugins = false, apps = false }',
      '[model_providers.loopback]',
      'name = "Loopback"',
      `base_url = "${url}/v1"`,
      'env_key = "LOOPBACK_API_KEY"',
      'request_max_retries = 0',
      'stream_max_retries = 0',
    ];
    project.write({ [join(project.home, '.codex/config.toml')]: `${config.join('\n')}\n` });
    const env = { ...proxy, LOOPBACK_API_KEY: MADE_UP_KEY };
    configureAgent(project, 'codex', { command: pinned('codex'), env });
    return talks;
  },
};

function outputText(text: string) {
  return { type: 'output_text', text };
}

function patchFor({ file, content }: { file: string; content: string }) {
  const added = content.trimEnd().replaceAll(/^/gm, '+');
  return `apply_patch <<'PATCH'\n*** Begin Patch\n*** Add File: ${file}\n${added}\n*** End Patch\nPATCH`;
}

function fail(fault: Fault, response: ServerResponse) {
  const resets_at = Math.floor(Date.now() / 1000) + RESET_SECONDS;
  switch (fault) {
    case 'sign-in':
      return sendError(response, 401, { code: 'invalid_api_key', message: 'Incorrect API key' });
    case 'rate-limit':
      return sendError(response, 429, { code: 'rate_limit_exceeded', message: 'Slow down' });
    case 'usage-limit':
      return sendError(response, 429, { type: 'usage_limit_reached', resets_at });
    case 'overflow': {
      const error = { code: 'context_length_exceeded', message: 'Too long' };
      return sendEvents(response, [{ type: 'response.failed', response: { id: 'r', error } }]);
    }
    default:
      return sendError(response, 500, { message: 'Broken' });
  }
}
