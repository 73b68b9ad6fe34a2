import { setTimeout as sleep } from 'node:timers/promises';
import { completeOrder } from '@ci/plan-runner';
import { errorCode, IterateError, type Outcome, toIterateError } from '@ci/schema';
import { branchNameOf } from '../branch-name.js';
import { type Connection, connect } from '../connect/connect.js';
import type { PullRequest } from '../forge.js';
import { INTERVAL_MS } from '../issues/watch.js';
import type { Polling } from '../issues/watch-request.js';
import type { ForgeHost, HostsRuns } from '../publish/run-published.js';
import { findFeedback } from './feedback.js';
import { answerFeedback, causeOf, findHold } from './round.js';

/** The workspace whose pull request to follow, and how to poll it. */
export interface FollowRequest extends ForgeHost, Polling, HostsRuns {
  /** The workspace's name. */
  name: string;
}

/** How following ended. */
export interface FollowResult {
  /** The last round's outcome, `limit` once the rounds are used up, `stalled` while CI still fails, and otherwise `completed`. */
  outcome: Outcome;
  pullRequest: PullRequest;
}

/**
 * Answers a pull request's failed CI, its reviews and its conflicts with proven commits, until it is merged or closed.
 * @throws IterateError if the workspace has no pull request, or a run cannot begin.
 */
export async function followPullRequest(request: FollowRequest): Promise<FollowResult> {
  const { name, once, signal, onNotice, intervalMs = INTERVAL_MS } = request;
  const order = await completeOrder(request.project, { name, options: request.options });
  const connection = await connect(request, order.options);
  let pullRequest = await readPullRequest(connection, name);
  while (!signal?.aborted) {
    try {
      pullRequest = await readPullRequest(connection, name);
      if (pullRequest.state !== 'open') return { outcome: 'completed', pullRequest };
      const feedback = await findFeedback(connection, pullRequest);
      const hold = findHold(feedback, causeOf(feedback, connection, order.options));
      if (hold) connection.noticeOnce(hold);
      const isStuck = feedback.isFailing && feedback.items.length === 0;
      if (isStuck)
        connection.noticeOnce(
          `CI still fails on #${pullRequest.number}. A new comment there starts another round.`,
        );
      const { outcome = hold ? 'blocked' : isStuck ? 'stalled' : 'completed' } =
        feedback.items.length > 0 && !hold
          ? await answerFeedback(connection, feedback, { ...request, order })
          : {};
      // Following goes on after a failed round, since a person's next comment may be what the agent
      // needs.
      if (once || ['limit', 'error', 'interrupted'].includes(outcome))
        return {
          outcome,
          pullRequest: await readPullRequest(connection, name).catch(() => pullRequest),
        };
    } catch (error) {
      if (once || errorCode(error) !== 'FORGE_UNREACHABLE') throw error;
      onNotice?.(toIterateError(error).message);
    }
    await sleep(intervalMs, undefined, { signal }).catch(() => undefined);
  }
  return { outcome: 'interrupted', pullRequest };
}

async function readPullRequest({ forge }: Connection, name: string): Promise<PullRequest> {
  const found = await forge.findPullRequest(branchNameOf(name));
  if (found) return found;
  throw new IterateError('NO_PULL_REQUEST', `Workspace '${name}' has no pull request`, {
    hint: `Open one: claude-iterate resume ${name} --pr`,
  });
}
