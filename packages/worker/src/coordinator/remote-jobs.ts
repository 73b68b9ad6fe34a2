import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Repository } from '@ci/git/internal';
import type { WorkersParts } from '@ci/plan-runner/internal';
import { IterateError } from '@ci/schema';
import { pack, type StepFiles } from '../git/parcel.js';
import type { SharedRemote } from '../git/shared-remote.js';
import { refsOf } from '../protocol/keys.js';
import type { Message, Result } from '../protocol/message.js';
import type { Order } from '../protocol/order.js';
import type { Dispatch, Dispatcher, Ending } from './dispatcher.js';

interface Parts extends Pick<WorkersParts, 'job' | 'runId' | 'log' | 'onHiddenOutput'> {
  repository: Repository;
  remote: SharedRemote;
  dispatcher: Dispatcher;
  leaseMs: number;
}

type Contents = Parameters<typeof pack>[1];

/** A job that keeps killing its worker, as by using up its memory, must not be retried forever. */
const MAX_LOSSES = 10;

/**
 * What attempt jobs and check jobs have in common: sending their files, fetching the results, and
 * counting lost jobs.
 */
export class RemoteJobs {
  readonly #parts: Parts;
  readonly #losses = new Map<string, number>();
  /** The latest parcel. It is kept for reuse, since steps that start together send the same files. */
  #last: { contents: Contents; commit: Promise<string> } | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Pushes a new job's files, and returns the fields that every order has. */
  async prepare(
    base: string,
    trees: string[],
    files?: StepFiles,
  ): Promise<Pick<Order, 'id' | 'run' | 'base' | 'parcel'>> {
    const { job, runId, repository, remote, leaseMs } = this.#parts;
    // Ids sort by age, and workers take the oldest first.
    const id = `job-${Date.now()}-${randomBytes(6).toString('hex')}`;
    const commit = await this.#pack({ parent: base, trees, files });
    const parcel = { ref: `${refsOf(runId)}/${id}/in`, commit };
    await remote.push(parcel);
    const { setup, sandbox, allowLand } = job.settings;
    const { prefix } = repository;
    const run = {
      id: runId,
      prefix,
      workspace: job.workspace.path,
      setup,
      sandbox,
      allowLand,
      leaseMs,
    };
    return { id, run, base, parcel };
  }

  #pack(contents: Contents): Promise<string> {
    if (!this.#last || !isDeepStrictEqual(contents, this.#last.contents))
      this.#last = { contents, commit: pack(this.#parts.repository.git, contents) };
    return this.#last.commit;
  }

  /**
   * Follows a job to its end, calls `onEnd`, and then drops the job and its refs. Each parcel is
   * fetched before its message is passed on.
   * @throws IterateError if the worker cannot do the job, or too many of the step's jobs have been
   * lost.
   */
  async follow(
    dispatch: Dispatch,
    { step, onEnd }: { step: string; onEnd?: () => void },
  ): Promise<Exclude<Ending, { kind: 'result' }> | (Result & { worker: string })> {
    const { runId, remote, dispatcher, log, onHiddenOutput } = this.#parts;
    const refs = [`${refsOf(runId)}/${dispatch.id}/in`];
    const onMessages = async (messages: Message[]): Promise<void> => {
      const parcels = messages.flatMap((it) => (it.kind === 'parcel' ? it.ref : []));
      refs.push(...parcels);
      await Promise.all(parcels.map((ref) => remote.fetch(ref)));
      for (const it of messages) if (it.kind === 'hidden') onHiddenOutput(it.command, it.output);
      await dispatch.onMessages(messages);
    };
    const cleanUp = (): void => {
      onEnd?.();
      void dispatcher.drop(dispatch.id);
      remote.deleteLater(refs);
    };
    const ending = await dispatcher
      .follow({ ...dispatch, onMessages })
      .catch(async (error: unknown) => {
        // If the remote is unreachable, the job is kept. It may hold finished work, which the next
        // start can fetch.
        await remote.list(refsOf(runId)).then(cleanUp, () => undefined);
        throw error;
      });
    if (ending.kind !== 'left') cleanUp();

    const losses = ending.kind === 'lost' ? (this.#losses.get(step) ?? 0) + 1 : 0;
    if (ending.kind !== 'withdrawn') this.#losses.set(step, losses);
    if (ending.kind === 'lost') {
      if (losses >= MAX_LOSSES)
        throw new IterateError('JOB_LOST', `${losses} jobs in a row were lost. ${ending.reason}`, {
          hint: "Look at the workers' output, or give a longer --lease.",
        });
      log.warn(`${ending.reason}, so that job is queued again. It costs no attempt.`, { id: step });
    }
    if (ending.kind !== 'result') return ending;
    const { result, worker } = ending;
    if (result.kind !== 'failed') return { ...result, worker };
    throw new IterateError(result.code, `On ${worker}: ${result.message}`, { hint: result.hint });
  }
}
