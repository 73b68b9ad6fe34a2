import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { TempProject } from '@ci/testkit';
import { onTestFinished } from 'vitest';

export type Fault = 'sign-in' | 'rate-limit' | 'usage-limit' | 'outage' | 'overflow' | 'hang';

/** One move of a scripted model, in terms that every client has. */
export type Move =
  | { say: string }
  | { shell: string }
  | { file: string; content: string }
  | { read: string }
  | { verdict: 'pass' | 'fail' }
  | { fault: Fault };

/** What a client has told the model so far. */
export interface Talk {
  role: 'worker' | 'reviewer';
  /** The whole request as JSON. */
  request: string;
  prompt: string;
  model: string;
  /** What its tools have returned. */
  results: string[];
}

/** Gives all the moves of a conversation, or just the next. */
export type Script = (talk: Talk) => Move[] | Move;

/** A real client, and how to tie it to a scripted model. */
export interface Client {
  name: string;
  /** A model other than its default one. */
  otherModel: string;
  /** The field of a request that carries the effort, if the client has such a setting. */
  effortField?: RegExp;
  /** Gives the list to which each request of the client is added. */
  install(project: TempProject, script: Script): Promise<Talk[]>;
}

/** How one vendor's API reads and answers. */
interface Dialect<Body> {
  route: RegExp;
  /** Gives undefined for a side request, such as one for a title. */
  read(body: Body, url: string): Pick<Talk, 'prompt' | 'model' | 'results'> | undefined;
  answer(move: Exclude<Move, { verdict: unknown }>, response: ServerResponse, body: Body): void;
}

export const MADE_UP_KEY = 'made-up-for-tests-0123456789';

/** What every request is said to use. */
export const TOKENS = { input: 1000, output: 100 };

/** How far off a scripted usage limit resets. */
export const RESET_SECONDS = 3600;

export function pinned(name: string): string {
  return join(import.meta.dirname, 'clients/node_modules/.bin', name);
}

export function nextMove(script: Script, talk: Talk): Move {
  const moves = script(talk);
  return (Array.isArray(moves) ? moves[talk.results.length] : moves) ?? { say: 'That is all.' };
}

export function verdictOf(verdict: string): Record<string, unknown> {
  return { verdict, summary: 'Looked at it.', issues: verdict === 'pass' ? [] : ['It is wrong.'] };
}

/** Serves a scripted model on loopback. The server is also the client's proxy, so that nothing can leave the machine. */
export async function serveModel<Body>(
  dialect: Dialect<Body>,
  script: Script,
): Promise<{ url: string; talks: Talk[]; proxy: Record<string, string> }> {
  const talks: Talk[] = [];
  const server = createServer((incoming, response) => {
    void text(incoming).then((request) => {
      const path = incoming.url ?? '';
      if (!dialect.route.test(path)) return void response.writeHead(404).end();
      const body = JSON.parse(request) as Body;
      const said = dialect.read(body, path);
      if (!said) return dialect.answer({ say: '{}' }, response, body);
      const role = /\bverdict\b/.test(said.prompt) ? 'reviewer' : 'worker';
      const talk: Talk = { ...said, role, request };
      talks.push(talk);
      const move = nextMove(script, talk);
      if ('fault' in move && move.fault === 'hang') return undefined;
      const plain = 'verdict' in move ? { say: JSON.stringify(verdictOf(move.verdict)) } : move;
      return dialect.answer(plain, response, body);
    });
  });
  server.on('connect', (_request, socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, talks, proxy: { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: '127.0.0.1' } };
}

export function sendEvents(response: ServerResponse, events: unknown[]): void {
  const lines = events.map((it) => `data: ${typeof it === 'string' ? it : JSON.stringify(it)}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(lines.join(''));
}

export function sendError(
  response: ServerResponse,
  status: number,
  error: object,
  headers: Record<string, string> = {},
): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ error }));
}

/** Adds an agent to the user's config in the project's temporary home. */
export function configureAgent(project: TempProject, name: string, agent: object): void {
  const path = join(project.home, '.config/claude-iterate/config.json');
  const { agents } = JSON.parse(project.exists(path) ? project.read(path) : '{}') as {
    agents?: object;
  };
  project.write({ [path]: JSON.stringify({ agents: { ...agents, [name]: agent } }) });
}
