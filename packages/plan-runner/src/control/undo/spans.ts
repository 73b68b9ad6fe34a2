import type { JournalEvent } from '@ci/schema';

/** A time in which the run, or an undo, changed the files, between two checkpoints. */
export interface Span {
  /** Absent for an undo. A plan's attempts are counted through, over all of its phases. */
  attempt?: number;
  /** In a plan, the key of the attempt's phase. */
  key?: string;
  from: string;
  /** Absent while its runner has died and nothing has looked at the files since. */
  to?: string;
  /** Whether its runner died, so that it takes in whatever anyone did until the next look. */
  isOpenEnded: boolean;
}

export interface RunPast {
  spans: Span[];
  /** The attempt that the files stand after. It is the last one, unless an undo has moved them. */
  position: number;
  /** Where they stood before that undo. */
  previous?: number;
}

/** When the run was at the files, since the last reset. Pure. */
export function readPast(events: Iterable<JournalEvent>): RunPast {
  let past: RunPast = { spans: [], position: 0 };
  // The attempt that this start made. Only its own checks count as its doing.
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
      current = { attempt, key, from: beforeBaseline ?? event.checkpoint, isOpenEnded: true };
      beforeBaseline = undefined;
      past.spans.push(current);
      past = { spans: past.spans, position: attempt };
    } else if (event.type === 'agent.finished' || event.type === 'checks.finished') {
      if (current) Object.assign(current, { to: event.checkpoint, isOpenEnded: false });
      else if (last) last.to ??= event.checkpoint;
    } else if (event.type === 'step.marked' && event.checkpoint && current) {
      // A step's tick is undone with its work.
      current.to = event.checkpoint;
    } else if (event.type === 'run.undone' && last) {
      last.to ??= event.before;
      past.spans.push({ from: event.before, to: event.checkpoint, isOpenEnded: false });
      past = { spans: past.spans, position: event.to, previous: past.position };
    }
  }
  return past;
}
