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

/** Something to tell the user, through any channel. */
export interface Notification {
  /**
   * The kind of event. `notifyEvents` cannot name `verification`, which is sent only when it has
   * `all`.
   */
  event: Exclude<(typeof NOTIFY_EVENTS)[number], 'all'> | 'verification';
  workspace: string;
  title: string;
  message: string;
}

const ITERATIONS_IN_A_MILESTONE = 10;

/** Whether a notification says how a run ended. That is the one notification that must arrive. */
export function isEnding({ event }: Notification): boolean {
  return event === 'completion' || event === 'error';
}

/** The notifications for one event of a run. Pure. */
export function notificationsFor(workspace: string, event: RunEvent): Notification[] {
  switch (event.type) {
    case 'run.started':
      return [
        notificationOf(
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
      const iteration = notificationOf(
        workspace,
        'iteration',
        `${unit} ${event.attempt}`,
        ...lines,
      );
      if (event.attempt % ITERATIONS_IN_A_MILESTONE !== 0) return [iteration];
      return [
        iteration,
        notificationOf(
          workspace,
          'iteration_milestone',
          `${event.attempt} iterations so far`,
          ...lines,
        ),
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

/**
 * The notification of a run's ending. Every outcome but `completed` is an error. An interrupt gets
 * none, since the user was there for it.
 */
export function endingNotification(
  workspace: string,
  { outcome, reason, hint, ...spent }: Conclusion & { costUsd: number; isLowerBound?: boolean },
): Notification | undefined {
  if (outcome === 'interrupted') return undefined;
  const cost = spent.costUsd > 0 ? `Cost: ${formatCost(spent)} (estimate)` : undefined;
  return notificationOf(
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
  return notificationOf(
    workspace,
    'verification',
    `review ${verdict}ed`,
    summary,
    ...issues.map((it) => `- ${it}`),
  );
}

/**
 * The notification of a change to the status file. It is worded as the agent's claim, and not as a
 * fact.
 */
export function statusNotification(workspace: string, claim: Claim): Notification {
  const { complete, phase, summary, blockers = [] } = claim;
  const stance = complete ? 'The agent claims that it is done.' : undefined;
  const needs = blockers.map((it) => `Needs: ${it}`);
  return notificationOf(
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

function notificationOf(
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
