import { setTimeout as sleep } from 'node:timers/promises';
import { oneLine } from '@ci/files';
import { clip, findProblems, formatTime, IterateError } from '@ci/schema';
import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { request } from '@octokit/request';
import pLimit from 'p-limit';
import type * as z from 'zod/mini';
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

/** An error response from the forge that a retry would not change. */
export class Refusal extends IterateError {
  readonly status: number;

  constructor(status: number, message: string) {
    const isAboutRights = [401, 403, 404].includes(status);
    super('FORGE_REFUSED', message, {
      hint: isAboutRights
        ? 'Check forge.repo, and that the token may write the contents, issues and pull requests of that repository.'
        : 'Put that right on the forge, then run the same command again.',
    });
    this.status = status;
  }
}

const TIMEOUT_MS = 30_000;
const MAX_CACHED = 500;
const FULL_PAGE_SIZE = 100;
const MAX_LIMITS_IN_A_ROW = 5;

/** A forge's REST API. It follows paging, obeys rate limits, and checks the shape of each answer. */
export class Api {
  readonly options: ApiOptions;
  readonly #octokit: Octokit & ReturnType<typeof paginateRest>;
  readonly #repository: Parameters;
  readonly #inTurn = pLimit(1);
  /**
   * Responses by URL, for conditional requests. An unchanged one does not count towards GitHub's
   * rate limit.
   */
  readonly #cache = new Map<string, Reply>();
  #wroteAt = 0;

  constructor(options: ApiOptions) {
    const [owner, repo] = options.repo.split('/');
    const { baseUrl, token: auth } = options;
    this.options = options;
    this.#repository = { owner, repo };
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
      const call = (): Promise<Reply> =>
        this.#inTurn(() => this.#sendWithinRateLimits(method, url, once));
      return (method === 'GET' ? withRetries(options.retryPolicy, call) : call()) as ReturnType<
        typeof send
      >;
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
      items.push(...(Array.isArray(data) ? data : []).map((it) => parse(schema, it, route)));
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
    return route.includes('{repo}') ? { ...this.#repository, ...parameters } : parameters;
  }

  async #sendWithinRateLimits(
    method: string,
    url: string,
    send: (headers: object) => Promise<Reply>,
  ): Promise<Reply> {
    const { retryPolicy, writeGapMs } = this.options;
    const { origin, pathname } = new URL(url);
    for (let limits = 1; ; limits++) {
      if (method !== 'GET') await sleep(Math.max(0, this.#wroteAt + writeGapMs - Date.now()));
      const cached = method === 'GET' ? this.#cache.get(url) : undefined;
      try {
        const reply = await send(cached ? { 'if-none-match': cached.headers.etag } : {});
        if (method === 'GET' && reply.headers.etag) this.#remember(url, reply);
        return reply;
      } catch (error) {
        const { message, response } = error as Error & { response?: Reply };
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
            : new Refusal(response.status, problem);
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
        if (method !== 'GET') this.#wroteAt = Date.now();
      }
    }
  }

  #remember(url: string, reply: Reply): void {
    // A full page is not cached, because it would look unchanged even after a next page had appeared.
    if (Array.isArray(reply.data) && reply.data.length >= FULL_PAGE_SIZE) return;
    if (this.#cache.size >= MAX_CACHED) this.#cache.clear();
    this.#cache.set(url, structuredClone(reply));
  }
}

/** Returns a `catch` handler that gives `fallback` for a refusal with one of these statuses. */
export function orElse<Value>(statuses: number[], fallback: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof Refusal && statuses.includes(error.status)) return fallback;
    throw error;
  };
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
