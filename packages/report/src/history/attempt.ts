import {
  type Caller,
  type EventOf,
  isCrash,
  labelOfAgent,
  type Source,
  type Spending,
  type StepOutline,
} from '@ci/schema';
import type { SourceFields } from '@ci/schema/internal';
import { describeEnding, nameOf } from '@ci/status/internal';
import type { Attempt, AttemptResult } from '../model.js';

export function newAttempt(step: StepOutline, from: number): Attempt {
  const lists = { files: [], denials: [], checks: [], reviews: [], remarks: [] };
  return {
    kind: 'attempt',
    step: step.key,
    name: nameOf(step),
    isCommand: step.isCommand,
    from,
    result: 'running',
    reason: '',
    summary: '',
    costUsd: 0,
    fileCount: 0,
    ...lists,
  };
}

export function nameOfCaller({ agent, model, worker }: Caller): string | undefined {
  return agent && `${labelOfAgent({ name: agent, model })}${worker ? ` on ${worker}` : ''}`;
}

export function withCost(
  attempt: Attempt,
  { costUsd, isLowerBound, usage = [] }: Spending,
): Partial<Attempt> {
  return {
    costUsd: attempt.costUsd + (costUsd ?? 0),
    isCostUnknown: costUsd === null || attempt.isCostUnknown,
    isLowerBound: isLowerBound || attempt.isLowerBound,
    usage: [...(attempt.usage ?? []), ...usage],
  };
}

export function inStage(
  { stages = [] }: Attempt,
  kind: 'checking' | 'queued',
  from: number,
): Partial<Attempt> {
  return { stages: stages.at(-1)?.kind === kind ? stages : [...stages, { kind, from }] };
}

function hasFailedCheckOrReview({ checks, reviews }: Attempt): boolean {
  return (
    checks.some((it) => !it.passed && !it.isAdvisory) ||
    reviews.some(({ verdict }) => verdict === 'fail')
  );
}

export function resultOf(attempt: Attempt, isDone: boolean): AttemptResult {
  if (isDone) return 'done';
  if (attempt.result !== 'running') return attempt.result;
  return attempt.claimsDone || (attempt.number === undefined && hasFailedCheckOrReview(attempt))
    ? 'rejected'
    : 'progress';
}

/**
 * Closes an attempt. One that has no decision was cut short, unless it only ran the checks again
 * and they all finished.
 */
export function endAttempt(attempt: Attempt, to: number): Attempt {
  const { result, number, doing, checks, from } = attempt;
  if (result !== 'running') return { ...attempt, to, doing: undefined };
  const unknowns = attempt.agentUntil === undefined && { isCostUnknown: true, isTimeUnknown: true };
  if (number !== undefined || doing)
    return {
      ...attempt,
      to,
      doing: undefined,
      result: 'cut-short',
      reason: 'the run stopped',
      ...unknowns,
    };
  const until = Math.min(to, from + checks.reduce((sum, it) => sum + it.durationMs, 0));
  return hasFailedCheckOrReview(attempt)
    ? { ...attempt, to: until, result: 'rejected', reason: 'a check no longer passes' }
    : {
        ...attempt,
        to: until,
        result: 'done',
        reason: checks.every(({ passed }) => passed)
          ? 'the checks still pass'
          : 'a check failed that need not pass',
      };
}

export function afterAgent(
  { diffAt, ...attempt }: Attempt,
  event: EventOf<'agent.finished'>,
  source: Source | undefined,
): Partial<Attempt> {
  const { ending, summary, claim, files, fileCount, denials, problems = [], checkpoint } = event;
  const isCounted = ending.kind === 'finished' || isCrash(ending);
  const from = diffAt && 'from' in diffAt ? diffAt.from : '';
  const { pipelineId }: Partial<SourceFields> = source ?? {};
  const file = pipelineId && `runs/${pipelineId}/steps/${event.step}/attempt-${event.attempt}.diff`;
  return {
    ...withCost(attempt, event),
    agent: nameOfCaller(event),
    result:
      ending.kind === 'finished'
        ? attempt.result
        : !isCounted
          ? 'cut-short'
          : attempt.isCommand
            ? 'failed'
            : 'crashed',
    reason:
      ending.kind === 'finished'
        ? ''
        : `the ${attempt.isCommand ? 'command' : 'agent'} ${describeEnding(ending)}`,
    claimsDone: pipelineId !== undefined || claim?.complete,
    summary: attempt.isCommand && 'message' in ending ? ending.message : summary,
    output: event.output,
    secretFiles: event.secretFiles,
    files,
    fileCount,
    denials,
    remarks: [
      ...attempt.remarks,
      ...problems,
      ...(claim?.blockers ?? []).map((it) => `It needs: ${it}`),
    ],
    // An attempt of a pipeline that did not count has no diff: the next one has the same number,
    // and overwrites the file.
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
