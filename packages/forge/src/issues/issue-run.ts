import { existsSync } from 'node:fs';
import { digestText, oneLine } from '@ci/files';
import type { FullOrder, RunResult } from '@ci/plan-runner';
import { IterateError, listSome, type RunOptions, toIterateError } from '@ci/schema';
import { openWorkspace, type Project } from '@ci/workspace';
import { readSnapshot, redactorFor, workspacePath } from '@ci/workspace/internal';
import { branchNameOf } from '../branch-name.js';
import { type Connection, connect } from '../connect/connect.js';
import type { Comment, Issue } from '../forge.js';
import { readLink } from '../publish/link-file.js';
import type { PublishOptions } from '../publish/publication.js';
import { type ForgeHost, type HostsRuns, runPublished } from '../publish/run-published.js';
import { type Conversation, type Marker, splitComments } from '../text/markers.js';
import { noteOfComment } from '../text/notes.js';
import { OwnComment } from '../text/own-comment.js';
import { visibleText, withoutInvisible } from '../text/visible-text.js';
import {
  describeEnd,
  describeFailedStart,
  describeRefusal,
  progressOf,
} from './progress-comment.js';

/** Which issue to work on, and how. */
export interface IssueRequest extends ForgeHost {
  issue: number;
  options?: RunOptions;
}

/** An issue, with the trusted comments on it. */
export interface IssueState extends Pick<Conversation, 'trustedComments'> {
  issue: Issue;
  /** The marker of our progress comment on the issue. */
  progress?: Marker;
  labelledAt?: string;
  /** When someone with write access last reopened it. */
  reopenedAt?: string;
}

const REOPENED =
  'The issue was reopened after its pull request had been merged. Find what is still missing or wrong.';

/**
 * Runs an issue as a goal in the workspace `issue-N`, with a pull request that closes it. Called again, it carries on,
 * with the comments that have come since.
 * @throws IterateError if the run cannot begin. Once it has, every ending is a value.
 */
export async function runIssue(request: IssueRequest): Promise<RunResult> {
  const connection = await connect(request, request.options);
  const issue = await connection.forge.readIssue(request.issue);
  if (!issue.isOpen)
    throw new IterateError('ISSUE_CLOSED', `#${issue.number} is closed: ${issue.url}`, {
      hint: 'Reopen it first.',
    });
  if (!(await connection.isTrusted(issue.author)))
    request.onNotice?.(
      `#${issue.number} was written by ${issue.author}, who has no write access. Its text becomes the goal.`,
    );
  const blockers = await connection.forge.listBlockers(issue.number);
  if (blockers.length > 0)
    request.onNotice?.(
      `#${issue.number} depends on ${listSome(blockers, 5)}, which is still open.`,
    );
  return workOnIssue(connection, await readIssueState(connection, issue), request);
}

export async function readIssueState(
  connection: Connection,
  issue: Issue,
  comments?: Comment[],
): Promise<IssueState> {
  const { markers, trustedComments } = await splitComments(
    comments ?? (await connection.forge.listComments(issue.number)),
    connection,
  );
  const progress = markers.find(({ kind }) => kind === 'progress');
  return {
    issue,
    trustedComments,
    progress,
    labelledAt: progress?.labelledAt,
    reopenedAt: progress?.reopenedAt,
  };
}

/** The goal that an issue stands for: its title, and the text that a reader of it sees. */
export function goalOf({ title, body }: Issue): string {
  return `${oneLine(withoutInvisible(title))}\n\n${visibleText(body)}`.trimEnd();
}

export function digestOf(issue: Issue): string {
  return digestText(goalOf(issue));
}

/**
 * The order that runs an issue. If the issue's text has changed since its workspace was made, the
 * instructions are rewritten.
 */
export async function orderFor(
  project: Project,
  issue: Issue,
  options: RunOptions | undefined,
): Promise<FullOrder> {
  const name = `issue-${issue.number}`;
  const path = workspacePath(project, name);
  const { issueDigest } = readLink(path);
  if (!existsSync(path) || !issueDigest)
    return { kind: 'goal', name, prompt: goalOf(issue), options };
  if (issueDigest !== digestOf(issue) && readSnapshot({ name, path }).pid === undefined)
    await (await openWorkspace(project, name)).writeInstructions(goalOf(issue));
  return { kind: 'goal', name, options };
}

/** Runs an issue, and keeps its one progress comment up to date. */
export async function workOnIssue(
  connection: Connection,
  { issue, trustedComments, progress, labelledAt, reopenedAt }: IssueState,
  host: ForgeHost &
    HostsRuns & { options?: RunOptions; isStillWanted?(this: void): Promise<boolean> },
): Promise<RunResult> {
  const { project, isStillWanted } = host;
  const { standing: before, handled = [] } = progress ?? {};
  const digest = digestOf(issue);
  const comment = new OwnComment(
    connection,
    progressOf(issue.number),
    redactorFor(project, connection.env),
  );
  const order = await orderFor(project, issue, host.options);
  const ordered = { digest, labelledAt, reopenedAt, blockers: undefined };

  // A clone that has no journal needs every comment again, unless the work that answered them has
  // completed.
  const toTell = trustedComments.filter(
    ({ id }) => before !== 'completed' || !handled.includes(id),
  );
  const isReopened =
    progress && reopenedAt !== progress.reopenedAt && (await isMerged(connection, order.name));
  let refusal: IterateError | undefined;
  const extras: PublishOptions = {
    title: withoutInvisible(issue.title),
    notes: [
      ...(isReopened ? [{ id: `${Date.parse(reopenedAt ?? '')}-reopened`, text: REOPENED }] : []),
      ...toTell.flatMap((it) => noteOfComment(it) ?? []),
    ],
    link: { issue: issue.number, issueDigest: digest },
    isStillWanted,
    onRefusal(error) {
      refusal = error;
    },
  };
  const onEvent: ForgeHost['onEvent'] = (event, state) => {
    if (event.type === 'attempt.started')
      void comment.update({
        ...ordered,
        text: `🔄 Work on this is under way, in iteration ${event.attempt}.`,
        standing: 'running',
      });
    host.onEvent?.(event, state);
  };
  // Posting now also finds out whether the token may comment, before any money is spent on an agent.
  if (before !== 'completed')
    await comment.put({ ...ordered, text: '🔄 Work on this has begun.', standing: 'running' });
  try {
    const result = await runPublished(connection, order, { ...host, onEvent }, extras);
    const refused = result.outcome === 'error' && refusal;
    const isOver = refused || (result.outcome !== 'interrupted' && result.outcome !== 'error');
    await comment.update({
      ...ordered,
      text: refused ? describeRefusal(refused) : describeEnd(result),
      standing: refused ? 'refused' : result.outcome,
      handled: isOver ? trustedComments.map(({ id }) => id) : handled,
    });
    return result;
  } catch (error) {
    const failure = toIterateError(error);
    const text = describeFailedStart(failure);
    // Work that had completed stays so, and only what is new is tried again.
    if (failure.code !== 'WORKSPACE_BUSY')
      await comment.update(before === 'completed' ? { text } : { text, standing: 'error' });
    throw error;
  }
}

async function isMerged({ forge }: Connection, name: string): Promise<boolean> {
  return (await forge.findPullRequest(branchNameOf(name)))?.state === 'merged';
}
