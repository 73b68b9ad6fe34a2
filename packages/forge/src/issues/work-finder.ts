import { digestText } from '@ci/files';
import { listSome, type Outcome } from '@ci/schema';
import { redactorFor } from '@ci/workspace/internal';
import { isSameName } from '../api/common.js';
import { branchNameOf } from '../branch-name.js';
import type { Connection } from '../connect/connect.js';
import { findFeedback, type Merging, readMerging } from '../follow/feedback.js';
import { answerFeedback, causeOf, findHold, MAX_ROUNDS } from '../follow/round.js';
import type { Comment, Issue, PullRequest } from '../forge.js';
import { listMarkers, type Marker } from '../text/markers.js';
import { type Edit, OwnComment } from '../text/own-comment.js';
import { digestOf, type IssueState, orderFor, readIssueState, workOnIssue } from './issue-run.js';
import { progressOf } from './progress-comment.js';
import { authorizeIssue } from './trust.js';
import type { WatchRequest } from './watch-request.js';

/** A run that an issue calls for. */
export interface Work {
  /** A key for everything that calls for this work, by which a repeat is recognised. */
  cause?: string;
  run(signal: AbortSignal): Promise<{ outcome: Outcome }>;
}

/** What one poll reads for all issues together. */
export interface Overview {
  pulls: PullRequest[];
  heads: Map<string, string>;
}

/** However quiet an issue seems, it is read in full this often. Issues take turns, an hour apart. */
const HOURS_BETWEEN_FULL_LOOKS = 24;

const UNFINISHED = ['running', 'waiting', 'interrupted', 'error'];

/** Says what each labelled issue calls for. */
export class WorkFinder {
  readonly #connection: Connection;
  readonly #request: WatchRequest;
  readonly #mergings = new Map<number, Merging>();

  constructor(connection: Connection, request: WatchRequest) {
    this.#connection = connection;
    this.#request = request;
  }

  async readOverview(): Promise<Overview> {
    const { forge, remote } = this.#connection;
    const pulls = await forge.listOpenPullRequests();
    return {
      pulls,
      heads: pulls.length > 0 ? await remote.listHeads() : new Map<string, string>(),
    };
  }

