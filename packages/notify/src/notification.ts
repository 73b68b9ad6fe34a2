import {
  type Claim,
  type Conclusion,
  clip,
  type EventOf,
  formatCost,
  isCrash,
  type NOTIFY_EVENTS,
  plural,
  type RunEvent,
  type Verdict,
} from '@ci/schema';

/** Something to tell the user, whichever way it goes. */
export interface Notification {
  /** `verification` is not one to filter by: it is sent when all events are. */
  event: Exclude<(typeof NOTIFY_EVENTS)[number], 'all'> | 'verification';
  workspace: string;
  title: string;
  message: string;
}

const ITERATIONS_IN_A_MILESTONE = 10;

/** Whether it tells how a run ended. Of all notifications, that is the one that must arrive. */
export function isEnding({ event }: Notification): boolean {
  return event === 'completion' || event === 'error';
}

/** What a run's event is worth telling. Pure. */
export function notificationsFor(workspace: string, event: RunEvent): Notification[] {
  switch (event.type) {
    case 'run.started':
      return [
        note(
          workspace,
          'execution_start',
          'started',
          ...event.steps.slice(0, 5).map(({ title }) => title),
        ),
      ];
    case 'agent.finished': {
      if (event.ending.kind !== 'finished' && !isCrash(event.ending)) return [];
      const lines = describeIteration(event);
      const unit = event.step === 'goal' ? 'iteration' : `step ${event.step}, attempt`;
      const iteration = note(workspace, 'iteration', `${unit} ${event.attempt}`, ...lines);
      if (event.attempt % ITERATIONS_IN_A_MILESTONE !== 0) return [iteration];
      return [
        iteration,
        note(workspace, 'iteration_milestone', `${event.attempt} iterations so far`, ...lines),
      ];
    }
    case 'review.finished':
      return event.answer ? [verdictNotification(workspace, event.answer)] : [];
    case 'run.finished':
      return [endingNotification(workspace, event)].filter((it) => it !== undefined);
    default:
      return [];
  }
}

/** Every ending but a completion is an error, except an interrupt: the user was there for that. */
export function endingNotification(
  workspace: string,
  { outcome, reason, hint, ...spent }: Conclusion & { costUsd: number; isLowerBound?: boolean },
): Notification | undefined {
  if (outcome === 'interrupted') return undefined;
  const cost = spent.costUsd > 0 ? `Cost: ${formatCost(spent)} (estimate)` : undefined;
  return note(
    workspace,
    outcome === 'completed' ? 'completion' : 'error',
    outcome,
    clip(reason, 600),
    hint,
    cost,
  );
}

/** A reviewer's verdict, with its issues. */
export function verdictNotification(
  workspace: string,
  { verdict, summary, issues }: Verdict,
): Notification {
  return note(
    workspace,
    'verification',
    `review ${verdict}ed`,
    summary,
    ...issues.map((it) => `- ${it}`),
  );
}

/** A change of the status file. It is the agent's word, and is worded as such. */
export function statusNotification(workspace: string, claim: Claim): Notification {
  const { complete, phase, summary, blockers = [] } = claim;
  const stance = complete ? 'The agent claims that it is done.' : undefined;
  const needs = blockers.map((it) => `Needs: ${it}`);
  return note(
    workspace,
    'status_update',
    'status',
    stance,
    describeProgress(claim),
    phase && `Phase: ${phase}`,
    summary,
    ...needs,
  );
}

function note(
  workspace: string,
  event: Notification['event'],
  title: string,
  ...lines: (string | undefined)[]
): Notification {
  return {
    event,
    workspace,
    title: `${workspace}: ${title}`,
    message: lines.filter(Boolean).join('\n'),
  };
}

function describeIteration({
  ending,
  summary,
  claim,
  fileCount,
}: EventOf<'agent.finished'>): (string | undefined)[] {
  const trouble = 'message' in ending ? `It ended badly: ${ending.message}` : undefined;
  return [trouble, summary, describeProgress(claim), `${plural(fileCount, 'file')} changed.`];
}

function describeProgress(claim: Claim | undefined): string | undefined {
  const { completed, total } = claim?.progress ?? {};
  return total === undefined ? undefined : `${completed}/${total} done.`;
}
