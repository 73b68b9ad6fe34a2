import * as z from 'zod/mini';
import type { Connection } from '../connect/connect.js';
import type { Comment } from '../forge.js';

// What has been handled is written on the forge, in the last line of our own comments. So a fresh clone knows it too.

const MARKER = /\n<!-- claude-iterate (\{.*\}) -->\s*$/;

const markerSchema = z.object({
  /** `progress` is an issue's one comment, `round` a reply on a pull request, and `cap` says that the rounds are used up. */
  kind: z.enum(['progress', 'round', 'cap']),
  /** The ids of the comments, failures and conflicts that have been dealt with. */
  handled: z.array(z.string()),
  /** What the work has cost so far, in all clones. */
  spentUsd: z.optional(z.number()),
  /** For an issue: `running` or an outcome, a digest of its text, and when it was given its label. */
  standing: z.optional(z.string()),
  digest: z.optional(z.string()),
  labelledAt: z.optional(z.string()),
});

export type Marker = z.infer<typeof markerSchema>;

/** What has been said on an issue or a pull request. */
export interface Conversation {
  /** Of our own comments, oldest first. */
  markers: Marker[];
  /** The comments of people who may give orders. */
  orders: Comment[];
}

export function withMarker(body: string, marker: Marker): string {
  return `${body}\n\n<!-- claude-iterate ${JSON.stringify(marker).replaceAll('--', '-\\u002d')} -->`;
}

/** Gives undefined unless the comment is one of ours. Anyone can write a marker, so its author is looked at too. */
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

/** The token's user may also be a person who gives orders, so our comments are told by their markers. */
export async function sortOut(comments: Comment[], connection: Connection): Promise<Conversation> {
  const conversation: Conversation = { markers: [], orders: [] };
  for (const comment of comments) {
    const marker = await markerOf(comment, connection);
    if (marker) conversation.markers.push(marker);
    else if (!MARKER.test(comment.body) && (await connection.isTrusted(comment.author)))
      conversation.orders.push(comment);
  }
  return conversation;
}
