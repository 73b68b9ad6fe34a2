import { type Conclusion, toIterateError } from '@ci/schema';
import type { Decision, Step } from '@ci/schema/internal';
import { isSettled, type StepState } from '@ci/status/internal';
import type { AttemptIo, Candidate, Executor } from '../model/attempt.js';
import { hasOpenAttempt, stateOf, stepsOf } from '../model/event-log.js';
import type { Foundation, Integrator } from '../model/integrator.js';
import type { Job } from '../model/job.js';
import { backingOf, describeProof, digestShortfalls, isTry } from '../model/proof.js';
import type { TimeAccount } from '../model/time-account.js';
import type { Upstream } from '../model/upstream.js';
import type { RunProtection } from '../protection/run-protection.js';
import { AgentWaits } from './agent-waits.js';
import { specOf } from './attempt-spec.js';
import { Calls } from './calls.js';
import { capReached, conclusionOfAbort } from './caps.js';
import { type AttemptDecision, decideWithFailover } from './failover.js';
import { syncMetadata } from './metadata-view.js';
import type { Recorder } from './recorder.js';
import { RunningAhead } from './running-ahead.js';
import type { Turn } from './schedule.js';
import { Search } from './search.js';
import type { Steering } from './steering.js';
import { findUnmoved } from './unmoved-checks.js';
import { writeVerdict } from './verdict-file.js';

const REPEATS_TO_WARN = 3;

/** The parts of one start of a job. Only `runJob` and `StepRunner` use all of them. */
export interface Coordinator {
  job: Job;
  recorder: Recorder;
  steering: Steering;
  protection: RunProtection;
  executor: Executor;
  integrator: Integrator;
  upstream?: Upstream;
  time: TimeAccount;
  signal: AbortSignal;
}

/** Takes each step from its state in the journal to an outcome, by repeating attempt, decide and land. */
export class StepRunner {
  readonly #parts: Coordinator;
  readonly waits: AgentWaits;
  readonly ahead: RunningAhead;
  readonly search: Search;
  readonly #calls: Calls;
  /** The steps that have started and not yet ended. */
  readonly #underWay = new Set<Step>();

