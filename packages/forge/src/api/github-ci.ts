import { IterateError } from '@ci/schema';
import * as z from 'zod/mini';
import type { Failure } from '../forge.js';
import type { Api } from './api.js';
import { REPO } from './common.js';
import { orElse } from './refusal.js';
import { statusSchema, text, toFailures } from './schemas.js';

const PAGE = { per_page: 100 };
const ACTIONS_APP = 'github-actions';

const jobSchema = z.object({ id: z.number(), name: text, conclusion: text, html_url: text });
const runSchema = z.extend(jobSchema, { workflow_id: z.number(), event: z.string() });
const checkRunSchema = z.extend(jobSchema, {
  app: z.nullish(z.object({ slug: text })),
  output: z.nullish(z.object({ title: text, summary: text, text })),
});

type Job = z.infer<typeof jobSchema>;
type Run = z.infer<typeof runSchema>;
type CheckRun = z.infer<typeof checkRunSchema>;

const FAILED = ['failure', 'timed_out', 'startup_failure'];
const hasFailed = ({ conclusion }: Job): boolean => FAILED.includes(conclusion);
/** A job that passes its `timeout-minutes` concludes as cancelled. */
const mayHaveFailed = (job: Job): boolean => hasFailed(job) || job.conclusion === 'cancelled';

/**
 * Reads CI from GitHub's three sources: statuses, the runs of Actions, and other apps' check runs. A fine-grained
 * token cannot read the check runs of a private repository.
 */
export class GitHubCi {
  readonly #api: Api;
  readonly #onNotice: (message: string) => void;
  #mayReadChecks = true;

  constructor(api: Api, onNotice: (message: string) => void) {
    this.#api = api;
    this.#onNotice = onNotice;
  }

  async listFailures(commit: string): Promise<Failure[]> {
    const statuses = await this.#listFailedStatuses(commit);
    const checks = await this.#listCheckRuns(commit);
    const runs = await this.#listRuns(commit, checks !== undefined);
    if (runs?.some(({ conclusion }) => conclusion === 'action_required'))
      this.#onNotice(
        'CI waits for someone to approve its runs, as it does after a push with GITHUB_TOKEN.',
      );
    // A check run does not say which workflow it is of, and two workflows may each have a job of one name.
    const others = (checks ?? []).filter(({ app }) => !runs || app?.slug !== ACTIONS_APP);
    const failures = [
      ...statuses,
      ...(await this.#select(latestOf(others, (it) => `${it.app?.slug} ${it.name}`))).map((it) =>
        this.#toFailure(it),
      ),
    ];
    for (const run of latestOf(runs ?? [], (it) => `${it.workflow_id} ${it.event}`))
      if (mayHaveFailed(run)) failures.push(...(await this.#listFailedJobs(run)));
    return failures;
  }

  /** A text that changes when CI fails, from two requests. */
  async glance(commit: string): Promise<string> {
    const statuses = await this.#listFailedStatuses(commit);
    const jobs: Job[] =
      (await this.#listCheckRuns(commit)) ?? (await this.#listRuns(commit, false)) ?? [];
    return [
      ...statuses.map(({ name }) => name),
      ...jobs.filter(mayHaveFailed).map((it) => `${it.id} ${it.conclusion}`),
    ].join();
  }

  /** GitHub lists every status of each job, latest first. */
  async #listFailedStatuses(commit: string): Promise<Failure[]> {
    const route = `GET ${REPO}/commits/{commit}/statuses`;
    return toFailures(
      (await this.#api.list(route, { commit, ...PAGE }, statusSchema)).toReversed(),
    );
  }

  /** Returns undefined if the token may not read them. */
  async #listCheckRuns(commit: string): Promise<CheckRun[] | undefined> {
    if (!this.#mayReadChecks) return undefined;
    const route = `GET ${REPO}/commits/{commit}/check-runs`;
    const runs = await this.#api
      .list(route, { commit, ...PAGE }, checkRunSchema)
      .catch(orElse([403], undefined));
    this.#mayReadChecks = runs !== undefined;
    if (!runs)
      this.#onNotice(
        'The token cannot read check runs, so CI is seen only if it is GitHub Actions or sets statuses. A classic token, or one with "checks: read", sees all of it.',
      );
    return runs;
  }

  /** Returns undefined if the token may not read them, and check runs stand in. */
  async #listRuns(commit: string, hasChecks: boolean): Promise<Run[] | undefined> {
    const runs = await this.#api
      .list(`GET ${REPO}/actions/runs`, { head_sha: commit, ...PAGE }, runSchema)
      .catch(orElse([403, 404], undefined));
    if (runs || hasChecks) return runs;
    throw new IterateError('FORGE_REFUSED', 'The token may not see whether CI has failed', {
      hint: 'Give the token this permission: actions: read.',
    });
  }

  async #listFailedJobs(run: Run): Promise<Failure[]> {
    const route = `GET ${REPO}/actions/runs/{id}/jobs`;
    const jobs = await this.#api.list(route, { id: run.id, ...PAGE }, jobSchema);
    if (jobs.length === 0 && hasFailed(run))
      return [
        {
          name: run.name,
          url: run.html_url,
          readOutput: async () => 'The workflow could not start. Its file may be invalid.',
        },
      ];
    return (await this.#select(jobs)).map((it) =>
      this.#toFailure({ ...it, app: { slug: ACTIONS_APP } }),
    );
  }

  /** The jobs that have failed. If none has, those that were cancelled for taking too long. */
  async #select<Own extends Job>(jobs: Own[]): Promise<Own[]> {
    if (jobs.some(hasFailed)) return jobs.filter(hasFailed);
    const timedOut: Own[] = [];
    for (const job of jobs.filter(mayHaveFailed))
      if (await this.#mayHaveTimedOut(job)) timedOut.push(job);
    return timedOut;
  }

  /** Only a job's annotations say why it was cancelled. If they cannot be read, it is taken to have timed out. */
  async #mayHaveTimedOut({ id }: Job): Promise<boolean> {
    if (!this.#mayReadChecks) return true;
    const route = `GET ${REPO}/check-runs/{id}/annotations`;
    const notes = await this.#api.list(route, { id, ...PAGE }, z.object({ message: text }));
    return notes.some(({ message }) => /exceeded the maximum/.test(message));
  }

  #toFailure({ id, name, html_url: url, conclusion, app, output }: CheckRun): Failure {
    return {
      name,
      url,
      readOutput: async () => {
        // A log may have expired, and the failure counts without it.
        const log =
          app?.slug === ACTIONS_APP &&
          (await this.#api
            .call(`GET ${REPO}/actions/jobs/{id}/logs`, { id }, z.string())
            .catch(() => ''));
        const cancelled =
          conclusion === 'cancelled' &&
          'The job was cancelled, as one is that passes its time limit.';
        return [output?.title, output?.summary, output?.text, log && upToLastError(log), cancelled]
          .filter(Boolean)
          .join('\n');
      },
    };
  }
}

/** The newest of each kind. GitHub's own filter drops an older one only within a suite. */
function latestOf<Own extends Job>(jobs: Own[], kindOf: (job: Own) => string): Own[] {
  return [...new Map(jobs.toSorted((a, b) => a.id - b.id).map((it) => [kindOf(it), it])).values()];
}

/** A job's log without its timestamps, and without the clean-up that follows its last error. */
function upToLastError(log: string): string {
  const end = log.indexOf('\n', log.lastIndexOf('##[error]'));
  return (log.includes('##[error]') && end > 0 ? log.slice(0, end) : log).replace(/^\S+Z /gm, '');
}
