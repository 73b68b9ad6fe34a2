import { listSome } from '@ci/schema';
import { hasManySteps, type RunState, type StepState } from '@ci/status/internal';
import { invalidOption } from '../../model/invalid-option.js';
import type { Span } from './spans.js';

/** A point in a run, to which its files can be returned. */
export interface Point {
  /** The attempt that the point follows, counted over the whole run. 0 is the start. */
  attempt: number;
  /** How a request names the point: an iteration's number, a phase's id, or `start`. */
  name: string;
  /** In a plan, the phase of that attempt. */
  label?: string;
}

/** The attempt that the user means. Pure. */
export function findAttempt(wanted: string, spans: Span[], run: RunState): number {
  if (wanted === 'start') return 0;
  return hasManySteps(run) ? lastAttemptOf(wanted, spans, run.steps) : iteration(wanted, spans);
}

export function pointAfter(attempt: number, spans: Span[], { start, steps }: RunState): Point {
  if (!hasManySteps({ start })) return { attempt, name: String(attempt) };
  const key = spans.find((span) => span.attempt === attempt)?.key;
  const step = steps.find((it) => it.key === key);
  const label = attempt === 0 ? undefined : (step?.label ?? 'a phase that was removed');
  return { attempt, name: step?.id ?? 'start', label };
}

function iteration(wanted: string, spans: Span[]): number {
  const attempts = spans.flatMap(({ attempt }) => attempt ?? []);
  const [first = 1, last = 0] = [attempts[0], attempts.at(-1)];
  const to = /^\d+$/.test(wanted) ? Number(wanted) : -1;
  if (to === 0 || (to >= first - 1 && to <= last)) return to;
  throw invalidOption(
    `There is no checkpoint of iteration ${wanted}`,
    `Give --to one from ${first} to ${last}, or 0 for the start.`,
  );
}

function lastAttemptOf(wanted: string, spans: Span[], steps: StepState[]): number {
  const step = steps.find(({ id }) => id.toLowerCase() === wanted.toLowerCase());
  const attempt = step ? spans.findLast(({ key }) => key === step.key)?.attempt : undefined;
  if (attempt !== undefined || (!step && wanted === '0')) return attempt ?? 0;
  const worked = new Set(spans.map(({ key }) => key));
  const ids = steps.filter(({ key }) => worked.has(key)).map(({ id }) => id);
  throw invalidOption(
    `There is no checkpoint of phase ${wanted}`,
    `Give --to one of: ${listSome(['start', ...ids], 30)}`,
  );
}
