import type { JournalEvent } from '@ci/schema';

/** A period between two checkpoints in which the run, or an undo, changed the files. */
export interface Span {
  /** The attempt's number, or absent for an undo. In a plan, attempts are numbered across all phases. */
  attempt?: number;
  /** In a plan, the key of the attempt's phase. */
  key?: string;
  from: string;
  /** The closing checkpoint. Absent if the runner died and no checkpoint has been taken since. */
  to?: string;
  /** Whether the runner died, so that the span includes whatever anyone changed until the next checkpoint. */
  isOpenEnded: boolean;
  /** The parts of the span in which an agent worked, or the run ticked a step. In the rest, checks ran. */
  work: { from: string; to?: string }[];
}

export interface SpanHistory {
  spans: Span[];
  /** The attempt whose result the files now show. It is the last attempt, unless there has been an undo. */
  position: number;
  /** The position before the latest undo. */
  previous?: number;
}

/** Finds the spans in which the run changed the files, since the last reset. Pure. */
export function readSpans(events: Iterable<JournalEvent>): SpanHistory {
  let past: SpanHistory = { spans: [], position: 0 };
  // The latest attempt of the current start. Checks count as part of an attempt only within the same start.
  let current: Span | undefined;
  // What the checks wrote before this start's first agent is undone with that agent's work.
  let beforeBaseline: string | undefined;
  let phases = new Map<string, string>();
  for (const event of events) {
    const last = past.spans.at(-1);
    if (event.type === 'run.reset') past = { spans: [], position: 0 };
    else if (event.type === 'run.started') {
      current = undefined;
      beforeBaseline = undefined;
      phases = new Map(event.steps.filter(({ label }) => label).map(({ id, key }) => [id, key]));
    } else if (event.type === 'baseline.started') beforeBaseline = event.checkpoint;
    else if (event.type === 'attempt.started') {
      const key = phases.get(event.step);
      const attempt = key ? past.spans.length + 1 : event.attempt;
      const work = [{ from: event.checkpoint }];
      current = { attempt, key, from: beforeBaseline ?? event.checkpoint, isOpenEnded: true, work };
      beforeBaseline = undefined;
      past.spans.push(current);
      past = { spans: past.spans, position: attempt };
    } else if (event.type === 'agent.finished' || event.type === 'checks.finished') {
      const agentsPart = last?.work[0];
      if (agentsPart) agentsPart.to ??= event.checkpoint;
      if (current) Object.assign(current, { to: event.checkpoint, isOpenEnded: false });
      else if (last) last.to ??= event.checkpoint;
    } else if (event.type === 'step.marked' && event.checkpoint && current) {
      // A step's tick is undone with its work.
      current.work.push({ from: current.to ?? current.from, to: event.checkpoint });
      current.to = event.checkpoint;
    } else if (event.type === 'run.undone' && last) {
      last.to ??= event.before;
      const period = { from: event.before, to: event.checkpoint };
      past.spans.push({ ...period, isOpenEnded: false, work: [period] });
      past = { spans: past.spans, position: event.to, previous: past.position };
    }
  }
  return past;
}
