import { setTimeout as sleep } from 'node:timers/promises';
import { oneLine } from '@ci/files';
import { clip, findProblems, formatTime, IterateError } from '@ci/schema';
import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { request } from '@octokit/request';
import pLimit from 'p-limit';
import * as z from 'zod/mini';
import { Refusal } from './refusal.js';
import { Outage, type RetryPolicy, wait, withRetries } from './retry.js';

// Octokit's own plugins for retries and rate limits would send a POST twice, and cannot be interrupted.

type Parameters = Record<string, unknown>;

interface Reply {
  status: number;
  headers: Partial<Record<string, string | number>>;
  data: unknown;
}

export interface ApiOptions {
  baseUrl: string;
  repo: string;
  token: string;
  retryPolicy: RetryPolicy;
  /** The minimum time between two writes. */
  writeGapMs: number;
}

const TIMEOUT_MS = 30_000;
const MAX_CACHED = 5000;
const FULL_PAGE_SIZE = 100;
const MAX_LIMITS_IN_A_ROW = 5;

/** A forge's REST API. It follows paging, obeys rate limits, and checks the shape of each answer. */
export class Api {
  readonly options: ApiOptions;
  readonly #octokit: Octokit & ReturnType<typeof paginateRest>;

  readonly #inTurn = pLimit(1);
  /**
   * Responses by URL, for conditional requests. An unchanged one does not count towards GitHub's
   * rate limit.
   */
  readonly #cache = new Map<string, Reply>();
  #wroteAt = 0;
  /** The forge's own time at its latest answer. */
  answeredAt = 0;
  /** The scopes of a classic token, as the forge last reported them. */
  scopes: string[] | undefined;