  constructor(given: Coordinator) {
    this.search = new Search(given);
    const parts = { ...given, signal: this.search.signal };
    this.#parts = parts;
    this.waits = new AgentWaits(parts);
    const mayCall = (step: Step): boolean => !step.isCommand && !this.waits.yielded.has(step);
    this.#calls = new Calls(parts, () => [...this.#underWay].filter(mayCall).length);
    this.ahead = new RunningAhead(parts, this.#calls);
  }

  /** Returns undefined if the step has started ahead of a dependency that then did not land. */
  async run(step: Step, turn: Turn): Promise<Conclusion | undefined> {
    const { recorder, integrator } = this.#parts;
    const state = stateOf(recorder.state, step);
    if (isSettled(state)) {
      return { outcome: 'completed', reason: `Already done. ${describeEarlierProof(step, state)}` };
    }
    const isUntouched = !state.work && !hasOpenAttempt(recorder.state, step);
    if (step.policy.skipsIfPassing && isUntouched && (await integrator.passesAlready?.(step))) {
      recorder.record({ type: 'step.skipped', step: step.id });
      return { outcome: 'completed', reason: 'Its checks pass already' };
    }
    // A step that must wait for its agent needs no worktree yet.
    await this.waits.awaitWorkAgent(step, turn);
    const foundation = turn.isAhead() ? await this.ahead.findFoundation(step) : undefined;
    if (!foundation && !(await turn.awaitDependencies())) return undefined;
    this.#underWay.add(step);
    if (!step.isCommand && !state.stage) this.#calls.health.expectResult(step.id);
    try {
      const ending = await this.#enterAndAttempt(step, turn, foundation);
      const conclusion =
        ending && isTry(step.policy) ? await this.search.conclude(step, ending) : ending;
      if (conclusion?.outcome !== 'completed') this.ahead.withdraw(step);
      recorder.record(
        conclusion
          ? { type: 'step.finished', step: step.id, ...conclusion }
          : { type: 'step.postponed', step: step.id },
      );
      return conclusion;
    } catch (error) {
      const { message: reason } = toIterateError(error);
      recorder.recordIfPossible({ type: 'step.finished', step: step.id, outcome: 'error', reason });
      throw error;
    } finally {
      this.#underWay.delete(step);
      this.ahead.forget(step);
      this.#calls.health.noteResult(step.id, false);
      await integrator.leave?.(step);
    }
  }

  /** What an attempt of that step may ask of the coordinator. */
  ioFor(step: Step, turn?: Turn): AttemptIo {
    const { job, recorder, steering, protection, signal } = this.#parts;
    const ofAttempt = AbortSignal.any([signal, steering.restartSignal(step.id)]);
    return {
      signal: ofAttempt,
      measure: (tree) => this.search.measureTry(step, tree, ofAttempt),
      emit: (event) => {
        recorder.record(event);
        if (event.type === 'attempt.started') this.#lookAhead();
      },
      onActivity: ({ kind, text }) => {
        if (kind === 'tool' && !step.isCommand) this.#calls.health.noteResult(step.id, true);
        if (kind === 'prompt') recorder.logPrompt(text);
        else if (kind === 'notice') recorder.notice(text);
        else recorder.activity(step.id, kind, text);
      },
      onInspection: (inspection) => protection.record(step, inspection),
      onClaim: turn && job.settings.ahead ? () => this.ahead.offer(step, turn) : undefined,
      isProofMoot: () => this.ahead.skipProof(step),
      readNotes: (reader) => steering.readNotes(step, reader),
      chooseReviewer: async () => {
        if (turn && (await this.ahead.awaitFoundation(step, turn)) !== 'sound') return undefined;
        const reviewer = await this.waits.awaitReviewer(step);
        const isMoot =
          this.#findRefusal(step) ?? stateOf(recorder.state, step).missedNotes?.voidsAttempt;
        return isMoot ? undefined : reviewer;
      },
      spend: (call) => this.#calls.make(step, call),
      keepResult: ({ costUsd, usage, text }) =>
        recorder.recordIfPossible({
          type: 'call.counted',
          step: step.id,
          ...(costUsd !== null && { costUsd }),
          usage,
          finishedWith: text,
        }),
    };
  }

  async #enterAndAttempt(
    step: Step,
    turn: Turn,
    foundation?: Foundation,
  ): Promise<Conclusion | undefined> {
    const refusal = await this.#enter(step, turn, foundation);
    if (!refusal) return this.#attemptUntilEnd(step, turn);
    if (refusal.outcome !== 'error' || !foundation) return refusal;
    // The unproven work may be what has broken the setup.
    this.ahead.abandon(step);
    return (await turn.awaitDependencies()) ? this.#enterAndAttempt(step, turn) : undefined;
  }

  async #enter(step: Step, turn: Turn, foundation?: Foundation): Promise<Conclusion | undefined> {
    const { recorder, integrator, signal } = this.#parts;
    const isOpen = hasOpenAttempt(recorder.state, step);
    // A step that may not call an agent does not need a worktree.
    const refusal =
      (isOpen || !isTry(step.policy) ? undefined : await this.search.prepareTry(step)) ??
      (isOpen ? undefined : this.#findRefusal(step)) ??
      (await integrator.enter(step, foundation));
    const { stage, job } = stateOf(recorder.state, step);
    if (refusal || stage !== 'agent' || job)
      return refusal ?? (signal.aborted ? conclusionOfAbort(signal) : undefined);
    // The last runner died during this attempt. Once the attempt is closed, what has landed since
    // can be merged in.
    await this.#attempt(step, turn);
    return this.#enter(step, turn);
  }

