import { digestText } from '@ci/files';
import { Branch } from '@ci/git/internal';
import type { FullOrder, RunResult } from '@ci/plan-runner';
import { markdown } from '@ci/report/internal';
import { listSome, type Outcome, plural } from '@ci/schema';
import {
  listNotes,
  readSnapshot,
  redactorFor,
  removeNote,
  type WorkspaceSnapshot,
  workspacePath,
} from '@ci/workspace/internal';
import type { Connection } from '../connect/connect.js';
import type { PullRequest } from '../forge.js';
import { type Link, readLink } from '../publish/link-file.js';
import { type ForgeHost, type HostsRuns, runPublished } from '../publish/run-published.js';
import { Spending } from '../publish/spending.js';
import { type Marker, markerOf, splitComments, withMarker } from '../text/markers.js';
import { describeFailure, type Note, noteOfComment } from '../text/notes.js';

export const MAX_ROUNDS = 5;
const MAX_LISTED = 30;

/** One thing on a pull request that calls for work. */
interface Item {
  id: string;
  /** How the reply names this item, in Markdown. */
  label: string;
  /** Reads the note for the agent. A conflict has no note, because the agent sees it in the files. */
  readNote?(): Promise<Note>;
}

/** What has not been answered on an open pull request. */
export interface Feedback {
  pullRequest: PullRequest;
  items: Item[];
  /** Everything that people have asked for, answered or not. A fresh clone has none of these notes. */
  requests: Note[];
  /** The number of rounds so far. */
  rounds: number;
  isCapAnnounced: boolean;
  /** The cost so far, according to the markers in our replies. */
  spentUsd: number;
}

interface Round extends ForgeHost, HostsRuns {
  order: FullOrder;
  link?: Link;
  maxRounds?: number;
}

/**
 * Collects the unanswered feedback. Returns undefined if the workspace's branch has no open pull
 * request.
 */
export async function findFeedback(
  connection: Connection,
  name: string,
): Promise<Feedback | undefined> {
  const { forge, remote, repository } = connection;
  const branch = new Branch(repository, `claude-iterate/${name}`);
  const pullRequest = await forge.findPullRequest(branch.name);
  if (pullRequest?.state !== 'open') return undefined;
  const { number, base } = pullRequest;
  const comments = [
    ...(await forge.listComments(number)),
    ...(await forge.listReviewComments(number)),
  ];
  const { markers, trustedComments } = await splitComments(comments, connection);
  // The forge's API may take a moment to notice a push, so the head commit is read from the git remote.
  const [head = pullRequest.head, baseTip] = [
    await remote.fetch(branch.name),
    await remote.fetch(base),
  ];
  const { conflicts = [] } = baseTip ? await branch.merge(baseTip, head) : {};

  const items = [
    ...trustedComments.flatMap((comment): Item[] => {
      const note = noteOfComment(comment);
      const label = `[The comment](${comment.url}) of ${markdown.text(comment.author)}`;
      return note ? [{ id: comment.id, label, readNote: async () => note }] : [];
    }),
    ...(await forge.listFailures(head)).map((failure): Item => {
      const id = `ci-${digestText(`${head} ${failure.name}`).slice(0, 16)}`;
      const readNote = async (): Promise<Note> => ({
        id,
        text: describeFailure(failure.name, await failure.readOutput()),
      });
      return { id, label: `The failure of ${markdown.code(failure.name)}`, readNote };
    }),
    ...(conflicts.length > 0
      ? [
          {
            id: `conflict-${baseTip}`,
            label: `The conflict with ${markdown.code(base)} in ${markdown.text(listSome(conflicts, 5))}`,
          },
        ]
      : []),
  ];
  const handled = new Set(markers.flatMap((it) => it.handled));
  return {
    pullRequest,
    items: items.filter(({ id }) => !handled.has(id)),
    requests: trustedComments.flatMap((it) => noteOfComment(it) ?? []),
    rounds: markers.filter(({ kind }) => kind === 'round').length,
    spentUsd: Math.max(0, ...markers.map(({ spentUsd = 0 }) => spentUsd)),
    isCapAnnounced: markers.at(-1)?.kind === 'cap',
  };
}

