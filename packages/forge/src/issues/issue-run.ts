import { existsSync } from 'node:fs';
import { digestText, oneLine } from '@ci/files';
import type { FullOrder, RunResult } from '@ci/plan-runner';
import { markdown } from '@ci/report/internal';
import { IterateError, type RunOptions, toIterateError } from '@ci/schema';
import { openWorkspace, type Project } from '@ci/workspace';
import { readSnapshot, redactorFor, workspacePath } from '@ci/workspace/internal';
import { type Connection, connect } from '../connect/connect.js';
import type { Issue } from '../forge.js';
import { readLink } from '../publish/link-file.js';
import { type ForgeHost, type HostsRuns, runPublished } from '../publish/run-published.js';
import { Spending } from '../publish/spending.js';
import { type Conversation, type Marker, splitComments } from '../text/markers.js';
import { noteOfComment } from '../text/notes.js';
import { visibleText, withoutInvisible } from '../text/visible-text.js';
import { describeEnd, ProgressComment } from './progress-comment.js';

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
}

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
  return workOnIssue(connection, await readIssueState(connection, issue), request);
}

export async function readIssueState(connection: Connection, issue: Issue): Promise<IssueState> {
  const { markers, trustedComments } = await splitComments(
    await connection.forge.listComments(issue.number),
    connection,
  );
  const progress = markers.find(({ kind }) => kind === 'progress');
  return { issue, trustedComments, progress, labelledAt: progress?.labelledAt };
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
  { issue, trustedComments, progress, labelledAt }: IssueState,
  host: ForgeHost &
    HostsRuns & { options?: RunOptions; isStillWanted?(this: void): Promise<boolean> },
): Promise<RunResult> {
  const { project, isStillWanted, onNotice } = host;
  const { standing: before, handled = [], spentUsd } = progress ?? {};
  const digest = digestOf(issue);
  const redact = redactorFor(project, connection.env);
  const comment = new ProgressComment(
    issue.number,
    { handled, spentUsd, digest, labelledAt },
    { connection, redact, onNotice },
  );
  const spending = new Spending(project, `issue-${issue.number}`, spentUsd);
  const order = await orderFor(project, issue, host.options);

  // A clone that has no journal needs every comment again, unless the work that answered them has
  // completed.
  const toTell = trustedComments.filter(
    ({ id }) => before !== 'completed' || !handled.includes(id),
  );
  const extras = {
    title: withoutInvisible(issue.title),
    notes: toTell.flatMap((it) => noteOfComment(it) ?? []),
    link: { issue: issue.number, issueDigest: digest },
    isStillWanted,
    spending,
  };
  const onEvent: ForgeHost['onEvent'] = (event, state) => {
    if (event.type === 'attempt.started')
      void comment.update(`🔄 Work on this is under way, in iteration ${event.attempt}.`, {
        standing: 'running',
        spentUsd: spending.total(state),
      });
    host.onEvent?.(event, state);
  };
  // Posting now also finds out whether the token may comment, before any money is spent on an agent.
  if (before !== 'completed')
    await comment.put('🔄 Work on this has begun.', { standing: 'running' });
  try {
    const result = await runPublished(connection, order, { ...host, onEvent }, extras);
    const isOver = result.outcome !== 'interrupted' && result.outcome !== 'error';
    await comment.update(describeEnd(result), {
      standing: result.outcome,
      spentUsd: spending.total(result),
      handled: isOver ? trustedComments.map(({ id }) => id) : handled,
    });
    return result;
  } catch (error) {
    const { code, message } = toIterateError(error);
    if (code !== 'WORKSPACE_BUSY' && before !== 'completed')
      await comment.update(`⚠️ The run could not start: ${markdown.reason(message)}`, {
        standing: 'error',
      });
    throw error;
  }
}