  async #attemptUntilEnd(step: Step, turn: Turn): Promise<Conclusion | undefined> {
    const { recorder, integrator, signal } = this.#parts;
    for (;;) {
      const { job, stage } = stateOf(recorder.state, step);
      const mayMove = !turn.isAhead() && !job && stage !== 'agent';
      const isMoved =
        mayMove && this.ahead.isOutdated(step) && (await integrator.stacking?.rebase(step));
      if (!stateOf(recorder.state, step).stage) this.ahead.withdraw(step);
      await this.waits.awaitWorkAgent(step, turn);
      const refusal = hasOpenAttempt(recorder.state, step) ? undefined : this.#findRefusal(step);
      if (refusal) return refusal;
      const isShaky = turn.isAhead() && this.ahead.standsOnRejected(step);
      const candidate = isShaky ? undefined : await this.#attempt(step, turn, isMoved);
      const foundation = await this.ahead.awaitFoundation(step, turn);
      if (foundation !== 'sound') await candidate?.pending;
      if (foundation !== 'sound' && signal.aborted) return conclusionOfAbort(signal);
      if (foundation === 'lost') return undefined;
      // An agent's bad ending, or its edit of a protected file, is its own whatever it was built on.
      const isOwnFault =
        candidate && (candidate.work.ending.kind !== 'finished' || candidate.violations.length > 0);
      if (foundation === 'changed' && !isOwnFault) continue;
      const halt = (!candidate || candidate.isCutShort) && this.#findRefusal(step);
      if (halt) return halt;
      if (!candidate) continue;

      const decided = await this.#decideAndLand(step, candidate, turn);
      if (!decided) continue;
      const { decision } = decided;
      if (decision.kind === 'stop' && decision.outcome === 'interrupted')
        return conclusionOfAbort(signal);
      this.#record(step, candidate, decided);
      if (decision.kind !== 'done' && !hasOpenAttempt(recorder.state, step))
        this.ahead.withdraw(step);
      const conclusion = await this.#applyDecision(step, decision, turn);
      if (conclusion) return conclusion;
      // Each try begins from the branch as it is by then.
      const isOver = isTry(step.policy) && !hasOpenAttempt(recorder.state, step);
      const ending = isOver && (await this.#enter(step, turn));
      if (ending) return ending;
    }
  }

