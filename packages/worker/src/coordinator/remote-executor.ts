import type { AgentResult } from '@ci/agent';
import { digestText } from '@ci/files';
import type { Git } from '@ci/git/internal';
import {
  type AttemptIo,
  type AttemptSpec,
  type Candidate,
  type Executor,
  findShortfalls,
  type PaidCall,
  pairUp,
  type StepWorks,
  screenWork,
  stateOf,
  type WorkersParts,
} from '@ci/plan-runner/internal';
import { labelOfAgent, listSome } from '@ci/schema';
import type { AgentRef } from '@ci/schema/internal';
import { protectionOf } from '@ci/status/internal';
import { isRequested } from '@ci/workspace/internal';
import { readStepFiles } from '../git/parcel.js';
import { NO_AGENT } from '../protocol/keys.js';
import type { Result } from '../protocol/message.js';
import { agentOf, type Order } from '../protocol/order.js';
import { isUnavailableOnWorker } from '../worker/agent-cooldowns.js';
import { AttemptListener } from './attempt-listener.js';
import { findShippableTree, screenBeforePush } from './before-push.js';
import type { Fleet } from './fleet.js';
import { wrongResult } from './remote-checks.js';
import type { RemoteJobs } from './remote-jobs.js';

interface Parts extends Pick<WorkersParts, 'job' | 'log' | 'gate' | 'time'> {
  jobs: RemoteJobs;
  fleet: Fleet;
  git: Git;
  local: Executor;
  works: StepWorks;
}

/** One job of an attempt. If `reviewer` is set, the job is the attempt's review. */
interface Request {
  spec: AttemptSpec;
  io: AttemptIo;
  reviewer?: AgentRef;
}

type Attempted = Extract<Result, { kind: 'attempted' }> & { worker: string };
type Account = Parameters<PaidCall>[0] & {
  close(this: void, call: Pick<AgentResult, 'ending' | 'costUsd'>): void;
};

const INTERRUPTED = { kind: 'interrupted' } as const;

/**
 * Runs attempts on workers. If a worker is lost or stops, `run` returns undefined, and the engine
 * asks again without counting an attempt.
 */
