import * as z from 'zod/mini';
import type { Connection } from '../connect/connect.js';
import type { Comment } from '../forge.js';

// The last line of each of our comments is a marker that records what has been handled. It is on
// the forge, so a fresh clone can read it too.

const MARKER = /\n<!-- claude-iterate (\{.*\}) -->\s*$/;

const markerSchema = z.object({
  /** `progress` is an issue's one comment, `round` a reply on a pull request, and `cap` says that the rounds are used up. */
  kind: z.enum(['progress', 'round', 'cap']),
  /** The ids of the comments, failures and conflicts that have been dealt with. */
  handled: z.array(z.string()),
  /** What the work has cost so far, in all clones. */
  spentUsd: z.optional(z.number()),
  /**
   * For an issue: `running` or the run's outcome, a digest of the text, and when it was
   * labelled.
   */
  standing: z.optional(z.string()),
  digest: z.optional(z.string()),
  labelledAt: z.optional(z.string()),
});

export type Marker = z.infer<typeof markerSchema>;

/** What has been said on an issue or a pull request. */
export interface Conversation {
  /** The markers of our own comments, oldest first. */
  markers: Marker[];
  /** The comments of people with write access. */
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
    else if (!MARKER.test(comment.body) && (await connection.isTrusted(comment.author)))
      conversation.trustedComments.push(comment);
  }
  return conversation;
}
