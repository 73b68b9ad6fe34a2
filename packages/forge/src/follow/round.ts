import { existsSync } from 'node:fs';
import { digestText } from '@ci/files';
import type { FullOrder, RunResult } from '@ci/plan-runner';
import { markdown } from '@ci/report/internal';
import {
  errorCode,
  type IterateError,
  type Outcome,
  plural,
  type RunOptions,
  toIterateError,
} from '@ci/schema';
import { countedUsd, type RunState } from '@ci/status/internal';
import {
  listNotes,
  readSnapshot,
  redactorFor,
  removeNote,
  workspacePath,
} from '@ci/workspace/internal';
import type { Connection } from '../connect/connect.js';
import { describeFailedStart, describeRefusal } from '../issues/progress-comment.js';
import { type Link, readLink } from '../publish/link-file.js';
import { type ForgeHost, type HostsRuns, runPublished } from '../publish/run-published.js';
import { type CommentPlace, type Edit, OwnComment } from '../text/own-comment.js';
import type { Feedback, Item } from './feedback.js';

export const MAX_ROUNDS = 5;
const MAX_LISTED = 30;

/** After these errors there is nothing to tell the pull request, or no way to. */
const UNREPORTED = ['WORKSPACE_BUSY', 'FORGE_UNREACHABLE', 'PULL_REQUEST_CLOSED'];

interface Round extends ForgeHost, HostsRuns {
  order: FullOrder;
  link?: Link;
  maxRounds?: number;
}

/**
 * A digest of all that calls for a round, or could change how it ends. The base's commit is left out, since a busy
 * base moves all the time.
 */
export function causeOf(
  { items, head }: Feedback,
  { user }: Connection,
  options: RunOptions = {},
): string {
  const ids = items.map(({ id, kind }) => (kind === 'conflict' ? kind : id));
  return digestText([...ids, head, user, options.acceptChanges].join()).slice(0, 16);
}

/** Why the feedback is not to be worked on again as it is, if that has been said on the pull request. */
export function findHold(feedback: Feedback, cause: string): string | undefined {
  const isRefused = feedback.replies.some((it) => it.cause === cause && it.standing === 'refused');
  return isRefused
    ? `#${feedback.pullRequest.number} waits, since the remote refused its last round. A new comment there starts another.`
    : undefined;
}

/**
 * Runs the agent on the feedback, and replies. The reply is posted before the first call, so that the round counts
 * however it ends. Feedback whose round is cut short stays unanswered.
 */
