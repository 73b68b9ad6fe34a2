import { type Move as ApiMove, loopbackEnv, scriptedApi } from '@ci/testkit';
import { onTestFinished } from 'vitest';
import { PINNED_CLIENT } from '../pinned-client.js';
import {
  type Client,
  configureAgent,
  type Fault,
  type Move,
  nextMove,
  RESET_SECONDS,
  type Talk,
  verdictOf,
} from './model.js';

export const claude: Client = {
  name: 'claude',
  otherModel: 'claude-haiku-4-5',
  effortField: /"effort":"(\w+)"/,
  async install(project, script) {
    const talks: Talk[] = [];
    const api = await scriptedApi(({ role, request, prompt, model, results }) => {
      const talk = { role, request, prompt, model, results: results.map(({ text }) => text) };
      talks.push(talk);
      return toApiMove(nextMove(script, talk));
    });
    onTestFinished(() => api.close());
    // Only a subscription has usage limits. There, the client takes any 429 for one.
    const { ANTHROPIC_API_KEY: _key, ...env } = loopbackEnv(api);
    const token = { CLAUDE_CODE_OAUTH_TOKEN: 'sk-ant-oat01-made-up-for-tests' };
    configureAgent(project, 'claude', { command: PINNED_CLIENT, env: { ...env, ...token } });
    return talks;
  },
};

function toApiMove(move: Move): ApiMove {
  if ('fault' in move) return fail(move.fault);
  if ('verdict' in move) return { tool: 'StructuredOutput', input: verdictOf(move.verdict) };
  if ('file' in move)
    return { tool: 'Write', input: { file_path: move.file, content: move.content } };
  if ('read' in move) return { tool: 'Read', input: { file_path: move.read } };
  return 'shell' in move ? { tool: 'Bash', input: { command: move.shell } } : move;
}

function fail(fault: Fault): ApiMove {
  switch (fault) {
    case 'sign-in':
      return { status: 401, type: 'authentication_error', message: 'Invalid bearer token' };
    case 'rate-limit':
      return { status: 529, type: 'overloaded_error', message: 'Overloaded' };
    case 'usage-limit': {
      const headers = {
        'anthropic-ratelimit-unified-status': 'rejected',
        'anthropic-ratelimit-unified-representative-claim': 'five_hour',
        'anthropic-ratelimit-unified-reset': String(Math.floor(Date.now() / 1000) + RESET_SECONDS),
      };
      return { status: 429, type: 'rate_limit_error', message: 'Limit', headers };
    }
    case 'overflow':
      return {
        status: 400,
        type: 'invalid_request_error',
        message: 'prompt is too long: 1200000 tokens > 1000000 maximum',
      };
    case 'outage':
      return { status: 500, type: 'api_error', message: 'Broken' };
    case 'hang':
      return { hang: true };
  }
}
