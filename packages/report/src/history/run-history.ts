import { clip, type EventOf, type JournalEvent, listSome, type StepOutline } from '@ci/schema';
import { formatPoint } from '@ci/schema/internal';
import { describeEnding, describeMeasurement, nameOf, sourceOfRun } from '@ci/status/internal';
import type { Attempt, Entry } from '../model.js';
import {
  afterAgent,
  endAttempt,
  inStage,
  nameOfCaller,
  newAttempt,
  resultOf,
  withCost,
} from './attempt.js';

/**
 * Folds a run's journal into a list of entries. An entry that changes is replaced by a new object,
 * so that a view can detect the change.
 */
export class RunHistory {
  entries: Entry[] = [];
  #start: EventOf<'run.started'> | undefined;
  /** The entries of each of a pipeline's runs, by the run's id. */
  readonly #pastRuns = new Map<string, Entry[]>();
  /** The index of each entry that has not ended: the start, a pause, and each step's attempt and wait. */
  readonly #open = new Map<string, number>();
  #steps = new Map<string, StepOutline>();
  #lastTime = 0;
  /** Why each agent was last found unavailable, for the steps that then wait for it. */
  readonly #unavailableReasons = new Map<string, string>();

  add(event: JournalEvent): void {
    if (event.type === 'step.added') this.#steps.set(event.step, event.outline);
    const time = Date.parse(event.time);
    const step = 'step' in event ? this.#steps.get(event.step ?? '') : undefined;
    if (step === undefined) this.#addToRun(event, time);
    else this.#addToStep(event, step, time);
    this.#lastTime = time;
  }

