import { join } from 'node:path';
import { markVariable } from '@ci/agent/internal';
import { Branch, openRepository } from '@ci/git/internal';
import { toIterateError } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import { isSettled } from '@ci/status/internal';
import {
  baselineChecks,
  checksOf,
  checksOfResult,
  recordingBaseline,
  toLists,
  visibleCommands,
} from '../model/check.js';
import { hasNoAttempts, stateOf } from '../model/event-log.js';
import type { Integrator, Landing } from '../model/integrator.js';
import { openBranchPlaces } from '../places/branch-places.js';
import { hideGitCredentials } from '../places/open-sandbox.js';
import { checkpointsIdOf } from '../places/workspace-ids.js';
import { BranchLander, type Submission } from './branch-lander.js';
import { recoverLandings } from './branch-opening.js';
import { BranchPlan } from './branch-plan.js';
import { CatchUp } from './catch-up.js';
import { ConflictLines } from './conflict-lines.js';
import { warnOfLackingSetup } from './lacking-setup.js';
import { refuseLandedSecrets } from './landed-secrets.js';
import { LandingQueue } from './landing-queue.js';
import type { IntegratorParts } from './parts.js';
import { proveBranch } from './prove-branch.js';
import { planOpeningWithPushed } from './pushed-branch.js';
import { findRunBase } from './run-base.js';
import { StepMerges } from './step-merges.js';
import { StepWorktrees } from './step-worktrees.js';
import { Uncommitted } from './uncommitted.js';
import { WorkStack } from './work-stack.js';

/**
 * The integrator for a run on a branch. Each step works in its own worktree and lands as one
 * commit. The result is the branch's tip.
 */
