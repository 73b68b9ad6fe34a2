import * as z from 'zod/mini';
import type { Comment, Failure, Issue, PullRequest } from '../forge.js';

// The schemas and converters for the responses that are the same on GitHub and Gitea.

export const text = z.pipe(
  z.nullish(z.string()),
  z.transform((it) => it ?? ''),
);

/** A user's login. A deleted account becomes the empty string. */
export const login = z.pipe(
  z.nullish(z.object({ login: z.string() })),
  z.transform((it) => it?.login ?? ''),
);

const author = z.nullish(z.object({ login: z.string(), type: text }));

export const repositorySchema = z.object({
  full_name: text,
  has_issues: z.nullish(z.boolean()),
  has_pull_requests: z.nullish(z.boolean()),
  default_branch: z.string(),
  empty: z.nullish(z.boolean()),
  archived: z.nullish(z.boolean()),
  permissions: z.nullish(z.object({ push: z.boolean() })),
});

export const issueSchema = z.object({
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  body: text,
  user: login,
  state: z.string(),
  labels: z.nullish(z.array(z.object({ name: z.string() }))),
  updated_at: z.string(),
  pull_request: z.nullish(z.unknown()),
});

export const commentSchema = z.object({
  id: z.number(),
  user: author,
  body: text,
  html_url: text,
  created_at: text,
});

export const reviewSchema = z.object({
  id: z.number(),
  user: author,
  body: text,
  html_url: text,
  submitted_at: text,
  state: z.string(),
  dismissed: z.nullish(z.boolean()),
  comments_count: z.nullish(z.number()),
});

export const lineCommentSchema = z.extend(commentSchema, {
  path: z.string(),
  diff_hunk: text,
  line: z.nullish(z.number()),
  position: z.nullish(z.number()),
  resolver: z.nullish(z.unknown()),
  pull_request_review_id: z.nullish(z.number()),
  in_reply_to_id: z.nullish(z.number()),
});

export const statusSchema = z.object({
  context: z.string(),
  state: z.string(),
  description: text,
  target_url: text,
});

export const pullSchema = z.object({
  number: z.number(),
  node_id: text,
  html_url: z.string(),
  title: z.string(),
  state: z.string(),
  draft: z.nullish(z.boolean()),
  merged_at: text,
  updated_at: text,
  body: text,
  base: z.object({ ref: z.string(), repo: z.nullish(z.object({ id: z.number() })) }),
  head: z.object({
    ref: z.string(),
    label: text,
    sha: z.string(),
    repo: z.nullish(z.object({ id: z.number() })),
  }),
});

export type Pull = z.infer<typeof pullSchema>;

/** Where a forge has no drafts, this prefix in the title marks a pull request as one. */
export const WIP = /^(?:WIP:|\[WIP\]) */i;

export function titleFor(title: string, isDraft: boolean): string {
  return `${isDraft ? 'WIP: ' : ''}${title.replace(WIP, '')}`;
}

export function toPullRequest({
  number,
  html_url: url,
  title,
  state,
  draft,
  merged_at,
  updated_at: updatedAt,
  body,
  base,
  head,
}: Pull): PullRequest {
  return {
    number,
    url,
    state: merged_at ? 'merged' : state === 'open' ? 'open' : 'closed',
    isDraft: draft === true || WIP.test(title),
    body,
    branch: head.ref,
    updatedAt,
    base: base.ref,
    head: head.sha,
  };
}

export function toIssue(issue: z.infer<typeof issueSchema>): Issue {
  const { number, html_url: url, title, body, user: author, updated_at: updatedAt } = issue;
  const labels = issue.labels?.map(({ name }) => name) ?? [];
  return { number, url, title, body, author, isOpen: issue.state === 'open', labels, updatedAt };
}

export function toComment(
  kind: string,
  { id, user, body, html_url, created_at }: z.infer<typeof commentSchema>,
): Comment {
  return {
    id: `${kind}-${id}`,
    author: user?.login ?? '',
    isBot: user?.type === 'Bot',
    body,
    url: html_url,
    createdAt: created_at,
  };
}

export function toLineComment(
  comment: z.infer<typeof lineCommentSchema>,
  line: number | null | undefined,
): Comment {
  const { path, diff_hunk: hunk } = comment;
  return { ...toComment('line', comment), place: line ? `${path}:${line}` : path, hunk };
}

/** Whether a review and its line comments call for work. An approval asks for nothing, and a pending or dismissed review does not count. */
export function asksForWork({ state, dismissed }: z.infer<typeof reviewSchema>): boolean {
  return /COMMENT|CHANGES/.test(state) && !dismissed;
}

export function toReviewComments(reviews: z.infer<typeof reviewSchema>[]): Comment[] {
  return reviews
    .filter((it) => asksForWork(it) && it.body !== '')
    .map((it) => toComment('review', { ...it, created_at: it.submitted_at }));
}

/** The fields of an open pull request that differ from the wanted ones. A title changes only to mark a draft. */
export function changesTo(
  pull: Pull,
  body: string,
  isMarked: boolean,
): { title?: string; body?: string } {
  return {
    ...(WIP.test(pull.title) !== isMarked && { title: titleFor(pull.title, isMarked) }),
    ...(pull.body !== body && { body }),
  };
}

/** The jobs whose latest status is a failure. The statuses must be oldest first. */
export function toFailures(statuses: z.infer<typeof statusSchema>[]): Failure[] {
  return [...new Map(statuses.map((it) => [it.context, it])).values()]
    .filter(({ state }) => state === 'failure' || state === 'error')
    .map((it) => ({
      name: it.context,
      url: it.target_url,
      readOutput: async () => it.description,
    }));
}