export class RemoteExecutor implements Executor {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async run(spec: AttemptSpec, io: AttemptIo): Promise<Candidate | undefined> {
    const { log, local, fleet, works } = this.#parts;
    if (spec.resume?.stage === 'agent' && !stateOf(log.state, spec.step).job) {
      await works.inCheckout(spec.step, () => local.run(spec, io));
      return undefined;
    }
    let attempted = await this.#sendWithShare({ spec, io });
    if (attempted?.wantsReview) {
      const reviewer = await io.chooseReviewer();
      if (!reviewer) return attempted.candidate;
      attempted = await this.#sendWithShare({
        spec: toReview(spec, attempted.candidate),
        io,
        reviewer,
      });
    }
    if (!attempted || io.signal.aborted) return attempted?.candidate;
    const { candidate, worker } = attempted;
    const { ending, agent = '' } = candidate.review ?? candidate.work;
    if (candidate.isCutShort || ending.kind === 'interrupted') return undefined;
    if (!isUnavailableOnWorker(ending) || !fleet.offers(agent, worker)) return candidate;
    log.warn(`${agent} is out on ${worker}, so another worker takes over`, spec.step);
    return undefined;
  }

  /**
   * Sends a job with its share of the cost cap. The job holds that share from when it is queued
   * until its call has ended.
   */
  async #sendWithShare(request: Request): Promise<Attempted | undefined> {
    const { spec, io, reviewer } = request;
    const { log, time } = this.#parts;
    const { job, openCall } = stateOf(log.state, spec.step);
    const hasCall = job
      ? job.kind !== 'checks' && !job.reached?.endsWith('.finished')
      : reviewer || !spec.resume;
    const countedUsd = (job && openCall?.costUsd) || 0;
    let sent: Promise<Attempted | undefined> | undefined;
    const call: PaidCall = (account) =>
      new Promise((resolve) => {
        const close: Account['close'] = ({ ending, costUsd }) =>
          resolve({ ending, costUsd: costUsd && costUsd - countedUsd, text: '', denials: [] });
        sent = this.#send(request, { ...account, close });
        const closeUnended = (): void => {
          const { stage, openCall: open } = stateOf(log.state, spec.step);
          const hasBegun = stage === 'agent' || open?.costUsd !== undefined;
          close({ ending: INTERRUPTED, costUsd: hasBegun ? (open?.costUsd ?? null) : 0 });
        };
        sent.then(closeUnended, closeUnended);
      });
    if (hasCall) await io.spend(call);
    const unpaid = { shareUsd: 0, onSpending: () => {}, close: () => {} };
    return time.during('checks', () => sent ?? this.#send(request, unpaid));
  }

  async #send(request: Request, account: Account): Promise<Attempted | undefined> {
    const { spec, io } = request;
    const { step } = spec;
    const { log, job, jobs, git, works } = this.#parts;
    const { job: known, openCall } = stateOf(log.state, step);
    if (!known && io.signal.aborted) return undefined;
    const order = known ? undefined : await this.#queue(request, account.shareUsd);
    const agent = order ? agentOf(order) : (known?.agent ?? NO_AGENT);
    const place = works.workOf(step);
    // A call that an earlier start began knows only its old share, so this start must enforce the new one.
    const mostUsd =
      known && account.shareUsd !== undefined
        ? (openCall?.costUsd ?? 0) + account.shareUsd
        : Infinity;
    const listener = new AttemptListener({
      step,
      io,
      place,
      git,
      reached: known?.reached,
      onSpending: account.onSpending,
      onCallEnded: account.close,
    });
    const ended = await jobs.follow(
      {
        id: known?.id ?? order?.id ?? '',
        agent,
        order,
        mustStop: () =>
          io.signal.aborted || (stateOf(log.state, step).openCall?.costUsd ?? 0) > mostUsd,
        isUnwanted: () =>
          (!spec.resume && isRequested(job.workspace, 'pause')) ||
          (agent !== NO_AGENT &&
            !this.#parts.fleet.offers(agent) &&
            this.#parts.fleet.offers(this.#choose(request).name)),
        onMessages: listener.onMessages,
      },
      { step: step.id, onEnd: () => this.#end(request) },
    );
    if (ended.kind !== 'attempted') return undefined;

    const { candidate } = ended;
    const hasChecks =
      known || spec.checks.every(({ command }) => candidate.required.includes(command));
    if (candidate.tree !== listener.tree || !hasChecks) throw wrongResult(ended.worker);
    // A job from an earlier start ran under that start's rules. If they have changed, its work is
    // kept and proven again.
    if (known && known.rules !== digestRules(spec, job.settings.setup)) return undefined;
    const isProven = findShortfalls(candidate, step.policy).length === 0;
    await place.receive(candidate.tree, isProven ? pairUp(spec.checks, candidate.checks) : []);
    // This machine may know of secrets that the worker does not.
    if (candidate.gateFindings?.length) return ended;
    const gateFindings = await screenWork({ spec, io, place });
    return {
      ...ended,
      wantsReview: ended.wantsReview && gateFindings.length === 0,
      candidate: { ...candidate, gateFindings },
    };
  }

  async #queue(request: Request, shareUsd: number | undefined): Promise<Order> {
    const { spec, io, reviewer } = request;
    const { step } = spec;
    const { log, job, jobs, git, gate, works } = this.#parts;
    const { base = '', incoming } = log.state.worktrees[step.key] ?? {};
    const place = works.workOf(step);
    const gateFindings = await screenBeforePush({ spec, io, place });
    const { tree } = place;
    const { files, tooLarge } = readStepFiles(step, gate.secrets);
    if (tooLarge.length > 0)
      log.notice(`Workers lack ${listSome(tooLarge, 3)}: a step's notes may have 16 MB.`);
    // This is read afresh, since a review's job follows the attempt's job, which may have restored
    // a protected file.
    const { byproducts, violations, uncheckedSteps, ...protection } = protectionOf(log.state, step);
    // A worker lacks this clone's checkpoints, so it is sent the checkpoint's tree instead.
    const agreed = protection.agreed && {
      ...protection.agreed,
      checkpoint: await findShippableTree(protection.agreed.checkpoint, {
        git,
        gate,
        base: spec.base ?? base,
      }),
    };
    const common = await jobs.prepare(
      base,
      [tree, incoming?.tree ?? tree, agreed?.checkpoint ?? tree],
      files,
    );

    const chosen = this.#choose(request);
    // Nothing is awaited between here and the event, so no note can arrive unseen.
    const notes = io.readNotes(spec.resume || reviewer ? 'reviewer' : 'agent').map(log.clean);
    const kind = reviewer ? 'review' : spec.resume ? 'checks' : 'work';
    const agent = kind === 'checks' ? NO_AGENT : chosen.name;
    const rules = digestRules(spec, job.settings.setup);
    io.emit({ type: 'job.queued', step: step.id, id: common.id, kind, agent, rules });
    return {
      ...common,
      kind: 'attempt',
      tree,
      notes,
      secrets: gate.secrets
        .findValues(JSON.stringify([spec, notes]))
        .flatMap(({ plain, what }) => (plain ? { plain, what } : [])),
      shareUsd,
      reviewer: reviewer && chosen,
      spec: {
        ...spec,
        agent: reviewer ? spec.agent : chosen,
        // The result's other checks are jobs of their own.
        finalChecks: undefined,
        past: { ...spec.past, gateFindings },
        protection: { agreed, byproducts, violations, uncheckedSteps },
      },
    };
  }

  /**
   * The agent that the engine chose. If no worker offers it, another agent from the same list that
   * a worker does offer.
   */
  #choose({ spec, reviewer }: Request): AgentRef {
    const { fleet, log } = this.#parts;
    const { agents } = spec.step.policy;
    const wanted = reviewer ?? spec.agent;
    const isWanted = (it: AgentRef): boolean => labelOfAgent(it) === labelOfAgent(wanted);
    const list = reviewer
      ? agents.review
      : agents.escalate.some(isWanted)
        ? agents.escalate
        : agents.work;
    const others = list.filter((it) => !log.state.unavailable[labelOfAgent(it)]);
    return [wanted, ...others].find(({ name }) => fleet.offers(name)) ?? wanted;
  }

  /**
   * Records a job's end. An unfinished review is recorded as interrupted. An agent's attempt stays
   * open, and is closed when the engine asks again.
   */
  #end({ spec: { step, attempt }, io }: Request): void {
    const { stage, caller, openCall } = stateOf(this.#parts.log.state, step);
    const { costUsd = null, usage } = openCall ?? {};
    const spending = { costUsd, usage, isLowerBound: true };
    if (stage === 'review')
      io.emit({
        type: 'review.finished',
        step: step.id,
        attempt,
        ending: INTERRUPTED,
        ...caller,
        ...spending,
      });
    io.emit({ type: 'job.ended', step: step.id });
  }
}

function digestRules({ checks, settings, step }: AttemptSpec, setup: string): string {
  const { protect, freeze, sandbox, evidence, mutants, tests } = settings;
  const commands = checks.map(({ command, hiddenCommand }) => hiddenCommand ?? command);
  return digestText(
    JSON.stringify([
      commands,
      setup,
      protect,
      freeze,
      sandbox,
      step.policy.verify,
      evidence,
      mutants,
      tests,
    ]),
  );
}

/**
 * The spec for a review job. It looks like an attempt whose checks passed and whose review gave no
 * answer, so the executor resumes at the review.
 */
function toReview(
  spec: AttemptSpec,
  { attempt, tree, work, checks, concerns, evidence }: Candidate,
): AttemptSpec {
  const review = { ending: INTERRUPTED, costUsd: 0, tree };
  return {
    ...spec,
    attempt,
    takesBaseline: false,
    checksOldTree: false,
    mayLeaveChecks: false,
    mayReturnMutants: false,
    past: { ...spec.past, work, concerns, evidence },
    resume: { stage: 'proof', work, review, checks },
  };
}
