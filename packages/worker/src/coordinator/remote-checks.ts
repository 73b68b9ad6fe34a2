import type { CheckRunner, WorkersParts } from '@ci/plan-runner/internal';
import { IterateError } from '@ci/schema';
import { NO_AGENT } from '../protocol/keys.js';
import type { Message } from '../protocol/message.js';
import type { RemoteJobs } from './remote-jobs.js';

/**
 * Runs each list of checks as a job of its own. A later start does not resume these jobs, since they cost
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

  return async (task, { signal, unwanted = signal }) => {
    const step = task.checks.at(-1)?.step ?? '';
    while (!unwanted.aborted) {
      const common = await jobs.prepare(log.state.branch?.tip ?? '', [task.tree]);
      const order = { ...common, kind: 'check', task } as const;
      const dispatch = {
        id: order.id,
        agent: NO_AGENT,
        order,
        mustStop: () => signal.aborted,
        isUnwanted: () => unwanted.aborted,
        onMessages,
      };
      const ended = await time.during('checks', () => jobs.follow(dispatch, { step }));
      if (ended.kind !== 'checked') continue;
      const { results } = ended.outcome;
      const isWhole =
        results.length === task.checks.length || results.some(({ passed }) => !passed);
      const isForTask = results.every(
        ({ tree, command }, at) => tree === task.tree && command === task.checks[at]?.command,
      );
      if (isWhole && isForTask) return ended.outcome;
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
