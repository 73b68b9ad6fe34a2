import { ask, openRepository, type Repository } from '@ci/git/internal';
import { type OpensWorkers, withoutPassword } from '@ci/plan-runner/internal';
import { IterateError, listSome, toIterateError } from '@ci/schema';
import { resolveRemote, SharedRemote } from '../git/shared-remote.js';
import { KEYS, refsOf } from '../protocol/keys.js';
import { connect, findWarnings, leaseOf } from '../redis.js';
import { Dispatcher, findMismatch } from './dispatcher.js';
import { Fleet } from './fleet.js';
import { JobQueues, stopJob } from './job-queues.js';
import { remoteChecks } from './remote-checks.js';
import { RemoteExecutor } from './remote-executor.js';
import { RemoteJobs } from './remote-jobs.js';

const NO_SETUP =
  'There is no --setup, so a check that needs installed dependencies may lack them on another worker.';

/** Connects a start to its queue and its remote. */
export const openWorkers: OpensWorkers['open'] = async (parts) => {
  const { job, runId, log, env, signal } = parts;
  const { queue = '', remote: given = '', lease } = job.settings;
  const { root } = job.project;
  const leaseMs = leaseOf(lease);
  const repository = await openRepository(root, env);
  const url = await resolveRemote(given, root, env);
  const remote = new SharedRemote(url, { root, env, signal, onNotice: (it) => log.notice(it) });
  const baseRef = `${refsOf(runId)}/base`;
  await Promise.all([
    refuseFilters(repository),
    remote.pushOnce({ ref: baseRef, commit: repository.head }, '--dry-run'),
  ]);
  const redis = await connect(queue, env);
  const fleet = new Fleet(redis, remote.name);
  const problem = await fleet.refresh(0).then(() => findMismatch(fleet), toIterateError);
  if (problem) {
    redis.disconnect();
    throw problem;
  }

  const queues = new JobQueues(redis, { remoteId: remote.id, runId });
  const dispatcher = new Dispatcher({ ...parts, redis, fleet, queues, leaseMs });
  const jobs = new RemoteJobs({ ...parts, repository, remote, dispatcher, leaseMs });
  const listAttached = (): string[] => log.state.steps.flatMap((step) => step.job?.id ?? []);
  async function dropStrays(): Promise<void> {
    const attached = listAttached();
    const strays = (await queues.list()).filter((id) => !attached.includes(id));
    await Promise.all(strays.map((id) => dispatcher.drop(id)));
  }
  /**
   * Drops the run's jobs and deletes their refs. A job that is still open in the journal is only
   * stopped, and keeps its refs for the next start.
   */
  async function cleanUp(): Promise<void> {
    const attached = listAttached();
    const isStray = (ref: string): boolean => !attached.some((id) => ref.includes(id));
    const deletion = remote.list(refsOf(runId)).then((refs) => remote.delete(refs.filter(isStray)));
    await Promise.allSettled([
      deletion.catch(() =>
        log.warn(`${refsOf(runId)}/ is left on the remote until the next start.`),
      ),
      dropStrays(),
      ...attached.map((id) => stopJob(redis, id)),
    ]);
  }
  let hasBegun = false;
  let closed: Promise<void> | undefined;

  return {
    async begin(tip) {
      hasBegun = true;
      const others = listSome(
        fleet.mismatched.map((it) => `${it.name} (${it.version})`),
        5,
      );
      const hasChecks = job.steps.some(({ checks }) => checks.length > 0);
      for (const warning of await findWarnings(redis, withoutPassword(queue))) log.warn(warning);
      if (others) log.warn(`These workers have another version, and get no jobs: ${others}`);
      if (hasChecks && !job.settings.setup) log.warn(NO_SETUP);
      // While the base ref exists on the remote, no push has to send the history again.
      await Promise.all([
        remote.pushOnce({ ref: baseRef, commit: tip }),
        dropStrays().catch(() => {}),
        redis.del(KEYS.forgotten(runId)).catch(() => {}),
      ]);
    },
    runCheck: remoteChecks(jobs, parts),
    createExecutor: (local, works) =>
      new RemoteExecutor({ ...parts, jobs, fleet, git: repository.git, local, works }),
    close() {
      closed ??= (async () => {
        dispatcher.close();
        if (hasBegun) await cleanUp();
        await queues.close();
        redis.disconnect();
      })();
      return closed;
    },
  };
};

/**
 * Refuses Git LFS and git-crypt, since git's objects hold only pointers to such files or their
 * encrypted content.
 */
async function refuseFilters({ git, head }: Repository): Promise<void> {
  const pattern = '^[^#]*[[:space:]]filter=(lfs|git-crypt)';
  if (await ask(git, ['grep', '-lE', pattern, head, '--', ':(top,glob)**/.gitattributes']))
    throw new IterateError(
      'INVALID_OPTION',
      'Files under Git LFS or git-crypt cannot be sent to workers',
      {
        hint: 'Leave out --queue, and use --parallel on one machine.',
      },
    );
}
