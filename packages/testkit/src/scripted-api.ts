import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** One move of the scripted model. */
export type Move =
  /**
   * `tokens` is the number of input tokens to report, which tells the client how full its context
   * is.
   */
  | { say: string; tokens?: number }
  | { hangUp: true }
  | { hang: true }
  | { tool: string; input: Record<string, unknown> }
  | { status: number; type: string; message: string; headers?: Record<string, string> };

/** What one client process has told the model so far. */
export interface Conversation {
  role: 'worker' | 'reviewer';
  /** The conversation's number, counted from 1 for each role. */
  number: number;
  prompt: string;
  /** The latest request's last message, and whether that is the result of a tool. */
  latest: { text: string; isResult: boolean };
  model: string;
  tools: string[];
  /** The first request as JSON, with the system prompt and everything else that the client adds. */
  request: string;
  results: { text: string; isError: boolean }[];
}

export interface ScriptedApi {
  url: string;
  conversations: Conversation[];
  close(): Promise<void>;
}

interface Block {
  type: string;
  text?: string;
  content?: string | Block[];
  is_error?: boolean;
}

interface MessagesRequest {
  model: string;
  stream?: boolean;
  tools?: { name: string }[];
  metadata?: { user_id?: string };
  messages: { role: string; content: string | Block[] }[];
}

/** The key for which the API refuses every request, the client's side requests included. */
export const REVOKED_KEY = 'sk-ant-made-up-and-revoked-0123456789';
const REFUSAL: Move = { status: 401, type: 'authentication_error', message: 'invalid x-api-key' };

/** Serves the Messages API on loopback. `script` gives all the moves of a conversation, or just the next. */
export async function scriptedApi(
  script: (conversation: Conversation) => Move[] | Move,
): Promise<ScriptedApi> {
  const sessions = new Map<string, Conversation>();
  const conversations: Conversation[] = [];

  function nextMove(request: MessagesRequest): Move {
    const tools = request.tools?.map((tool) => tool.name) ?? [];
    if (tools.length === 0) return { say: 'A side request, such as a title.' };

    const session = request.metadata?.user_id ?? '';
    const content = request.messages.findLast(({ role }) => role === 'user')?.content ?? '';
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    const last = blocks.findLast((block) => !block.text?.startsWith('<system-reminder>'));
    const latest = { text: last?.text ?? '', isResult: last?.type === 'tool_result' };
    let conversation = sessions.get(session);
    if (!conversation) {
      const role = tools.includes('StructuredOutput') ? 'reviewer' : 'worker';
      const number = conversations.filter((other) => other.role === role).length + 1;
      const prompt = textOf(request.messages[0]?.content);
      conversation = {
        role,
        number,
        prompt,
        latest,
        model: request.model,
        tools,
        request: JSON.stringify(request),
        results: [],
      };
      sessions.set(session, conversation);
      conversations.push(conversation);
    }
    conversation.latest = latest;
    conversation.results = request.messages
      .flatMap(({ content }) => (typeof content === 'string' ? [] : content))
      .filter((block) => block.type === 'tool_result')
      .map((block) => ({ text: textOf(block.content), isError: block.is_error === true }));
    const moves = script(conversation);
    return (
      (Array.isArray(moves) ? moves[conversation.results.length] : moves) ?? { say: 'That is all.' }
    );
  }

  const server = createServer((request, response) => {
    void text(request).then((body) => {
      if (request.url?.split('?')[0] !== '/v1/messages') return void response.writeHead(404).end();
      const parsed = JSON.parse(body) as MessagesRequest;
      const isRevoked = request.headers['x-api-key'] === REVOKED_KEY;
      answer(response, parsed, isRevoked ? REFUSAL : nextMove(parsed));
    });
  });
  // The server is also the client's proxy, so that nothing can leave the machine.
  server.on('connect', (_request, socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    conversations,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}

function textOf(content: string | Block[] = ''): string {
  return typeof content === 'string' ? content : content.map((block) => block.text).join('\n');
}

function answer(response: ServerResponse, request: MessagesRequest, move: Move): void {
  if ('hang' in move) return;
  if ('hangUp' in move) {
    response.destroy();
    return;
  }
  if ('status' in move) {
    response.writeHead(move.status, { 'content-type': 'application/json', ...move.headers });
    response.end(
      JSON.stringify({ type: 'error', error: { type: move.type, message: move.message } }),
    );
    return;
  }

  const id = crypto.randomUUID().replaceAll('-', '');
  const usage = { input_tokens: ('tokens' in move && move.tokens) || 1000, output_tokens: 100 };
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: request.model };
  const stop_reason = 'tool' in move ? 'tool_use' : 'end_turn';
  const [block, blank, delta] =
    'tool' in move
      ? [
          { type: 'tool_use', id: `toolu_${id}`, name: move.tool, input: move.input },
          { input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(move.input) },
        ]
      : [{ type: 'text', text: move.say }, { text: '' }, { type: 'text_delta', text: move.say }];

  if (!request.stream) {
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ ...message, content: [block], stop_reason, usage }));
    return;
  }
  const events = [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null, usage } },
    { type: 'content_block_start', index: 0, content_block: { ...block, ...blank } },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage },
    { type: 'message_stop' },
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((it) => `event: ${it.type}\ndata: ${JSON.stringify(it)}\n\n`).join(''));
}

/** The variables that tie the real client to a scripted API, and to nothing else. */
export function loopbackEnv(api: ScriptedApi): Record<string, string> {
  return {
    ANTHROPIC_BASE_URL: api.url,
    ANTHROPIC_API_KEY: 'sk-ant-made-up-for-tests-0123456789',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    CLAUDE_CODE_MAX_RETRIES: '1',
    DISABLE_AUTOUPDATER: '1',
    HTTPS_PROXY: api.url,
    NO_PROXY: '127.0.0.1',
  };
}