  /**
   * Reading an issue and its pull request in full takes up to ten requests. So when that finds nothing, the progress
   * comment notes how things stood at a glance, and later polls, even in a fresh clone, stop at the same glance.
   */
  async find(issue: Issue, { pulls, heads }: Overview): Promise<Work | undefined> {
    const connection = this.#connection;
    const comments = await connection.forge.listComments(issue.number);
    const progress = (await listMarkers(comments, connection)).find(
      ({ kind }) => kind === 'progress',
    );
    if (progress?.standing === 'waiting' && (await this.#isStillWaiting(issue, progress)))
      return undefined;
    const pull = pulls.find(({ branch }) => branch === branchNameOf(`issue-${issue.number}`));
    const merging = pull && (await this.#readMerging(pull, heads));
    const hasEnded = progress && !UNFINISHED.includes(progress.standing ?? '');
    const quiet = hasEnded
      ? await this.#glance(issue, { comments, progress, pull, merging })
      : undefined;
    if (quiet && quiet === progress?.quiet) return undefined;

    const state = await readIssueState(connection, issue, comments);
    const authorization = await authorizeIssue(connection, state, this.#request.label);
    if ('problem' in authorization) {
      connection.noticeOnce(`#${issue.number} is passed over: ${authorization.problem}.`);
      return undefined;
    }
    if (needsRun(state, authorization)) return this.#findRun({ ...state, ...authorization });
    const found = pull && (await this.#findRound(issue, pull, merging));
    if (typeof found === 'string') {
      connection.noticeOnce(found);
      return undefined;
    }
    if (!found && quiet) await this.#note(issue, { quiet });
    return found;
  }

  async #findRun(state: IssueState): Promise<Work | undefined> {
    const { forge } = this.#connection;
    const { issue, labelledAt, reopenedAt, trustedComments } = state;
    const blockers = await forge.listBlockers(issue.number);
    if (blockers.length > 0) {
      const text = `⏳ This waits for ${listSome(blockers, 10)}, which it depends on.`;
      await this.#note(issue, {
        text,
        standing: 'waiting',
        blockers,
        digest: digestOf(issue),
        labelledAt,
      });
      this.#sayWaiting(issue, blockers);
      return undefined;
    }
    const isStillWanted = async (): Promise<boolean> => {
      const { isOpen, labels } = await forge.readIssue(issue.number);
      return isOpen && labels.some((it) => isSameName(it, this.#request.label));
    };
    return {
      cause: [
        digestOf(issue),
        labelledAt,
        reopenedAt,
        ...trustedComments.map(({ id }) => id),
      ].join(),
      run: (signal) =>
        workOnIssue(this.#connection, state, { ...this.#request, signal, isStillWanted }),
    };
  }

  /** Returns a round, or the reason why feedback is left unanswered, or undefined if there is none. */
  async #findRound(
    issue: Issue,
    pull: PullRequest,
    merging?: Merging,
  ): Promise<Work | string | undefined> {
    const connection = this.#connection;
    const { project, options, maxRounds = MAX_ROUNDS } = this.#request;
    const feedback = await findFeedback(connection, pull, merging);
    const { items, rounds, replies } = feedback;
    if (items.length === 0 || (rounds >= maxRounds && replies.at(-1)?.kind === 'cap'))
      return undefined;
    const link = { issue: issue.number, issueDigest: digestOf(issue) };
    const run: Work['run'] = async (signal) =>
      answerFeedback(connection, feedback, {
        ...this.#request,
        signal,
        order: await orderFor(project, issue, options),
        link,
      });
    return (
      findHold(feedback, causeOf(feedback, connection, options)) ?? {
        cause: items.map(({ id }) => id).join(),
        run,
      }
    );
  }

  async #glance(
    issue: Issue,
    {
      comments,
      progress,
      pull,
      merging,
    }: { comments: Comment[]; progress: Marker; pull?: PullRequest; merging?: Merging },
  ): Promise<string | undefined> {
    const { forge, trust } = this.#connection;
    const { number } = issue;
    // While the work waits in an open pull request, a new label or a reopening asks for nothing.
    const seen = await forge.glance?.(
      { number, needsEvents: !pull || progress.standing !== 'completed' },
      pull,
    );
    const turn = Math.floor((Date.now() / 3_600_000 + number) / HOURS_BETWEEN_FULL_LOOKS);
    const conflict = merging?.conflicts.length ? merging.baseTip : '';
    const all = [
      seen,
      digestOf(issue),
      comments.map(({ id }) => id),
      merging?.head,
      conflict,
      trust,
      this.#request.maxRounds,
      turn,
    ];
    return seen && digestText(all.join()).slice(0, 16);
  }

  async #readMerging(pull: PullRequest, heads: Overview['heads']): Promise<Merging> {
    const known = this.#mergings.get(pull.number);
    const isCurrent =
      known && known.head === heads.get(pull.branch) && known.baseTip === heads.get(pull.base);
    const merging = isCurrent ? known : await readMerging(this.#connection, pull, heads);
    this.#mergings.set(pull.number, merging);
    return merging;
  }

  async #isStillWaiting(issue: Issue, progress: Marker): Promise<boolean> {
    const blockers = await this.#connection.forge.listBlockers(issue.number);
    const isSame = blockers.join() === progress.blockers?.join();
    if (isSame) this.#sayWaiting(issue, blockers);
    return isSame;
  }

  #sayWaiting({ number }: Issue, blockers: string[]): void {
    this.#connection.noticeOnce(
      `#${number} waits for ${listSome(blockers, 10)}, which it depends on.`,
    );
  }

  #note({ number }: Issue, edit: Edit): Promise<void> {
    const redact = redactorFor(this.#request.project, this.#connection.env);
    return new OwnComment(this.#connection, progressOf(number), redact).update(edit);
  }
}

/**
 * A run that has ended starts again only for something new: a comment, an edit, a reopening, or the label being
 * added again. Pure.
 */
function needsRun(
  { issue, trustedComments, progress }: IssueState,
  { labelledAt, reopenedAt }: Partial<IssueState>,
): boolean {
  if (!progress || UNFINISHED.includes(progress.standing ?? '')) return true;
  const isRelabelled = progress.labelledAt !== undefined && progress.labelledAt !== labelledAt;
  return (
    isRelabelled ||
    reopenedAt !== progress.reopenedAt ||
    progress.digest !== digestOf(issue) ||
    trustedComments.some(({ id }) => !progress.handled.includes(id))
  );
}
