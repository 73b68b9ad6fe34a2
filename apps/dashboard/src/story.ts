import { type EventOf, formatPoint, isCrash, type JournalEvent, listSome } from '@ci/schema';
import { describeEnding } from '@ci/status';
import type { Attempt, Entry, Result } from './model.js';

/** A run as it happened, from its journal. An entry that changes is replaced, so that a view can tell. */
export class Story {
  entries: Entry[] = [];
  #start: EventOf<'run.started'> | undefined;
  /** A pipeline's runs, by id. */
  readonly #shelf = new Map<string, Entry[]>();
  /** The index of each entry that has not ended: the start, a pause, and each step's attempt and wait. */
  readonly #open = new Map<string, number>();
  #keys = new Map<string, string>();
  #lastTime = 0;

  get lastTime(): number {
    return this.#lastTime;
  }

  add(event: JournalEvent): void {
    const time = Date.parse(event.time);
    const step = 'step' in event ? this.#keys.get(event.step ?? '') : undefined;
    if (step === undefined) this.#addToRun(event, time);
    else this.#addToStep(event, step, time);
    this.#lastTime = time;
  }

  #addToRun(event: JournalEvent, time: number): void {
    switch (event.type) {
      case 'run.started': {
        // What is still open was cut off by a crash.
        this.#endAll(this.#lastTime);
        const { source, steps } = event;
        if (source.kind === 'pipeline') {
          this.entries = this.#shelf.get(source.pipelineId) ?? [];
          this.#shelf.set(source.pipelineId, this.entries);
        }
        this.#start = event;
        this.#keys = new Map(steps.map(({ id, key }) => [id, key]));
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
      case 'note.received':
        return this.#remark('note', time, event.text);
      case 'warning':
        return this.#remark('warning', time, event.message);
      default:
    }
  }

