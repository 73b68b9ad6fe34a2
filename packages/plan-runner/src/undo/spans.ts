import type { JournalEvent } from '@ci/schema';

/** One attempt's time at the files, between two checkpoints. */
export interface AttemptSpan {
  attempt: number;
  began: string;
  from: string;
  /** Absent while its runner has died and nothing has looked at the files since. */
  to?: string;
}

export interface RunPast {
  spans: AttemptSpan[];
  /** The attempt that the files stand after. It is the last one, unless an undo has moved them. */
  position: number;
  /** Where they stood before that undo. */
  previous?: number;
}

/** When the run's attempts were at the files, since the last reset. Pure. */
export function readPast(events: Iterable<JournalEvent>): RunPast {
  let past: RunPast = { spans: [], position: 0 };
  // The attempt whose checks count as its own doing: only within the start that made it.
  let current: AttemptSpan | undefined;
  for (const event of events) {
    const last = past.spans.at(-1);
    if (event.type === 'run.reset') past = { spans: [], position: 0 };
    else if (event.type === 'run.started') current = undefined;
    else if (event.type === 'attempt.started') {
      current = { attempt: event.attempt, began: event.time, from: event.checkpoint };
      past.spans.push(current);
      past = { spans: past.spans, position: event.attempt };
    } else if (event.type === 'checks.finished' && current) current.to = event.checkpoint;
    else if (event.type === 'agent.finished' && last) last.to ??= event.checkpoint;
    else if (event.type === 'run.undone' && last) {
      last.to ??= event.checkpoint;
      past = { spans: past.spans, position: event.to, previous: past.position };
    }
  }
  return past;
}
