import { setTimeout as sleep } from 'node:timers/promises';
import {
  errorCode,
  IterateError,
  mergeConfig,
  type Outcome,
  type RunOptions,
  toIterateError,
} from '@ci/schema';
import { isSameLabel } from '../api/common.js';
import { type Connection, connect } from '../connect/connect.js';
import { answerFeedback, findFeedback, MAX_ROUNDS } from '../follow/round.js';
import type { Issue } from '../forge.js';
import type { ForgeHost, HostsRuns } from '../publish/run-published.js';
import { ClosedIssues } from './closed-issues.js';
import { digestOf, type IssueState, orderFor, readIssueState, workOnIssue } from './issue-run.js';
import { authorizeIssue } from './trust.js';

/** How to poll a forge. */
export interface Polling {
  /** Whether to do what there is to do now, and then return. */
  once?: boolean;
  /** The pause between two polls. 30 seconds by default. */
  intervalMs?: number;
  /** How many times one pull request's feedback is answered. 5 by default. */
  maxRounds?: number;
  /** The options for each run. */
  options?: RunOptions;
}

/** Which issues to work on. `sandbox` must be set in the options, or be true in the config. */
export interface WatchRequest extends HostsRuns, ForgeHost, Polling {
  label: string;
  /** How many issues to work on at once. 1 by default. */
  jobs?: number;
}

/** How the latest run for an issue ended. */
export interface IssueResult {
  issue: number;
  outcome: Outcome;
}

interface Work {
  /** A key for everything that calls for this work, by which a repeat is recognised. */
  cause?: string;
  run(signal: AbortSignal): Promise<{ outcome: Outcome }>;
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
  readonly #noticed = new Set<string>();
  readonly #closed: ClosedIssues;

  constructor(connection: Connection, request: WatchRequest) {
    this.#connection = connection;
    this.#request = request;
    this.#closed = new ClosedIssues(connection, request);
  }

  async run(): Promise<IssueResult[]> {
    const { once, signal, intervalMs = INTERVAL_MS } = this.#request;
    const jobs = (): Promise<void>[] => [...this.#active.values()].map(({ done }) => done);
    while (!signal?.aborted) {
      await this.#poll().catch((error: unknown) => {
        if (once && this.#active.size === 0) throw error;
        this.#request.onNotice?.(toIterateError(error).message);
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
    return [...this.#results].map(([issue, outcome]) => ({ issue, outcome }));
  }

  async #poll(): Promise<void> {
    const { label, jobs = 1, signal } = this.#request;
    const issues = await this.#connection.forge.listIssues(label);
    for (const [number, { stop }] of this.#active) {
      if (stop.signal.aborted || issues.some((it) => it.number === number)) continue;
      this.#request.onNotice?.(
        `#${number} is closed or has lost its label, so its run is stopped.`,
      );
      stop.abort();
    }
    await this.#closed.sweep([...issues.map((it) => it.number), ...this.#active.keys()]);
    for (const issue of issues) {
      if (this.#active.size >= jobs || signal?.aborted) return;
      if (this.#active.has(issue.number) || Date.now() < (this.#notBefore.get(issue.number) ?? 0))
        continue;
      const work = await this.#findWork(issue).catch((error: unknown): Work => {
        // An error in one issue must not hold up the issues after it.
        if (errorCode(error) === 'FORGE_UNREACHABLE') throw error;
        return { run: () => Promise.reject(error) };
      });
      const isRepeat = work?.cause && work.cause === this.#lastCauses.get(issue.number);
      if (work && !isRepeat) this.#begin(issue.number, work);
    }
  }

  async #findWork(issue: Issue): Promise<Work | undefined> {
    const connection = this.#connection;
    const { project, label, options, maxRounds = MAX_ROUNDS } = this.#request;
    const state = await readIssueState(connection, issue);
    const authorization = await authorizeIssue(connection, state, label);
    if ('problem' in authorization)
      return this.#noticeOnce(`#${issue.number} is passed over: ${authorization.problem}.`);

    const isStillWanted = async (): Promise<boolean> => {
      const { isOpen, labels } = await connection.forge.readIssue(issue.number);
      return isOpen && labels.some((it) => isSameLabel(it, label));
    };
    if (needsRun(state, authorization.labelledAt))
      return {
        cause: [
          digestOf(issue),
          authorization.labelledAt,
          ...state.trustedComments.map(({ id }) => id),
        ].join(),
        run: (signal) =>
          workOnIssue(
            connection,
            { ...state, ...authorization },
            { ...this.#request, signal, isStillWanted },
          ),
      };
    const feedback = await findFeedback(connection, `issue-${issue.number}`);
    if (!feedback?.items.length || (feedback.rounds >= maxRounds && feedback.isCapAnnounced))
      return undefined;
    const spentUsd = Math.max(feedback.spentUsd, state.progress?.spentUsd ?? 0);
    const link = { issue: issue.number, issueDigest: digestOf(issue) };
    const run: Work['run'] = async (signal) =>
      answerFeedback(
        connection,
        { ...feedback, spentUsd },
        {
          ...this.#request,
          signal,
          order: await orderFor(project, issue, options),
          link,
        },
      );
    return { cause: feedback.items.map(({ id }) => id).join(), run };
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

  #noticeOnce(message: string): undefined {
    if (!this.#noticed.has(message)) this.#request.onNotice?.(message);
    this.#noticed.add(message);
  }
}

/**
 * A run that has ended starts again only for something new: a comment, an edit, or the label being
 * added again. Pure.
 */
function needsRun({ issue, trustedComments, progress }: IssueState, labelledAt: string): boolean {
  if (!progress || ['running', 'interrupted', 'error'].includes(progress.standing ?? ''))
    return true;
  const isRelabelled = progress.labelledAt !== undefined && progress.labelledAt !== labelledAt;
  return (
    isRelabelled ||
    progress.digest !== digestOf(issue) ||
    trustedComments.some(({ id }) => !progress.handled.includes(id))
  );
}