export async function openOnBranch(name: string, parts: IntegratorParts): Promise<Integrator> {
  const { job, log, protection, gate, shell, mark, workers, signal } = parts;
  // A git process outlives a killed runner. The mark lets the next start find it and end it.
  const env = { ...parts.env, [markVariable(mark)]: 'git' };
  const repository = await hideGitCredentials(
    await openRepository(job.project.root, env),
    parts.sandbox,
  );
  const branch = new Branch(repository, name, job.settings.commit);
  const [found, uncommitted] = await Promise.all([
    branch.readTip(),
    Uncommitted.read(repository, job),
    branch.refuseIfUnableToSign(),
  ]);
  if (found) await recoverLandings(branch, found, log);
  const base = parts.upstream?.base ?? (await findRunBase(repository, parts));
  const opening = await planOpeningWithPushed(branch, { ...parts, found, head: base.commit });
  await parts.upstream?.vet(opening);

  if (parts.upstream || workers) await refuseLandedSecrets(branch, opening, repository, parts);

  const plan = job.planFile && new BranchPlan(job.planFile, repository, log);
  await plan?.refuseIfUncommitted(
    opening.tip,
    job.steps.filter(({ skip, added }) => !skip && !added),
  );

  let isOpened = false;
  const tip = (): string => (isOpened && log.state.branch?.tip) || opening.tip;
  const keptPaths = (): string[] =>
    job.steps.flatMap(({ key }) => log.state.worktrees[key]?.path ?? []);
  const id = await checkpointsIdOf(job.workspace);
  const places = openBranchPlaces({
    job,
    log,
    shell,
    gate,
    repository,
    id,
    tip,
    signal,
    kept: keptPaths(),
    runElsewhere: workers?.runCheck,
  });
  const { prover, pool, checkouts, setup, dependencies } = places;
  const onWorkEnded = (): void => uncommitted.lookForStrayEdits((message) => log.warn(message));
  const ofPlaces = {
    workspacePath: job.workspace.path,
    gate,
    withheldDir: workers && join(job.workspace.path, 'withheld'),
    shell,
    prover,
    dependencies,
    onWorkEnded,
  };
  const worktrees = new StepWorktrees({
    ...parts,
    repository,
    branch,
    pool,
    setup,
    ofPlaces,
    id,
    tip,
  });
  const merges = new StepMerges(worktrees, { ...parts, repository, branch, setup, tip });
  const catchUp = new CatchUp({ branch, prover, repository }, parts);
  const stack = new WorkStack({ log, branch, worktrees, plan, tip });
  const lines = new ConflictLines<Submission>();
  const queue = new LandingQueue(
    new BranchLander({ ...parts, branch, worktrees, merges, stack, lines, prover, plan, tip }),
    signal,
  );
  await protection.refuseUnacceptedChanges();
  await merges.refuseUnacceptedChanges();

  const isFresh = hasNoAttempts(log.state);
  let baseline: Promise<void> | undefined;
  /**
   * Takes the baseline in the background, for steps that do not wait for one. Errors are ignored,
   * since the first real check will hit and report them.
   */
  async function takeBaseline(): Promise<void> {
    const step = job.steps.find((it) => stateOf(log.state, it).stage);
    if (!step || step.policy.waitsForBaseline || !job.settings.baseline || !isFresh) return;
    const checks = baselineChecks(checksOf(job, log.state, step, 0));
    const emit: typeof log.record = (event) => log.record(event);
    if (checks.length === 0) return;
    emit({ type: 'baseline.started', step: step.id, checks: visibleCommands(checks) });
    const request = { tree: await branch.treeOf(opening.tip), checks, installers: [] };
    await prover.prove(request, { signal, listener: recordingBaseline(emit) });
  }

  return {
    async begin() {
      const ofSetup = await warnOfLackingSetup(repository, job, job.steps);
      for (const warning of [...opening.warnings, ...uncommitted.warnings, ...ofSetup])
        log.warn(warning);
      for (const landing of opening.landings) log.record(landing);
      log.record({
        type: 'branch.opened',
        name,
        base: opening.base,
        tip: opening.tip,
        baseBranch: base.name,
      });
      for (const { id, digest } of job.steps)
        if (parts.upstream?.lostCommits.includes(stateOf(log.state, { id }).landed?.commit ?? ''))
          log.record({
            type: 'step.reopened',
            step: id,
            digest,
            reason: 'the rewritten branch lacks its latest work',
          });
      isOpened = true;
      if (found || log.state.begun) await branch.clearStaleLock();
      if (opening.tip !== found) await branch.move(opening.tip, found);
      places.folder.removeAllBut(keptPaths());
      await protection.agree();
      await workers?.begin(opening.tip);
      // The baseline's checkout is set up at the same time as the first worktree.
      const [check] =
        isFresh && job.settings.baseline && !workers ? checksOfResult(job, log.state) : [];
      if (check && job.steps[0]?.policy.waitsForBaseline) checkouts.warmUp(1, check);
    },
    enter: (step, foundation) => merges.enter(step, foundation),
    prepareForAgent: (step) => merges.prepareForAgent(step),
    async leave(step) {
      const next = lines.leave(step.key);
      if (next) queue.resume(next);
      if (signal.aborted || !stateOf(log.state, step).work) return;
      await worktrees
        .giveWorktree(step)
        .catch((error: unknown) =>
          log.warn(`Its work could not be checked out: ${toIterateError(error).message}`, step),
        );
    },
    stacking: {
      build: (claims) => stack.buildFoundation(claims),
      rebase: (step) => merges.rebase(step),
    },
    works: worktrees,
    scales: {
      treeOf: (commit) => branch.treeOf(commit),
      async hold(tasks, body) {
        await Promise.all([prover.idle(), uncommitted.close()]);
        return checkouts.lend(tasks, body);
      },
      discard: (step) => worktrees.discard(step),
    },
    openForChecks: (step) => worktrees.openForChecks(step),
    placeOf: (step) => worktrees.placeOf(step),

    lookAhead: workers
      ? undefined
      : (next) => {
          const { steps, worktrees: placed } = log.state;
          const open = steps.filter((step) => !isSettled(step));
          const checks = checksOfResult(job, log.state);
          const wanted = Math.min(job.settings.checkJobs, toLists(checks).length);
          // The last step's checkouts need a setup on that step's own tree, so running the setup
          // earlier would be wasted.
          const context = open.length > 1 ? checks[0] : undefined;
          checkouts.warmUp(Math.min(wanted, 1), context);
          const requests = next
            .filter(({ key }) => !placed[key])
            .map((it) => worktrees.requestFor(it));
          pool.prepareFor(requests, open.filter(({ key }) => !placed[key]).length);
          checkouts.warmUp(wanted, context);
          baseline ??= takeBaseline().catch(() => undefined);
        },

    submit(step: Step, candidate, onWait) {
      const { isUnchecked } = candidate;
      if (isUnchecked || queue.size > 0 || worktrees.workOf(step).base !== tip()) {
        if (!stateOf(log.state, step).queued)
          log.record({ type: 'step.queued', step: step.id, stage: 'waiting' });
        onWait();
      }
      const submission: Submission = {
        step,
        candidate,
        isUnchecked,
        onWait,
        resolve: () => {},
        reject: () => {},
      };
      const landing = new Promise<Landing>((resolve, reject) => {
        Object.assign(submission, { resolve, reject });
      });
      queue.submit(submission, landing);
      return landing;
    },

    catchUp: () => catchUp.run(),
    async passesAlready(step) {
      const request = {
        tree: await branch.treeOf(tip()),
        checks: checksOf(job, log.state, step, 0),
        installers: [],
      };
      return (await prover.prove(request, { signal }))?.passed === true;
    },
    prove: () => proveBranch(branch, prover, parts),
    changes: () => branch.changes(log.state.branch?.base ?? opening.base, tip()),
    async close() {
      await baseline;
      await Promise.all([uncommitted.close(), places.close()]);
    },
  };
}