  constructor(options: ApiOptions) {
    const { baseUrl, token: auth } = options;
    this.options = options;

    this.#octokit = new (Octokit.plugin(paginateRest))({
      baseUrl,
      auth,
      userAgent: 'claude-iterate',
    });
    this.#octokit.hook.wrap('request', (send, given) => {
      // A forge behind a proxy may give a next page on another host, and the token must not follow it there.
      given.url = given.url.replace(/^https?:\/\/[^/]+/, new URL(baseUrl).origin);
      const { method, url } = request.endpoint.parse(given);
      const once = (headers: object): Promise<Reply> => {
        // The headers are changed in place, because Octokit's later hooks hold this same object.
        Object.assign(given.headers, headers);
        given.request = { ...given.request, signal: AbortSignal.timeout(TIMEOUT_MS) };
        return Promise.resolve(send(given));
      };
      const isRead = method === 'GET' || String(given.query).startsWith('query');
      const call = (): Promise<Reply> =>
        this.#inTurn(() => this.#sendWithinRateLimits({ method, url, isRead }, once));
      return (isRead ? withRetries(options.retryPolicy, call) : call()) as ReturnType<typeof send>;
    });
  }

  /**
   * Makes one call, with `{owner}` and `{repo}` filled in. Only reads are retried after an outage:
   * wrap a write in {@link retryOnOutage}.
   */
  async call<Value>(
    route: string,
    parameters: Parameters,
    schema: z.ZodMiniType<Value>,
  ): Promise<Value> {
    const { data } = (await this.#octokit.request(route, this.#with(route, parameters))) as Reply;
    return parse(schema, data, route);
  }

  /** Reads all pages of a list, or only as many pages as it takes to get `most` items. */
  async list<Item>(
    route: string,
    parameters: Parameters,
    schema: z.ZodMiniType<Item>,
    most = Infinity,
  ): Promise<Item[]> {
    const items: Item[] = [];
    for await (const { data } of this.#octokit.paginate.iterator(
      route,
      this.#with(route, parameters),
    )) {
      // Gitea gives null for an empty list.
      items.push(...(parse(z.nullable(z.array(schema)), data, route) ?? []));
      if (items.length >= most) break;
    }
    return items;
  }

  /**
   * Repeats a whole operation after an outage. The operation must read before it writes, since an
   * earlier write may have arrived without an answer.
   */
  retryOnOutage<Result>(operation: () => Promise<Result>): Promise<Result> {
    return withRetries(this.options.retryPolicy, operation);
  }

  #with(route: string, parameters: Parameters): Parameters {
    const [owner, repo] = this.options.repo.split('/');
    return route.includes('{repo}') ? { owner, repo, ...parameters } : parameters;
  }

  async #sendWithinRateLimits(
    { method, url, isRead }: { method: string; url: string; isRead: boolean },
    send: (headers: object) => Promise<Reply>,
  ): Promise<Reply> {
    const { retryPolicy, writeGapMs } = this.options;
    const { origin, pathname } = new URL(url);
    for (let limits = 1; ; limits++) {
      if (!isRead) await sleep(Math.max(0, this.#wroteAt + writeGapMs - Date.now()));
      const cached = method === 'GET' ? this.#cache.get(url) : undefined;
      try {
        const reply = await send(cached ? { 'if-none-match': cached.headers.etag } : {});
        this.#noteHeaders(reply);
        throwIfGraphLimited(reply);
        if (method === 'GET' && reply.headers.etag) this.#remember(url, reply);
        return reply;
      } catch (error) {
        const { message, response } = error as Error & { response?: Reply };
        if (response) this.#noteHeaders(response);
        if (cached && response?.status === 304)
          return structuredClone({
            ...cached,
            headers: { ...cached.headers, ...response.headers },
          });
        if (!response) throw new Outage(`${origin} cannot be reached: ${message}`);
        const problem = `${origin} answers ${method} ${pathname} with ${response.status}: ${clip(oneLine(message), 300)}`;
        const pauseMs = rateLimitWaitMs(response, message, limits);
        if (pauseMs === undefined)
          throw response.status >= 500
            ? new Outage(problem)
            : new Refusal(
                response.status,
                problem,
                String(response.headers['x-accepted-github-permissions'] ?? ''),
              );
        const mayWait = pauseMs <= retryPolicy.maxWaitMs && limits <= MAX_LIMITS_IN_A_ROW;
        if (!mayWait || !(await wait(retryPolicy, pauseMs, `${origin} has a rate limit`)))
          throw new IterateError(
            'FORGE_UNREACHABLE',
            `${origin} has a rate limit until ${formatTime(Date.now() + pauseMs)}`,
            {
              hint: 'Run the same command again then, or raise --max-wait.',
            },
          );
      } finally {
        if (!isRead) this.#wroteAt = Date.now();
      }
    }
  }

  #noteHeaders({ headers }: Reply): void {
    this.answeredAt = Date.parse(String(headers.date)) || this.answeredAt;
    this.scopes = headers['x-oauth-scopes']?.toString().split(/, */) ?? this.scopes;
  }

  #remember(url: string, reply: Reply): void {
    // A last page that is full is not cached, because it would look unchanged even after a next page had appeared.
    const isFull = Array.isArray(reply.data) && reply.data.length >= FULL_PAGE_SIZE;
    if (isFull && !String(reply.headers.link).includes('rel="next"')) return;
    if (this.#cache.size >= MAX_CACHED) this.#cache.clear();
    this.#cache.set(url, structuredClone(reply));
  }
}

/** GraphQL reports a rate limit with the status 200. This throws it as the REST API would. */
function throwIfGraphLimited(reply: Reply): void {
  const { errors = [] } = (reply.data ?? {}) as { errors?: { type?: string; message?: string }[] };
  const limit = errors.find(({ type, message }) => /rate.?limit/i.test(`${type} ${message}`));
  if (limit) throw Object.assign(new Error(limit.message), { response: { ...reply, status: 429 } });
}

/** How long to wait for a rate limit, or undefined if the response is not a rate limit. */
function rateLimitWaitMs(
  { status, headers }: Reply,
  message: string,
  limitsInARow: number,
): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const seconds = Number(headers['retry-after']);
  if (seconds >= 0) return seconds * 1000;
  if (String(headers['x-ratelimit-remaining']) === '0')
    return Math.max(Number(headers['x-ratelimit-reset']) * 1000 - Date.now() || 0, 0) + 1000;
  return status === 429 || /rate limit/i.test(message) ? 60_000 * limitsInARow : undefined;
}

function parse<Value>(schema: z.ZodMiniType<Value>, data: unknown, route: string): Value {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new IterateError(
    'FORGE_REFUSED',
    `The answer to ${route} is not a forge's: ${findProblems(schema, data)[0]}`,
    {
      hint: 'Check forge.url and forge.type.',
    },
  );
}
