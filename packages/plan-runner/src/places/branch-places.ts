import { Dependencies, type Repository, WorktreeFolder } from '@ci/git/internal';
import type { CheckRunner } from '../model/check-runner.js';
import type { EventLog } from '../model/event-log.js';
import { Gate } from '../model/gate.js';
import type { Job } from '../model/job.js';
import { CheckoutPool } from './checkout-pool.js';
import { Prover } from './prover.js';
import { Setup } from './setup.js';
import type { Shell } from './shell.js';
import { WorktreePool } from './worktree-pool.js';

interface Parts {
  job: Pick<Job, 'project'> & {
    workspace: Pick<Job['workspace'], 'name' | 'path'>;
    settings: Pick<Job['settings'], 'setup' | 'parallel' | 'checkJobs'>;
  };
  /** Runs the checks on other machines. Nothing is then installed here. */
  runElsewhere?: CheckRunner;
  log: Pick<EventLog, 'record' | 'warn' | 'notice'>;
  shell: Shell;
  gate: Gate;
  repository: Repository;
  /** The id of the workspace's checkpoints. */
  id: string;
  /** The paths of the worktrees that hold unfinished work. */
  kept: string[];
  tip: () => string;
  signal: AbortSignal;
}

/** All the folders that a run on a branch works and checks in. */
export interface BranchPlaces {
  folder: WorktreeFolder;
  setup: Setup;
  /** Absent when the setup command or the workers install the dependencies. */
  dependencies?: Dependencies;
  pool: WorktreePool;
  checkouts: CheckoutPool;
  prover: Prover;
  /** Removes every folder that holds no unfinished work. Call this once the signal has aborted. */
  close(): Promise<void>;
}

export function openBranchPlaces({
  job,
  runElsewhere,
  log,
  shell,
  gate,
  repository,
  id,
  kept,
  tip,
  signal,
}: Parts): BranchPlaces {
  const { parallel, checkJobs } = job.settings;
  const command = runElsewhere ? '' : job.settings.setup;
  const folder = new WorktreeFolder(job, repository, {
    kept,
    signal,
    warn: (text) => log.warn(text),
  });
  const setup = new Setup(
    command,
    shell,
    (event) => log.record(event),
    Math.max(parallel, checkJobs),
  );
  const dependencies =
    command || runElsewhere
      ? undefined
      : new Dependencies(folder, repository, (text) => log.notice(text));
  const pool = new WorktreePool({ folder, setup, id, size: parallel, tip, signal });
  const checkouts = new CheckoutPool({
    folder,
    shell,
    setup,
    dependencies,
    gate,
    onNotice: (text) => log.notice(text),
    tip,
    signal,
  });
  const prover = new Prover(runElsewhere ?? checkouts.run, shell);
  async function close(): Promise<void> {
    await Promise.all([pool.close(), prover.idle().then(() => checkouts.close())]);
    await folder.close();
  }
  return { folder, setup, dependencies, pool, checkouts, prover, close };
}
