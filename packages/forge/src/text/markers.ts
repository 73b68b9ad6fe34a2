import { shellJoin } from '@ci/schema';
import * as z from 'zod/mini';
import { isSameName } from '../api/common.js';
import type { Connection } from '../connect/connect.js';
import type { Comment } from '../forge.js';

// The last line of each of our comments is a marker that records what has been handled. It is on
// the forge, so a fresh clone can read it too.

const MARKER = /\n<!-- claude-iterate (\{.*\}) -->\s*$/;

/** By clone: what it has spent, and what it has set aside for calls that it has not yet settled. */
export const accountSchema = z.record(
  z.string(),
  z.object({ usd: z.number(), heldUsd: z.optional(z.number()) }),
);

const markerSchema = z.object({
  /** `progress` is an issue's one comment, `round` a reply on a pull request, and `cap` says that the rounds are used up. */
  kind: z.enum(['progress', 'round', 'cap']),
  /** The ids of the comments, failures and conflicts that have been dealt with. */
  handled: z.array(z.string()),
  /** What the work has cost so far, in all clones. Before there were accounts, that was all that was kept. */
  spentUsd: z.optional(z.number()),

  account: z.optional(accountSchema),
  /** For a round: its number, and a digest of what called for it. */
  round: z.optional(z.number()),
  cause: z.optional(z.string()),
  /** Whether the round paid for no agent, and so does not count towards the limit. */
  isFree: z.optional(z.boolean()),
  /** `running`, `waiting` for other issues, `refused` by the remote, or the run's outcome. */
  standing: z.optional(z.string()),
  /** For an issue: a digest of its text, when it was labelled and reopened, and the issues that it waits for. */
  digest: z.optional(z.string()),
  labelledAt: z.optional(z.string()),
  reopenedAt: z.optional(z.string()),
  blockers: z.optional(z.array(z.string())),
  /** A digest of how things stood when the watcher last found nothing to do. */
  quiet: z.optional(z.string()),
});

export type Marker = z.infer<typeof markerSchema>;

/** What has been said on an issue or a pull request. */
export interface Conversation {
  /** The markers of our own comments, oldest first. */
  markers: Marker[];
  /** The comments of people with write access, and of those whom `forge.trust` names. */
  trustedComments: Comment[];
}

export function withMarker(body: string, marker: Marker): string {
  return `${body}\n\n<!-- claude-iterate ${JSON.stringify(marker).replaceAll('--', '-\\u002d')} -->`;
}

/**
 * A comment's marker, or undefined unless the comment is one of ours. Anyone can write a marker, so
 * the author is checked too.
 */
export async function markerOf(
  { body, author }: Comment,
  { mayBeUs }: Connection,
): Promise<Marker | undefined> {
  const json = MARKER.exec(body)?.[1];
  if (!json || !(await mayBeUs(author))) return undefined;
  try {
    return markerSchema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}

/**
 * Splits comments into ours and those of trusted people. The token's user may also comment in
 * person, so ours are recognised by their markers.
 */
export async function splitComments(
  comments: Comment[],
  connection: Connection,
): Promise<Conversation> {
  const conversation: Conversation = { markers: [], trustedComments: [] };
  for (const comment of comments) {
    const marker = await markerOf(comment, connection);
    if (marker) conversation.markers.push(marker);
    else if (!MARKER.test(comment.body) && (await givesOrders(comment, connection)))
      conversation.trustedComments.push(comment);
  }
  return conversation;
}

/** The markers of our own comments, oldest first. */
export async function listMarkers(comments: Comment[], connection: Connection): Promise<Marker[]> {
  const markers: Marker[] = [];
  for (const comment of comments) {
    const marker = await markerOf(comment, connection);
    if (marker) markers.push(marker);
  }
  return markers;
}

export function withoutMarker(body: string): string {
  return body.replace(MARKER, '').trimEnd();
}

async function givesOrders(
  { author, isBot }: Comment,
  { trust, isTrusted, noticeOnce }: Connection,
): Promise<boolean> {
  if (trust.some((it) => isSameName(it, author)) || (await isTrusted(author))) return true;
  const remedy = isBot
    ? ` To have them count: ${shellJoin(['claude-iterate', 'config', 'forge.trust', JSON.stringify([...trust, author])])}`
    : '';
  if (author)
    noticeOnce(
      `The comments of ${author} are left out, since it has no write access and forge.trust does not name it.${remedy}`,
    );
  return false;
}