  #addToStep(event: JournalEvent, step: string, time: number): void {
    const slot = `attempt ${step}`;
    const change = (how: (attempt: Attempt) => Partial<Attempt>): void => {
      const index = this.#open.get(slot) ?? -1;
      const attempt = this.entries[index];
      if (attempt?.kind === 'attempt') this.entries[index] = { ...attempt, ...how(attempt) };
    };
    const remark = (text: string): void => {
      if (this.#open.has(slot)) change(({ remarks }) => ({ remarks: [...remarks, text] }));
      else this.#remark('warning', time, text);
    };
    const beginIfNeeded = (): void => {
      this.#end(`wait ${step}`, time);
      if (!this.#open.has(slot)) this.#begin(slot, { ...newAttempt(step, time), agentUntil: time });
    };

    switch (event.type) {
      case 'attempt.started': {
        this.#end(slot, time);
        this.#end(`wait ${step}`, time);
        const diffAt = { from: event.checkpoint, to: '' };
        return this.#begin(slot, { ...newAttempt(step, time), number: event.attempt, diffAt });
      }
      case 'agent.finished':
        // After a crash, the next start reports the attempt that was cut off.
        if (this.#open.has(slot))
          return change((attempt) => ({ ...this.#afterAgent(attempt, event), agentUntil: time }));
        return this.#completeCutOff(step, event);
      case 'check.started':
        beginIfNeeded();
        return change(() => ({ doing: `Checking: ${event.command}` }));
      case 'check.finished': {
        const { command, passed, isAdvisory, ended, output, durationMs } = event;
        const check = { command, passed, isAdvisory, ended, output, durationMs };
        return change(({ checks }) => ({ checks: [...checks, check], doing: undefined }));
      }
      case 'review.started':
        beginIfNeeded();
        return change(() => ({ doing: 'The reviewer is reading the work' }));
      case 'review.finished':
        if (!event.answer) remark(`No verdict: the reviewer ${describeEnding(event.ending)}`);
        return change((attempt) => ({
          ...withCost(attempt, event.costUsd),
          reviews: attempt.reviews.concat(event.answer ?? []),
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
      case 'step.reopened':
        this.#end(slot, time);
        return remark(`Reopened: ${event.reason}`);
      case 'warning':
        // Denials have a place of their own.
        return event.message.startsWith('Denied: ') ? undefined : remark(event.message);
      case 'attempt.finished': {
        const { decision } = event;
        change((attempt) => ({
          result: resultOf(attempt, decision.kind === 'done'),
          reason: decision.reason,
        }));
        this.#end(slot, time);
        if (decision.kind === 'wait' || decision.kind === 'retry')
          this.#begin(`wait ${step}`, { kind: 'wait', step, from: time, reason: decision.reason });
        return;
      }
      case 'step.finished':
        this.#end(slot, time);
        return this.#end(`wait ${step}`, time);
      default:
    }
  }

  #afterAgent({ diffAt, ...attempt }: Attempt, event: EventOf<'agent.finished'>): Partial<Attempt> {
    const { ending, summary, claim, files, fileCount, denials, problems = [], checkpoint } = event;
    const { source } = this.#start ?? {};
    const isCounted = ending.kind === 'finished' || isCrash(ending);
    const from = diffAt && 'from' in diffAt ? diffAt.from : '';
    const file =
      source?.kind === 'pipeline' &&
      `runs/${source.pipelineId}/steps/${event.step}/attempt-${event.attempt}.diff`;
    return {
      ...withCost(attempt, event.costUsd),
      result: ending.kind === 'finished' ? attempt.result : isCounted ? 'crashed' : 'cut-short',
      reason: ending.kind === 'finished' ? '' : `the agent ${describeEnding(ending)}`,
      claimsDone: source?.kind === 'pipeline' || claim?.complete,
      summary,
      files,
      fileCount,
      denials,
      remarks: [
        ...attempt.remarks,
        ...problems,
        ...(claim?.blockers ?? []).map((it) => `It needs: ${it}`),
      ],
      // A pipeline's next attempt, with the same number, writes over the diff of one that did not count.
      diffAt:
        fileCount === 0
          ? undefined
          : file
            ? isCounted
              ? { file }
              : undefined
            : { from, to: checkpoint },
    };
  }

  #completeCutOff(step: string, event: EventOf<'agent.finished'>): void {
    const index = this.entries.findLastIndex((it) => it.kind === 'attempt' && it.step === step);
    const attempt = this.entries[index];
    if (attempt?.kind === 'attempt')
      this.entries[index] = { ...attempt, ...this.#afterAgent(attempt, event) };
  }

  #begin(slot: string, entry: Entry): void {
    this.#open.set(slot, this.entries.push(entry) - 1);
  }

  #end(slot: string, to: number): void {
    const index = this.#open.get(slot) ?? -1;
    const entry = this.entries[index];
    this.#open.delete(slot);
    if (entry?.kind === 'attempt') this.entries[index] = ended(entry, to);
    else if (entry?.kind === 'wait' || entry?.kind === 'start')
      this.entries[index] = { ...entry, to };
  }

  #endAll(to: number): void {
    for (const slot of this.#open.keys()) this.#end(slot, to);
  }

  #remark(kind: 'note' | 'warning', from: number, text: string): void {
    this.entries.push({ kind, from, text });
  }

  /** The entries, with whatever a runner that died has left open ended. */
  afterCrash(): Entry[] {
    const open = new Set(this.#open.values());
    const to = this.#lastTime;
    return this.entries.map((it, index) =>
      !open.has(index) ? it : it.kind === 'attempt' ? ended(it, to) : { ...it, to },
    );
  }
}

function newAttempt(step: string, from: number): Attempt {
  const lists = { files: [], denials: [], checks: [], reviews: [], remarks: [] };
  return {
    kind: 'attempt',
    step,
    from,
    result: 'running',
    reason: '',
    summary: '',
    costUsd: 0,
    fileCount: 0,
    ...lists,
  };
}

function withCost(
  { costUsd, isCostUnknown }: Pick<Attempt, 'costUsd' | 'isCostUnknown'>,
  more: number | null,
): Partial<Attempt> {
  return { costUsd: costUsd + (more ?? 0), isCostUnknown: more === null || isCostUnknown };
}

function isFaulted({ checks, reviews }: Attempt): boolean {
  return (
    checks.some((it) => !it.passed && !it.isAdvisory) ||
    reviews.some(({ verdict }) => verdict === 'fail')
  );
}

function resultOf(attempt: Attempt, isDone: boolean): Result {
  if (isDone) return 'done';
  if (attempt.result !== 'running') return attempt.result;
  return attempt.claimsDone || (attempt.number === undefined && isFaulted(attempt))
    ? 'rejected'
    : 'progress';
}

/** One that no decision has closed was cut short, unless it was only the checks, and they all ran. */
function ended(attempt: Attempt, to: number): Attempt {
  const { result, number, doing, checks, from } = attempt;
  if (result !== 'running') return { ...attempt, to, doing: undefined };
  if (number !== undefined || doing)
    return { ...attempt, to, doing: undefined, result: 'cut-short', reason: 'the run stopped' };
  const until = Math.min(to, from + checks.reduce((sum, it) => sum + it.durationMs, 0));
  return isFaulted(attempt)
    ? { ...attempt, to: until, result: 'rejected', reason: 'a check no longer passes' }
    : { ...attempt, to: until, result: 'done', reason: 'the checks still pass' };
}