/**
 * Runs the agent on the feedback, and replies. A round that is cut short gets no reply, so the next
 * poll finds the same feedback again.
 */
export async function answerFeedback(
  connection: Connection,
  feedback: Feedback,
  round: Round,
): Promise<{ outcome: Outcome }> {
  const { pullRequest, items, requests, rounds } = feedback;
  const { project, order, link, maxRounds = MAX_ROUNDS } = round;
  const reply = (text: string, marker: Marker): Promise<void> =>
    connection.forge.putComment(
      pullRequest.number,
      withMarker(redactorFor(project, connection.env)(text), marker),
      async (it) => {
        const { kind, handled } = (await markerOf(it, connection)) ?? {};
        return kind === marker.kind && handled?.join() === marker.handled.join();
      },
    );
  if (rounds >= maxRounds) {
    const text = `Feedback on #${pullRequest.number} has been answered ${plural(rounds, 'time')}, which is the limit. To go on, raise`;
    round.onNotice?.(`${text} --max-rounds.`);
    await reply(`⚠️ ${text} \`--max-rounds\`.`, { kind: 'cap', handled: [`round-${rounds}`] });
    return { outcome: 'limit' };
  }

  const notes = await Promise.all(items.flatMap((it) => it.readNote?.() ?? []));
  const spending = new Spending(project, order.name, feedback.spentUsd);
  const workspace = { name: order.name, path: workspacePath(project, order.name) };

  const mergesBase = notes.length < items.length;
  const ended = await runPublished(connection, order, round, {
    spending,
    notes: [...requests, ...notes],
    link,
    mergesBase,
    needsChange: !mergesBase,
  });
  if (ended.outcome === 'interrupted' || ended.outcome === 'error') return ended;
  const run = ended.isRefused ? undefined : readSnapshot(workspace).run;
  const isUnchanged = readLink(workspace.path).pushed !== run?.branch?.tip;
  const isStillRed =
    ended.outcome === 'completed' && isUnchanged && items.some(({ id }) => id.startsWith('ci-'));
  const result: RunResult = isStillRed
    ? { ...ended, outcome: 'stalled', reason: 'No file has changed, so CI still fails' }
    : ended;
  await reply(describeRound(items, result, { run, isUnchanged }), {
    kind: 'round',
    spentUsd: spending.total(result),
    // Feedback that a limit has cut off is not marked as handled, so a later round picks it up.
    handled: result.outcome === 'limit' ? [`round-${rounds}`] : items.map(({ id }) => id),
  });
  // People's requests still apply in later rounds, but the note about a fixed CI failure does not.
  if (result.outcome === 'completed')
    for (const id of listNotes(workspace).filter((it) => it.startsWith('ci-')))
      removeNote(workspace, id);
  return result;
}

function describeRound(
  items: Item[],
  { outcome, reason }: RunResult,
  { run, isUnchanged }: { run?: WorkspaceSnapshot['run']; isUnchanged: boolean },
): string {
  const tip = run?.branch?.tip ?? '';
  const last = run?.steps
    .toSorted((a, b) => (a.startedAt ?? '').localeCompare(b.startedAt ?? ''))
    .at(-1)?.work;
  const isDone = outcome === 'completed';
  const labels = items.slice(0, MAX_LISTED).map(({ label }) => `- ${label}`);
  return [
    isDone
      ? `✅ This is answered ${isUnchanged ? 'with no change to the files' : `as of ${tip}`}:`
      : `❌ The run ended as ${outcome}, so this is not answered:`,
    [
      ...labels,
      ...(items.length > labels.length ? [`- And ${items.length - labels.length} more`] : []),
    ].join('\n'),
    last?.summary && `The agent says: ${markdown.text(last.summary, 500)}`,
    markdown.reason(reason),
  ]
    .filter(Boolean)
    .join('\n\n');
}
