import type { CheckRunner, WorkersParts } from '@ci/plan-runner/internal';
import { IterateError } from '@ci/schema';
import { NO_AGENT } from '../protocol/keys.js';
import type { Message } from '../protocol/message.js';
import type { RemoteJobs } from './remote-jobs.js';

/**
 * Runs each check as a job of its own. A later start does not resume these jobs, since they cost
 * nothing to repeat.
 */
export function remoteChecks(
  jobs: RemoteJobs,
  { log, time }: Pick<WorkersParts, 'log' | 'time'>,
): CheckRunner {
  async function onMessages(messages: Message[]): Promise<void> {
    for (const it of messages)
      if (it.kind === 'activity' && it.activity.kind === 'notice') log.notice(it.activity.text);
  }

  return async (subject, task, signal) => {
    const { step, command } = task.check;
    while (!signal.aborted) {
      const common = await jobs.prepare(log.state.branch?.tip ?? '', [subject.tree]);
      const order = { ...common, kind: 'check', subject, task } as const;
      const dispatch = {
        id: order.id,
        agent: NO_AGENT,
        order,
        mustStop: () => signal.aborted,
        onMessages,
      };
      const ended = await time.during('checks', () => jobs.follow(dispatch, { step }));
      if (ended.kind !== 'checked') continue;
      const { result } = ended.outcome;
      if (result.tree === subject.tree && result.command === command) return ended.outcome;
      throw wrongResult(ended.worker);
    }
    return undefined;
  };
}

export function wrongResult(worker: string): IterateError {
  return new IterateError('INVALID_RESULT', `${worker} has sent a result that is not for its job`, {
    hint: 'Check who can write to Redis.',
  });
}
