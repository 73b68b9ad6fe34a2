import type { Committed, Incoming, RunBase, Upstream } from '@ci/plan-runner/internal';
import { composeReport } from '@ci/report/internal';
import { type EventOf, errorCode, formatUsd, IterateError, type RunEvent } from '@ci/schema';

import { countedUsd, type RunState } from '@ci/status/internal';
import type { Project } from '@ci/workspace';
import { leaveNote, readSnapshot } from '@ci/workspace/internal';
import type { Connection } from '../connect/connect.js';
import { PushRefusal } from '../connect/remote.js';
import type { PullRequest } from '../forge.js';
import type { Note } from '../text/notes.js';
import type { CommentPlace } from '../text/own-comment.js';
import type { Account } from './account.js';
import { revise } from './description.js';
import { type Link, readLink, updateLink } from './link-file.js';
import type { RemoteState } from './remote-state.js';
import { titleOf } from './title.js';

type End = EventOf<'run.finished'>;

/** Options for publishing a run. */
export interface PublishOptions {
  title?: string;
  /** What to leave in the workspace once the start is accepted. */
  notes?: Note[];
  /** The ids of those notes that an earlier round has answered. */
  answeredNotes?: string[];
  link?: Link;
  /** For a round: its reply, and what records the round before its first call. If that throws, no call is made. */
  round?: { reply: CommentPlace; begin(this: void): Promise<void> };
  /** Whether the base branch is to be merged in, because the two conflict. */
  mergesBase?: boolean;
  /** Whether to skip the push if no file has changed. Such commits would only clear the results of CI. */
  needsChange?: boolean;
  /** Whether CI has failed, so that the pull request is not ready unless a file has changed. */
  isFailing?: boolean;
  /** Is called just before the final push. If it returns false, that push does not happen. */
  isStillWanted?(): Promise<boolean>;
  /** Is told if the remote refuses the result, and would refuse it again. */
  onRefusal?(this: void, refusal: IterateError): void;
}

/** One start of a run. */
interface Start extends PublishOptions {
  project: Project;
  name: string;
  path: string;
  /** The run as it was before this start. */
  before?: RunState;
  account: Account;
  lostCommits: string[];
}

/** A run ends this long before its token does, to leave time for the push. */
const TIME_TO_DELIVER_MS = 10 * 60_000;

/** Pushes one start's branch to the forge, and keeps the branch's one pull request up to date. */
export class Publication implements Upstream {
  readonly base: RunBase;
  readonly pushed: string | undefined;
  readonly merged: string | undefined;
  readonly lostCommits: string[];
  readonly answeredNotes: string[];
  readonly endsAt: number | undefined;
  readonly warnings: string[] = [];
  readonly env: NodeJS.ProcessEnv;
  readonly spentElsewhereUsd: number;
  readonly #connection: Connection;
  readonly #remoteState: RemoteState;
  readonly #start: Start;
  #pushes: Promise<void> = Promise.resolve();
  #roundBegun: Promise<void> | undefined;

  constructor(connection: Connection, remoteState: RemoteState, start: Start) {
    const { base, pushed, pullRequest, rewrittenFrom } = remoteState;
    this.base = base;
    this.pushed = pushed;
    // If the branch was rewritten before its merge, none of our own commits may be built on.
    const stale = rewrittenFrom && (start.before?.branch?.tip ?? rewrittenFrom);
    this.merged =
      pullRequest?.state === 'merged' && !pushed ? (stale ?? pullRequest.head) : undefined;
    this.lostCommits = start.lostCommits;
    this.answeredNotes = start.answeredNotes ?? [];
    this.endsAt = connection.expiresAt && connection.expiresAt - TIME_TO_DELIVER_MS;
    if (this.endsAt)
      this.warnings.push(
        "An App's token lasts an hour, so the run ends within 50 minutes of when it was given.",
      );
    this.env = connection.env;
    this.spentElsewhereUsd = start.account.elsewhereUsd;
    if (start.account.isShortened)
      this.warnings.push(
        `The forge's account has ${formatUsd(this.spentElsewhereUsd)} from other clones or from before a reset, so the cost cap here is that much lower.`,
      );
    this.#connection = connection;
    this.#remoteState = remoteState;
    this.#start = start;
  }