  #addToRun(event: JournalEvent, time: number): void {
    switch (event.type) {
      case 'run.started': {
        // Any entry that is still open was cut off by a crash.
        this.#endAll(this.#lastTime);
        const { steps } = event;
        const { pipelineId } = sourceOfRun({ start: event });
        if (pipelineId) {
          this.entries = this.#pastRuns.get(pipelineId) ?? [];
          this.#pastRuns.set(pipelineId, this.entries);
        }
        this.#start = event;
        this.#steps = new Map(steps.map((step) => [step.id, step]));
        return this.#begin('start', { kind: 'start', from: time });
      }
      case 'run.finished':
        return this.#endAll(time);
      case 'run.reset':
        this.#endAll(this.#lastTime);
        this.entries.length = 0;
        return;
      case 'run.paused':
        return this.#begin('pause', { kind: 'wait', from: time, reason: 'Paused' });
      case 'run.resumed':
        return this.#end('pause', time);
      case 'run.undone':
        return this.#remark(
          'warning',
          time,
          `The files were returned to how they were ${formatPoint({ attempt: event.to, label: event.label })}`,
        );
      case 'branch.opened':
        if (event.merged) this.#remark('warning', time, `Merged ${event.merged}`);
        return;
      case 'note.received':
        return this.#remark('note', time, event.text);
      case 'warning':
        return this.#remark('warning', time, event.message);
      default:
    }
  }

  #addToStep(event: JournalEvent, outline: StepOutline, time: number): void {
    const { key: step, label } = outline;
    const slot = `attempt ${step}`;
    const change = (how: (attempt: Attempt) => Partial<Attempt>): void => {
      const index = this.#open.get(slot) ?? -1;
      const attempt = this.entries[index];
      if (attempt?.kind === 'attempt') this.entries[index] = { ...attempt, ...how(attempt) };
    };
    const remark = (text: string): void => {
      if (this.#open.has(slot)) change(({ remarks }) => ({ remarks: [...remarks, text] }));
      else this.#remark('warning', time, label ? `${nameOf(outline)}. ${text}` : text);
    };
    const beginIfNeeded = (): void => {
      this.#end(`wait ${step}`, time);
      if (!this.#open.has(slot))
        this.#begin(slot, { ...newAttempt(outline, time), agentUntil: time });
    };

    switch (event.type) {
      case 'attempt.started': {
        this.#end(slot, time);
        this.#end(`wait ${step}`, time);
        const diffAt = { from: event.checkpoint, to: '' };
        return this.#begin(slot, {
          ...newAttempt(outline, time),
          number: event.attempt,
          agent: nameOfCaller(event),
          diffAt,
        });
      }
      case 'agent.finished':
        // After a crash, the next start reports the attempt that was cut off.
        if (this.#open.has(slot))
          return change((attempt) => ({
            ...afterAgent(attempt, event, this.#start?.source),
            agentUntil: time,
          }));
        return this.#completeCutOff(step, event);
      case 'baseline.checked':
        if (event.passed) return;
        return this.#remark(
          'warning',
          time,
          `Before any work, ${event.command} ${event.missing ? 'could not run' : 'already failed'} (${event.ended})`,
        );
      case 'evidence.started':
        beginIfNeeded();
        return change((attempt) => ({
          ...inStage(attempt, 'checking', time),
          doing: 'Asking whether the checks can see the work',
        }));
      case 'measure.started':
        return change(() => ({ doing: 'Measuring' }));
      case 'measure.finished':
        change(() => ({ doing: undefined }));
        if (event.purpose !== 'try') return;
        return remark(
          `Measured ${describeMeasurement(event)}${event.failure?.output ? `: ${clip(event.failure.output, 2000)}` : ''}`,
        );
      case 'concerns.found':
        for (const { path, message } of event.concerns) remark(`Concern in ${path}: ${message}`);
        return;
      case 'check.started':
        beginIfNeeded();
        return change((attempt) => ({
          ...inStage(attempt, 'checking', time),
          doing: `Checking: ${event.command}`,
        }));
      case 'step.queued': {
        const isWaiting = event.stage === 'waiting';
        beginIfNeeded();
        return change((attempt) => ({
          ...inStage(attempt, isWaiting ? 'queued' : 'checking', time),
          doing: isWaiting ? 'Waiting to land' : 'Being checked for landing',
        }));
      }
      case 'check.finished': {
        const { command, passed, isAdvisory, ended, output, durationMs } = event;
        const check = { command, passed, isAdvisory, ended, output, durationMs };
        return change(({ checks }) => ({ checks: [...checks, check], doing: undefined }));
      }
      case 'review.started':
        beginIfNeeded();
        return change((attempt) => ({
          ...inStage(attempt, 'checking', time),
          doing: `The reviewer is reading the work${event.worker ? `, on ${event.worker}` : ''}`,
        }));
      case 'review.finished':
        if (!event.answer) remark(`No verdict: the reviewer ${describeEnding(event.ending)}`);
        return change((attempt) => ({
          ...withCost(attempt, event),
          reviews: attempt.reviews.concat(
            event.answer ? { ...event.answer, agent: nameOfCaller(event) } : [],
          ),
          doing: undefined,
        }));
      case 'step.merging':
        if (!this.#open.has(slot)) return;
        return remark(
          event.conflicts.length > 0
            ? `It conflicts with what landed meanwhile, in ${listSome(event.conflicts, 5)}`
            : 'Merged with what landed meanwhile',
        );
      case 'step.landed':
        return remark(`Landed as ${event.commit.slice(0, 7)}`);
      case 'attempt.faulted':
        return remark(`It did not hold: ${event.problem}`);
      case 'step.added':
        return remark(`Added, since ${event.reason}`);
      case 'step.skipped':
        change(() => ({ result: 'done', reason: 'its checks pass already, so it was skipped' }));
        return this.#end(slot, time);
      case 'step.reopened':
        this.#end(slot, time);
        return remark(`Reopened: ${event.reason}`);
      case 'warning':
        // Denials are shown in a section of their own. A journal of format 1 has no `about`, so
        // there they can be recognised only by their text.
        if (event.about === 'denials' || event.message.startsWith('Denied: ')) return;
        return remark(event.message);
      case 'attempt.finished': {
        const { decision, nextAgent, unavailable } = event;
        if (unavailable)
          this.#unavailableReasons.set(
            unavailable.agent,
            `held back by ${nameOf(outline)}, where ${decision.reason}`,
          );
        if (nextAgent) remark(`Handed over to ${nextAgent}`);
        change((attempt) => ({
          result: resultOf(attempt, decision.kind === 'done'),
          reason: decision.reason,
        }));
        this.#end(slot, time);
        if (decision.kind === 'wait' || (decision.kind === 'retry' && !nextAgent))
          this.#begin(`wait ${step}`, { kind: 'wait', step, from: time, reason: decision.reason });
        return;
      }
      case 'step.held':
        this.#end(`wait ${step}`, time);
        return this.#begin(`wait ${step}`, {
          kind: 'wait',
          step,
          from: time,
          reason: this.#unavailableReasons.get(event.agent) ?? '',
        });
      case 'step.postponed':
        remark('Kept for the next start, since what it builds on has not landed');
        return this.#end(slot, time);
      case 'step.finished':
        this.#end(slot, time);
        return this.#end(`wait ${step}`, time);
      default:
    }
  }

  #completeCutOff(step: string, event: EventOf<'agent.finished'>): void {
    const index = this.entries.findLastIndex((it) => it.kind === 'attempt' && it.step === step);
    const attempt = this.entries[index];
    if (attempt?.kind === 'attempt')
      this.entries[index] = { ...attempt, ...afterAgent(attempt, event, this.#start?.source) };
  }

  #begin(slot: string, entry: Entry): void {
    this.#open.set(slot, this.entries.push(entry) - 1);
  }

  #end(slot: string, to: number): void {
    const index = this.#open.get(slot) ?? -1;
    const entry = this.entries[index];
    this.#open.delete(slot);
    if (entry?.kind === 'attempt') this.entries[index] = endAttempt(entry, to);
    else if (entry?.kind === 'wait' || entry?.kind === 'start')
      this.entries[index] = { ...entry, to };
  }

  #endAll(to: number): void {
    for (const slot of this.#open.keys()) this.#end(slot, to);
  }

  #remark(kind: 'note' | 'warning', from: number, text: string): void {
    this.entries.push({ kind, from, text });
  }

  /** Returns the entries, and closes those that a dead runner has left open. */
  afterCrash(): Entry[] {
    const open = new Set(this.#open.values());
    const to = this.#lastTime;
    return this.entries.map((it, index) =>
      !open.has(index) ? it : it.kind === 'attempt' ? endAttempt(it, to) : { ...it, to },
    );
  }
}
