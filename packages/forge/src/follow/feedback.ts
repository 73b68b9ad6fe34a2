import { digestText } from '@ci/files';
import { Branch } from '@ci/git/internal';
import { markdown } from '@ci/report/internal';
import { listSome } from '@ci/schema';
import type { Connection } from '../connect/connect.js';
import type { PullRequest } from '../forge.js';
import { type Marker, splitComments } from '../text/markers.js';
import { describeFailure, type Note, noteOfComment } from '../text/notes.js';

/** One thing on a pull request that calls for work. */
export interface Item {
  id: string;
  kind: 'comment' | 'failure' | 'conflict';
  /** How the reply names this item, in Markdown. */
  label: string;
  /** Reads the note for the agent. A conflict has no note, because the agent sees it in the files. */
  readNote?(): Promise<Note>;
}

/** What has not been answered on an open pull request. */
export interface Feedback {
  pullRequest: PullRequest;
  head: string;
  items: Item[];
  /** Whether CI fails, even if a round has already tried to mend that. */
  isFailing: boolean;
  /** Everything that people have asked for, answered or not. A fresh clone has none of these notes. */
  requests: Note[];
  /** The markers of our replies, oldest first. */
  replies: Marker[];
  /** The number of rounds that have been paid for. */
  rounds: number;
}

/** A pull request's commit and its base's, as git has them, and the files in which they conflict. */
export interface Merging {
  head: string;
  baseTip?: string;
  conflicts: string[];
}

/** The forge's API may take a moment to notice a push, so the commits are read from the git remote. */
export async function readMerging(
  { remote, repository }: Connection,
  pullRequest: PullRequest,
  heads?: Map<string, string>,
): Promise<Merging> {
  const head = (await remote.fetch(pullRequest.branch, heads)) ?? pullRequest.head;
  const baseTip = await remote.fetch(pullRequest.base, heads);
  const { conflicts = [] } = baseTip
    ? await new Branch(repository, pullRequest.branch).merge(baseTip, head)
    : {};
  return { head, baseTip, conflicts };
}

/**
 * Collects the unanswered feedback on an open pull request.
 * @throws IterateError if any part of it cannot be read.
 */
export async function findFeedback(
  connection: Connection,
  pullRequest: PullRequest,
  known?: Merging,
): Promise<Feedback> {
  const { forge } = connection;
  const { number, base } = pullRequest;
  const comments = [
    ...(await forge.listComments(number)),
    ...(await forge.listReviewComments(number)),
  ];
  const { markers: replies, trustedComments } = await splitComments(comments, connection);
  const { head, baseTip, conflicts } = known ?? (await readMerging(connection, pullRequest));

  const items = [
    ...trustedComments.flatMap((comment): Item[] => {
      const note = noteOfComment(comment);
      const label = `[The comment](${comment.url}) of ${markdown.text(comment.author)}`;
      return note ? [{ id: comment.id, kind: 'comment', label, readNote: async () => note }] : [];
    }),
    ...(await forge.listFailures(head)).map((failure): Item => {
      const id = `ci-${digestText(`${head} ${failure.name}`).slice(0, 16)}`;
      const readNote = async (): Promise<Note> => ({
        id,
        text: describeFailure(failure.name, await failure.readOutput()),
      });
      return {
        id,
        kind: 'failure',
        label: `The failure of ${markdown.code(failure.name)}`,
        readNote,
      };
    }),
  ];
  if (conflicts.length > 0) {
    const label = `The conflict with ${markdown.code(base)} in ${markdown.text(listSome(conflicts, 5))}`;
    items.push({ id: `conflict-${baseTip}`, kind: 'conflict', label });
  }
  const handled = new Set(replies.flatMap((it) => it.handled));
  return {
    pullRequest,
    head,
    items: items.filter(({ id }) => !handled.has(id)),
    isFailing: items.some(({ kind }) => kind === 'failure'),
    requests: trustedComments.flatMap((it) => noteOfComment(it) ?? []),
    replies,
    rounds: replies.filter(({ kind, isFree }) => kind === 'round' && !isFree).length,
  };
}