  async charge(spending: Committed): Promise<void> {
    const { round, account } = this.#start;
    this.#roundBegun ??= round?.begin();
    await this.#roundBegun;
    // Without a cap nothing is set aside, so the call need not wait for the forge.
    if (spending.heldUsd > 0) await account.charge(spending);
  }

  async settle(spending: Committed): Promise<void> {
    const { round, account } = this.#start;
    const hasBegun =
      !round ||
      (await this.#roundBegun?.then(
        () => true,
        () => false,
      ));
    if (hasBegun || this.#start.link?.issue) await account.settle(spending);
  }

  vet(branch: { base: string; tip: string }): Promise<void> {
    return this.#remoteState.remoteBranch.vet(branch);
  }

  onEvent(event: RunEvent, { steps, branch }: RunState): void {
    const { path, before, link, notes = [] } = this.#start;
    if (event.type === 'run.started') {
      updateLink(path, { ...(!before?.begun && { pushed: undefined, seen: undefined }), ...link });
      for (const { id, text } of notes) leaveNote({ path }, text, id);
    }
    // A merged pull request stays the run's own after its branch is gone.
    if (event.type === 'branch.opened' && !this.merged) this.#noteSeen();
    if (event.type !== 'step.landed' || !branch) return;
    // What has landed so far is pushed, so that it survives the loss of a CI machine. A pull request
    // that is ready for review gets only the final result.
    const hasMore = steps.some(({ status }) => status === 'pending' || status === 'running');
    if (hasMore && this.#remoteState.pullRequest?.isDraft !== false && !this.#replaced)
      this.#pushes = this.#pushes
        .then(() => this.#push({ base: branch.base, tip: event.commit }))
        .catch(() => undefined);
  }

  async listIncoming(withBase: boolean): Promise<Incoming[]> {
    const { remote } = this.#connection;
    const { remoteBranch, base, baseTip } = this.#remoteState;
    // If the remote is down, the push reports it.
    const unlessDown = (error: unknown): undefined => {
      if (errorCode(error) !== 'FORGE_UNREACHABLE') throw error;
    };
    await this.#pushes;
    const pushed = await remoteBranch.fetch().catch(unlessDown);
    if (pushed) this.#noteSeen();
    const own = pushed
      ? [{ commit: pushed, name: `${remote.name}/${remoteBranch.branch.name}` }]
      : [];
    if (!withBase && !this.#start.mergesBase) return own;
    const commit = (await remote.fetch(base.name).catch(unlessDown)) ?? baseTip;
    return [...own, { commit, name: `${remote.name}/${base.name}`, isBase: true }];
  }

  explainNoPullRequest(): string {
    return this.#replaced
      ? `The pull request of the run before is left as it was, since this run has no complete change for it: ${this.#replaced.url}`
      : 'There is no pull request, since no change has landed.';
  }

  /** The open pull request of the run before a fresh one. Only a complete change takes its place. */
  get #replaced(): PullRequest | undefined {
    return this.#remoteState.isReplacing ? this.#remoteState.pullRequest : undefined;
  }

  async deliver(end: End): Promise<End['pullRequest']> {
    const { forge } = this.#connection;
    const {
      remoteBranch: { branch },
      base,
      pullRequest: earlier,
    } = this.#remoteState;
    const snapshot = readSnapshot(this.#start);
    const { run } = snapshot;
    const { tip, base: from } = run?.branch ?? {};
    if (run) await this.settle(committedBy(run));
    await this.#pushes;
    const isNew = !earlier || this.#replaced !== undefined;
    if (!tip || !from || (isNew && (await this.#hasSameFiles(tip, from)))) return undefined;
    if (this.#replaced && end.outcome !== 'completed') return undefined;
    if ((await this.#start.isStillWanted?.()) === false)
      throw new IterateError('NOT_WANTED', 'its issue is no longer wanted', {
        hint: `It is on the branch ${branch.name}.`,
      });
    const current = earlier && (await forge.findPullRequest(branch.name));
    if (current?.state === 'closed')
      throw new IterateError('PULL_REQUEST_CLOSED', `it was closed: ${current.url}`, {
        hint: 'Reopen it, and run the same command again.',
      });
    if (current?.state === 'merged' && (tip === from || (await branch.isBehind(tip, current.head))))
      return { number: current.number, url: current.url, isDraft: false };

    // A fresh clone that has added nothing knows less about the work than the existing description
    // does, so that is kept.
    const hasNews = tip !== this.pushed || run?.steps.some(({ work }) => work);
    if (current?.state === 'open' && !current.isDraft && end.outcome === 'completed' && !hasNews)
      return { number: current.number, url: current.url, isDraft: false };

    const isKeptBack =
      this.#start.needsChange && this.pushed && (await this.#hasSameFiles(tip, this.pushed));
    const wanted = {
      ...(await this.#describe(end)),
      isComplete: end.outcome === 'completed' && !(isKeptBack && this.#start.isFailing),
      account: run && this.#start.account.forDescription(committedBy(run)),
    };
    const put = async (): ReturnType<typeof forge.putPullRequest> => {
      // A person may have edited it during the push.
      const now = await forge.findPullRequest(branch.name);
      const revised = revise(now?.state === 'open' ? now : undefined, wanted);
      if (current?.state === 'open' && now && now.state !== 'open') return now;
      return forge.putPullRequest({
        branch: branch.name,
        base: base.name,
        title: titleOf(snapshot, this.#start.title),
        ...revised,
      });
    };
    // The pull request becomes a draft before the push, so that a crash never leaves it ready with
    // unfinished work.
    if (!wanted.isComplete && current?.state === 'open') await put();
    if (!isKeptBack) await this.#push({ base: from, tip });
    const { number, url, isDraft } = await put();
    if (this.#remoteState.earlier) updateLink(this.#start.path, { earlier: undefined });
    return { number, url, isDraft };
  }

  async #hasSameFiles(one: string, other: string): Promise<boolean> {
    const { branch } = this.#remoteState.remoteBranch;
    return (await branch.treeOf(one)) === (await branch.treeOf(other));
  }

  async #push(branch: { base: string; tip: string }): Promise<void> {
    await this.#remoteState.remoteBranch.push(branch).catch((error: unknown) => {
      if (error instanceof PushRefusal && !error.hasMoved) this.#start.onRefusal?.(error);
      throw error;
    });
    updateLink(this.#start.path, { pushed: branch.tip, seen: undefined });
  }

  #noteSeen(): void {
    const { seen } = this.#remoteState.remoteBranch;
    updateLink(this.#start.path, seen ? { seen } : { seen, pushed: undefined });
  }

  async #describe(end: End): Promise<Omit<Parameters<typeof revise>[1], 'isComplete'>> {
    const { project, name, path, before } = this.#start;
    const { text } = await composeReport(
      { project, name, env: this.#connection.env, format: 'markdown' },
      end,
    );
    const { issue } = readLink(path);
    return {
      report: text,
      opening: issue ? `Closes #${issue}\n\n` : '',
      wasLeftAsDraft:
        before?.end?.pullRequest?.isDraft === true && before.end.outcome !== 'completed',
    };
  }
}

/** A call that a worker is still making, or that ended in an error, keeps its share. */
function committedBy(run: RunState): Committed {
  const shares = run.steps.map(({ openCall: { shareUsd = 0, costUsd = 0 } = {} }) =>
    Math.max(0, shareUsd - costUsd),
  );
  return { usd: countedUsd(run), heldUsd: shares.reduce((sum, it) => sum + it, 0) };
}