  async #attempt(step: Step, turn: Turn, isMoved = false): Promise<Candidate | undefined> {
    const { job, recorder, executor, integrator } = this.#parts;
    if (!hasOpenAttempt(recorder.state, step)) await integrator.prepareForAgent?.(step);
    const spec = specOf(job, recorder.state, step, { agent: this.waits.agentFor(step), isMoved });
    const commands = spec.checks.map(({ command }) => command);
    recorder.chooseChecks(step, commands);
    const candidate = await executor.run(spec, this.ioFor(step, turn));
    if (!spec.resume) await syncMetadata(job.workspace, recorder);
    const { verdict, results } = stateOf(recorder.state, step);
    if (verdict && candidate?.review?.answer) writeVerdict(step.verdictFile, verdict, results);
    return candidate;
  }

  /**
   * Decides on a candidate, and lands it if it is done. Returns undefined if the candidate only
   * needs to be proven again.
   */
  async #decideAndLand(
    step: Step,
    candidate: Candidate,
    turn: Turn,
  ): Promise<AttemptDecision | undefined> {
    const { ending } = candidate.review ?? candidate.work;
    if (ending.kind === 'fatal' && ending.mayPass) await this.#calls.health.waitUntilKnown();
    const decided = this.#decide(step, candidate);
    if (decided.decision.kind !== 'done') return decided;
    const landing = await this.#parts.integrator.submit(step, candidate, turn.standBy);
    const seen = await candidate.pending;
    switch (landing.kind) {
      case 'landed': {
        if (!landing.checks) return decided;
        const backing = { ...candidate, ...seen, results: landing.checks };
        return { decision: { kind: 'done', reason: describeProof(step, backing) } };
      }
      case 'unproven':
        return undefined;
      case 'returned': {
        // What has landed meanwhile is not this agent's fault, so it counts as no rejection.
        const { decision } = this.#decide(step, landing.candidate);
        return decision.kind === 'done' ? undefined : { decision };
      }
      case 'stopped':
        return { decision: { kind: 'stop', ...landing.conclusion } };
      case 'interrupted':
        return { decision: { kind: 'stop', outcome: 'interrupted', reason: '' } };
    }
  }

  #decide(step: Step, candidate: Candidate): AttemptDecision {
    const { job, recorder, steering, signal } = this.#parts;
    steering.poll();
    const { streaks, missedNotes, caller, rejections } = stateOf(recorder.state, step);
    const { costUsd, chargedUsd, isLowerBound, unavailable } = recorder.state;
    const run = {
      costUsd,
      chargedUsd,
      isLowerBound,
      name: job.workspace.name,
      isStopping: signal.aborted,
      hasAgentWorked: this.#calls.health.hasAgentWorked,
    };
    // On a branch, the baseline may have been taken while the agent worked.
    const { baseline } = recorder.state;
    return decideWithFailover({
      step,
      candidate,
      unmoved: findUnmoved(step, candidate, {
        settings: job.settings,
        baseline,
        clean: recorder.clean,
      }),
      history: { streaks, missedNotes, caller, rejections },
      run,
      unavailable,
      limits: job.settings,
      now: Date.now(),
      random: Math.random(),
    });
  }

  #record(step: Step, candidate: Candidate, decided: AttemptDecision): void {
    const { recorder, job } = this.#parts;
    const { attempt } = candidate;
    const { failure, durations } = digestShortfalls(candidate, step.policy);
    recorder.record({
      type: 'attempt.finished',
      step: step.id,
      attempt,
      ...decided,
      failure,
      durations,
    });
    if (!failure || stateOf(recorder.state, step).streaks.repeats?.count !== REPEATS_TO_WARN)
      return;
    const advice =
      job.settings.maxRepeats === 0 ? ' To end such a run early, give --max-repeats.' : '';
    recorder.warn(
      `${REPEATS_TO_WARN} claims of completion in a row have failed in the same way.${advice}`,
      step,
    );
  }

  async #applyDecision(
    step: Step,
    decision: Decision,
    turn: Turn,
  ): Promise<Conclusion | undefined> {
    if (decision.kind === 'done')
      return isTry(step.policy) ? undefined : { outcome: 'completed', reason: decision.reason };
    if (decision.kind === 'stop') {
      const { kind: _kind, ...conclusion } = decision;
      return conclusion;
    }
    const refusal = this.#findRefusal(step);
    if (refusal && isTry(step.policy)) return undefined;
    if (refusal?.outcome === 'limit')
      return { ...refusal, reason: `${refusal.reason}; ${decision.reason}` };
    if (decision.kind === 'wait') this.waits.yieldTurn(step, turn);
    await this.#parts.steering.waitAndObeyPause(Date.parse(decision.until), this.#parts.signal);
    return undefined;
  }

  /** Why the step may not call an agent now, or undefined if it may. */
  #findRefusal(step: Step): Conclusion | undefined {
    const { job, recorder, signal } = this.#parts;
    if (signal.aborted) return conclusionOfAbort(signal);
    return capReached(recorder.state, stateOf(recorder.state, step), job.settings);
  }

  /**
   * Prepares the places of the next steps, once no current step is still waiting for its first
   * agent to start.
   */
  #lookAhead(): void {
    const { job, recorder, integrator } = this.#parts;
    if (!integrator.lookAhead) return;
    const { steps } = recorder.state;
    const underWay = new Set([...this.#underWay].map(({ id }) => id));
    if (steps.some(({ id, stage, attempts }) => underWay.has(id) && !stage && attempts === 0))
      return;
    const passed = new Set([...underWay, ...steps.filter(isSettled).map(({ id }) => id)]);
    const next = stepsOf(job, recorder.state).filter(
      ({ id, dependsOn }) => !passed.has(id) && dependsOn.every((it) => passed.has(it)),
    );
    integrator.lookAhead(next.slice(0, job.settings.parallel));
  }
}

function describeEarlierProof(step: Step, state: StepState): string {
  if (state.landed && !state.work) return 'It landed in another clone';
  const hasNewChecks = state.results.length === 0 && !state.verdict && step.checks.length > 0;
  return hasNewChecks ? 'Its checks were added afterwards' : describeProof(step, backingOf(state));
}
