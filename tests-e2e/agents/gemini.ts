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
  contents: { role: string; parts: { text?: string; functionResponse?: unknown }[] }[];
}

export const gemini: Client = {
  name: 'gemini',
  otherModel: 'gemini-2.5-flash-lite',
  async install(project, script) {
    const { url, talks, proxy } = await serveModel<Body>(
      {
        route: /^\/v1beta\/models\/[^:]+:streamGenerateContent/,
        read({ contents }, path) {
          const parts = contents.filter(({ role }) => role === 'user').flatMap((it) => it.parts);
          return {
            model: /models\/([^:]+)/.exec(path)?.[1] ?? '',
            prompt: parts.findLast(({ text }) => text)?.text ?? '',
            results: parts.flatMap(({ functionResponse: it }) => (it ? JSON.stringify(it) : [])),
          };
        },
        answer(move, response) {
          if ('fault' in move) return fail(move.fault, response);
          const call = (name: string, args: object) => ({ functionCall: { name, args } });
          const part =
            'say' in move
              ? { text: move.say }
              : 'file' in move
                ? call('write_file', { file_path: move.file, content: move.content })
                : 'read' in move
                  ? call('read_file', { file_path: move.read })
                  : call('run_shell_command', { command: move.shell });
          const candidates = [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }];
          const usageMetadata = {
            promptTokenCount: TOKENS.input,
            candidatesTokenCount: TOKENS.output,
          };
          return sendEvents(response, [{ candidates, usageMetadata }]);
        },
      },
      script,
    );
    project.write({
      [join(project.home, '.gemini/settings.json')]: JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
      }),
    });
    const env = {
      ...proxy,
      GEMINI_API_KEY: MADE_UP_KEY,
      GEMINI_MODEL: 'gemini-2.5-pro',
      GOOGLE_GEMINI_BASE_URL: url,
    };
    configureAgent(project, 'gemini', { command: pinned('gemini'), env });
    return talks;
  },
};

function fail(fault: Fault, response: ServerResponse) {
  const send = (code: number, status: string, message: string, details?: object[]) =>
    sendError(response, code, { code, status, message, details });
  switch (fault) {
    case 'sign-in':
      return send(401, 'UNAUTHENTICATED', 'The key is not valid');
    case 'rate-limit':
      return send(429, 'RESOURCE_EXHAUSTED', 'Slow down');
    case 'usage-limit':
      return send(429, 'RESOURCE_EXHAUSTED', 'Quota exceeded', [
        { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: `${RESET_SECONDS}s` },
      ]);
    case 'overflow':
      return send(
        400,
        'INVALID_ARGUMENT',
        'The input token count exceeds the maximum number of tokens allowed',
      );
    default:
      return send(500, 'INTERNAL', 'Broken');
  }
}
