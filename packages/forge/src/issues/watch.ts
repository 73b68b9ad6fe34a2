import { setTimeout as sleep } from 'node:timers/promises';
import {
  errorCode,
  IterateError,
  listSome,
  mergeConfig,
  type Outcome,
  toIterateError,
} from '@ci/schema';
import { isSameName } from '../api/common.js';
import { SETTLED_AFTER_MS } from '../api/github.js';
import { Refusal } from '../api/refusal.js';
import { type Connection, connect } from '../connect/connect.js';
import { ClosedIssues } from './closed-issues.js';
import type { WatchRequest } from './watch-request.js';
import { type Overview, type Work, WorkFinder } from './work-finder.js';

/** How the latest run for an issue ended. */
export interface IssueResult {
  issue: number;
  outcome: Outcome;
}

export const INTERVAL_MS = 30_000;

/**
 * After a run ends with an error, as when the agent is signed out, its issue is skipped for this
 * long.
 */
const PAUSE_AFTER_ERROR_MS = 10 * 60_000;

/**
 * Runs each open issue that has the label, and follows its pull request, until the signal aborts.
 * @throws IterateError if it cannot begin.
 */
export async function watchIssues(request: WatchRequest): Promise<IssueResult[]> {
  const { project, options = {} } = request;
  if (options.sandbox === undefined && !mergeConfig(project.config, options).sandbox)
    throw new IterateError(
      'INVALID_OPTION',
      'Watching issues runs what others have written, so it needs a sandbox',
      {
        hint: 'Add --sandbox. If this machine is itself disposable, say so with --no-sandbox.',
      },
    );
  return new Watcher(await connect(request, options), request).run();
}

class Watcher {
  readonly #connection: Connection;
  readonly #request: WatchRequest;
  readonly #active = new Map<number, { stop: AbortController; done: Promise<void> }>();
  readonly #results = new Map<number, Outcome>();
  /** When each issue may be worked on again. */
  readonly #notBefore = new Map<number, number>();
  /**
   * The cause of each issue's last run. The same cause is not run twice, even if our comment about
   * it never reached the forge.
   */
  readonly #lastCauses = new Map<number, string | undefined>();
  readonly #finder: WorkFinder;
  #hasLabel = false;
  readonly #closed: ClosedIssues;

  constructor(connection: Connection, request: WatchRequest) {
    this.#connection = connection;
    this.#request = request;
    this.#finder = new WorkFinder(connection, request);
    this.#closed = new ClosedIssues(connection, request);
  }

  async run(): Promise<IssueResult[]> {
    const { once, signal, intervalMs = INTERVAL_MS } = this.#request;
    const jobs = (): Promise<void>[] => [...this.#active.values()].map(({ done }) => done);
    while (!signal?.aborted) {
      await this.#poll().catch((error: unknown) => {
        // No later poll could do better without its label, or with a token that has expired.
        const isLasting =
          errorCode(error) === 'NO_LABEL' || (error instanceof Refusal && error.status === 401);
        if ((once || isLasting) && this.#active.size === 0) throw error;
        const { message, hint } = toIterateError(error);
        this.#request.onNotice?.(`${message}. ${hint}`);
      });
      if (once && this.#active.size === 0) break;
      const woken = new AbortController();
      const pause = sleep(intervalMs, undefined, {
        signal: AbortSignal.any([woken.signal, ...(signal ? [signal] : [])]),
      });
      await Promise.race([pause.catch(() => undefined), ...jobs()]);
      woken.abort();
    }
    await Promise.all(jobs());
    if (once && !signal?.aborted) await this.#noteQuiet().catch(() => undefined);
    return [...this.#results].map(([issue, outcome]) => ({ issue, outcome }));
  }

  async #poll(): Promise<void> {
    const { label, jobs = 1, signal } = this.#request;
    const issues = await this.#connection.forge.listIssues(label);
    if (issues.length > 0) this.#hasLabel = true;
    else if (!this.#hasLabel) await this.#refuseUnknownLabel();
    for (const [number, { stop }] of this.#active) {
      if (stop.signal.aborted || issues.some((it) => it.number === number)) continue;
      this.#request.onNotice?.(
        `#${number} is closed or has lost its label, so its run is stopped.`,
      );
      stop.abort();
    }
    await this.#closed.sweep([...issues.map((it) => it.number), ...this.#active.keys()]);
    // An issue whose run ends during this poll waits for the next, since the overview may be older than its pull request.
    const busy = new Set(this.#active.keys());
    let overview: Overview | undefined;
    for (const issue of issues) {
      if (this.#active.size >= jobs || signal?.aborted) return;
      if (busy.has(issue.number) || Date.now() < (this.#notBefore.get(issue.number) ?? 0)) continue;
      overview ??= await this.#finder.readOverview();
      const work = await this.#finder.find(issue, overview).catch((error: unknown): Work => {
        // An error in one issue must not hold up the issues after it.
        if (errorCode(error) === 'FORGE_UNREACHABLE') throw error;
        return { run: () => Promise.reject(error) };
      });
      const isRepeat = work?.cause && work.cause === this.#lastCauses.get(issue.number);
      if (work && !isRepeat) this.#begin(issue.number, work);
    }
  }

  async #refuseUnknownLabel(): Promise<void> {
    const { label } = this.#request;
    const labels = await this.#connection.forge.listLabels();
    this.#hasLabel = labels.some((it) => isSameName(it, label));
    if (!this.#hasLabel)
      throw new IterateError('NO_LABEL', `${this.#connection.repo} has no label '${label}'`, {
        hint: `Create it${labels.length > 0 ? `, or give --label one of: ${listSome(labels, 10)}` : ''}.`,
      });
  }

  /** Looks once more at the issues that were worked on, so that the next job needs only a glance at them. */
  async #noteQuiet(): Promise<void> {
    const { forge } = this.#connection;
    if (!forge.glance || this.#results.size === 0) return;
    await sleep(SETTLED_AFTER_MS, undefined, { signal: this.#request.signal });
    const issues = await forge.listIssues(this.#request.label);
    const overview = await this.#finder.readOverview();
    for (const issue of issues)
      if (this.#results.has(issue.number)) await this.#finder.find(issue, overview);
  }

  #begin(issue: number, work: Work): void {
    const { once, signal, onNotice } = this.#request;
    const stop = new AbortController();
    const done = work
      .run(AbortSignal.any([stop.signal, ...(signal ? [signal] : [])]))
      .catch((error: unknown) => {
        const { message, hint } = toIterateError(error);
        onNotice?.(`#${issue}: ${message}. ${hint}`);
        return { outcome: 'error' as const };
      })
      .then(({ outcome }) => {
        const mayRepeat = outcome === 'error' || stop.signal.aborted;
        this.#lastCauses.set(issue, mayRepeat ? undefined : work.cause);
        const pauseMs = once ? Infinity : outcome === 'error' ? PAUSE_AFTER_ERROR_MS : 0;
        this.#notBefore.set(issue, Date.now() + pauseMs);
        if (!stop.signal.aborted) this.#results.set(issue, outcome);
        this.#active.delete(issue);
      });
    this.#active.set(issue, { stop, done });
  }
}