export async function answerFeedback(
  connection: Connection,
  feedback: Feedback,
  round: Round,
): Promise<{ outcome: Outcome }> {
  const {
    pullRequest: { number },
    items,
    requests,
    rounds,
    replies,
  } = feedback;
  const { project, order, link, maxRounds = MAX_ROUNDS } = round;
  const redact = redactorFor(project, connection.env);
  if (rounds >= maxRounds) {
    const text = `Feedback on #${number} has been answered ${plural(rounds, 'time')}, which is the limit. To go on, raise`;
    const handled = [`round-${rounds}`];
    const isIt: CommentPlace['isIt'] = (it) => it.kind === 'cap' && it.handled[0] === handled[0];
    round.onNotice?.(`${text} --max-rounds.`);
    await new OwnComment(connection, { number, kind: 'cap', isIt }, redact).put({
      text: `⚠️ ${text} \`--max-rounds\`.`,
      handled,
    });
    return { outcome: 'limit' };
  }

  const own = { round: rounds + 1, cause: causeOf(feedback, connection, order.options) };
  const place: CommentPlace = {
    number,
    kind: 'round',
    isIt: (it) => it.round === own.round && it.cause === own.cause,
  };
  const reply = new OwnComment(connection, place, redact);
  const workspace = { name: order.name, path: workspacePath(project, order.name) };
  const readRun = (): RunState | undefined =>
    existsSync(workspace.path) ? readSnapshot(workspace).run : undefined;
  const before = tally(readRun());
  let hasCalled = false;
  let refusal: IterateError | undefined;
  /** A round that paid for nothing, and ended as the last one did, is not reported again. */
  async function conclude(edit: Edit): Promise<void> {
    const last = replies.at(-1);
    const isFree = !hasCalled || (edit.standing === 'error' && tally(readRun()) === before);
    const isRepeat =
      !hasCalled &&
      last?.cause === own.cause &&
      last.standing === edit.standing &&
      last.round !== own.round;
    if (!isRepeat) await reply.put({ ...own, ...edit, isFree: isFree || undefined });
  }

  const notes = await Promise.all(items.flatMap((it) => it.readNote?.() ?? []));
  const mergesBase = items.some(({ kind }) => kind === 'conflict');
  const isFailing = items.some(({ kind }) => kind === 'failure');
  const ended = await runPublished(connection, order, round, {
    notes: [...requests, ...notes],
    answeredNotes: requests.flatMap(({ id }) => (notes.some((it) => it.id === id) ? [] : id)),
    link,
    mergesBase,
    needsChange: !mergesBase,
    isFailing,
    round: {
      reply: place,
      async begin() {
        await reply.put({
          ...own,
          text: `🔄 Work has begun on:\n\n${listItems(items)}`,
          standing: 'running',
          isFree: undefined,
        });
        hasCalled = true;
      },
    },
    onRefusal(error) {
      refusal = error;
    },
  }).catch(async (error: unknown) => {
    const text = describeFailedStart(toIterateError(error));
    if (!UNREPORTED.includes(errorCode(error) ?? ''))
      await conclude({ text, standing: 'error' }).catch(() => undefined);
    throw error;
  });
  if (refusal && ended.outcome !== 'interrupted' && !ended.pullRequest) {
    await conclude({ text: describeRefusal(refusal), standing: 'refused' });
    return { outcome: 'error' };
  }
  if (ended.outcome === 'interrupted' && !hasCalled) return ended;

  const run = ended.isRefused ? undefined : readRun();
  const isUnchanged = readLink(workspace.path).pushed !== run?.branch?.tip;
  const isStillRed = ended.outcome === 'completed' && isUnchanged && isFailing;
  const result: RunResult = isStillRed
    ? { ...ended, outcome: 'stalled', reason: 'No file has changed, so CI still fails' }
    : ended;
  const isCutShort = ['limit', 'interrupted', 'error'].includes(result.outcome);
  const concluding = conclude({
    text: describeRound(items, result, { run, isUnchanged }),
    standing: result.outcome,
    handled: isCutShort ? [] : items.map(({ id }) => id),
  });
  await (isCutShort ? concluding.catch(() => undefined) : concluding);
  // People's requests still apply in later rounds, but the note about a fixed CI failure does not.
  if (result.outcome === 'completed')
    for (const id of listNotes(workspace).filter((it) => it.startsWith('ci-')))
      removeNote(workspace, id);
  return result;
}

/** A text that changes with each call that may have cost something. */
function tally(run: RunState | undefined): string {
  return run ? `${countedUsd(run)} ${run.unpricedCalls}` : '0 0';
}

function listItems(items: Item[]): string {
  const labels = items.slice(0, MAX_LISTED).map(({ label }) => `- ${label}`);
  return [
    ...labels,
    ...(items.length > labels.length ? [`- And ${items.length - labels.length} more`] : []),
  ].join('\n');
}

function describeRound(
  items: Item[],
  { outcome, reason, hint }: RunResult,
  { run, isUnchanged }: { run?: RunState; isUnchanged: boolean },
): string {
  const tip = run?.branch?.tip ?? '';
  const last = run?.steps
    .toSorted((a, b) => (a.startedAt ?? '').localeCompare(b.startedAt ?? ''))
    .at(-1)?.work;
  return [
    outcome === 'completed'
      ? `✅ This is answered ${isUnchanged ? 'with no change to the files' : `as of ${tip}`}:`
      : `❌ The run ended as ${outcome}, so this is not answered:`,
    listItems(items),
    last?.summary && `The agent says: ${markdown.text(last.summary, 500)}`,
    markdown.reason(reason),
    outcome === 'error' && hint && markdown.text(hint),
  ]
    .filter(Boolean)
    .join('\n\n');
}
