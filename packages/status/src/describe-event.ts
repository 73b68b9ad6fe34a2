import { basename } from 'node:path';
import { oneLine } from '@ci/files';
import {
  type Caller,
  clip,
  type Ending,
  type EventOf,
  formatCost,
  formatDuration,
  formatTime,
  labelOfAgent,
  listSome,
  plural,
  type RunEvent,
} from '@ci/schema';
import { describeChanged } from './describe-agents.js';
import { describeBranching } from './describe-branching.js';
import { describeInPipeline } from './describe-pipeline.js';
import { describeSearching } from './describe-search.js';
import type { EventLine } from './event-line.js';
import { describeEvidence } from './evidence.js';
import { hasManySteps, nameOf, type RunState, type StepState, sourceOfRun } from './run-state.js';

/** Describes an event, for a terminal or a log. Returns undefined for a bookkeeping event. */
export function describeEvent(event: RunEvent, run: RunState): EventLine | undefined {
  const { kind } = sourceOfRun(run);
  const id = hasManySteps(run) && 'step' in event ? event.step : undefined;
  const step = id === undefined ? undefined : run.steps.find((it) => it.id === id);
  const line =
    (step && describeStepEvent(event, step, run)) ??
    (kind === 'pipeline' ? describeInPipeline(event, step) : describeBranching(event, run)) ??
    describeSearching(event) ??
    describe(event, run);
  if (!line) return undefined;
  // Steps can run side by side, so each line is tagged with its step.
  const tag = step && line.tone !== 'heading' ? `[${step.id}] ` : '';
  return { ...line, text: oneLine(tag + line.text) };
}

/** Says how an agent ended, to follow its name: "The reviewer crashed: …". */
export function describeEnding(ending: Ending): string {
  switch (ending.kind) {
    case 'finished':
      return 'finished';
    case 'interrupted':
      return 'was interrupted';
    case 'over-budget':
      return 'used up its budget';
    case 'context-overflow':
      return 'ran out of context';
    case 'crash':
      return `crashed: ${ending.message}`;
    case 'timeout':
      return `timed out: ${ending.message}`;
    case 'outage':
      return `could not reach the service: ${ending.message}`;
    case 'usage-limit':
      return `met a usage limit: ${ending.message}`;
    case 'spend-limit':
      return `met a limit that does not reset by itself: ${ending.message}`;
    case 'fatal':
      return `cannot run: ${ending.message}`;
  }
}

/**
 * A suffix such as `, by codex:gpt-5`. The default agent is not named, unless the run chose an
 * agent or has used several.
 */
function describeCaller({ agent, model, worker }: Caller, { start, agents }: RunState): string {
  const isDefault =
    ['claude', 'custom'].includes(agent ?? '') &&
    !model &&
    agents.length < 2 &&
    !start?.options.agent;
  const by = !agent || isDefault ? '' : `, by ${labelOfAgent({ name: agent, model })}`;
  return `${by}${onWorker(worker)}`;
}

function onWorker(name: string | undefined): string {
  return name ? `, on ${name}` : '';
}

function describeStepEvent(event: RunEvent, step: StepState, run: RunState): EventLine | undefined {
  if (event.type === 'attempt.started') {
    const again = event.attempt > 1 ? `, attempt ${event.attempt}` : '';
    return { tone: 'heading', text: `${nameOf(step)}${again}${describeCaller(event, run)}` };
  }
  // These two lines say why a check that has just passed runs again.
  if (event.type === 'step.marked' && !event.checkpoint)
    return { tone: 'plain', text: `Ticked in ${basename(sourceOfRun(run).file ?? '')}` };
  if (event.type === 'check.finished' && step.status === 'completed') {
    const line = describeCheck(event);
    return { ...line, text: `${line.text}, on the final result` };
  }
  if (event.type !== 'step.finished' || event.outcome === 'interrupted') return undefined;
  if (event.outcome === 'completed') return { tone: 'good', text: `Done: ${event.reason}` };
  return { tone: 'bad', text: `Ended as ${event.outcome}: ${event.reason}` };
}

function describe(event: RunEvent, run: RunState): EventLine | undefined {
  const { maxIterations } = run.start ?? {};
  switch (event.type) {
    case 'run.started':
      return { tone: 'heading', text: `Running ${event.name}` };
    case 'step.reopened':
      return { tone: 'warning', text: `Reopened: ${event.reason}` };
    case 'step.added':
      return { tone: 'warning', text: `Added a step, since ${event.reason}` };
    case 'step.skipped':
      return { tone: 'plain', text: 'Skipped: its checks pass already' };
    case 'attempt.started': {
      const cap = maxIterations === undefined ? '' : ` of ${maxIterations}`;
      return {
        tone: 'heading',
        text: `Iteration ${event.attempt}${cap}${describeCaller(event, run)}`,
      };
    }
    case 'activity':
      if (event.kind === 'tool') return { tone: 'chatter', text: `→ ${event.text}` };
      return { tone: 'chatter', text: 'The agent says:', detail: event.text };
    case 'agent.finished':
      return describeWork(event, run);
    case 'baseline.started':
      return event.checkpoint ? { tone: 'heading', text: 'Before the first agent' } : undefined;
    case 'baseline.checked':
      return describeBaseline(event);
    case 'check.finished':
      return describeCheck(event);
    case 'concerns.found': {
      const messages = event.concerns.map(({ path, message }) => `${path}: ${message}`);
      if (messages.length === 0) return undefined;
      return { tone: 'warning', text: `Concern: ${listSome(messages, 1)}` };
    }
    case 'evidence.started':
      return { tone: 'chatter', text: 'Asking whether the checks can see the work' };
    case 'evidence.found': {
      const { evidence } = event;
      if (evidence.isMeasured) return undefined;
      return {
        tone: evidence.doubt ? 'plain' : 'good',
        text: `Evidence: ${describeEvidence(evidence)}`,
      };
    }
    case 'checks.compared':
      return {
        tone: 'plain',
        text:
          event.fixed.length > 0
            ? `There is no claim, but this failed before the work: ${listSome(event.fixed, 3)}`
            : 'There is no claim, and no check is known to have failed before the work',
      };
    case 'review.finished':
      return describeReview(event, run);
    case 'attempt.finished':
      return describeDecision(event, run);
    case 'note.received': {
      // A run with a pull request also gets notes from its reviewers and its CI.
      const label = run.start?.options.pr ? 'Note' : 'Your note';
      return { tone: 'plain', text: `${label}: ${clip(event.text, 200)}` };
    }
    case 'run.paused':
      return { tone: 'heading', text: 'Paused' };
    case 'run.resumed':
      return { tone: 'heading', text: 'Resumed' };
    case 'warning':
      return { tone: 'warning', text: event.message };
    case 'run.finished':
      return { tone: 'heading', text: `${event.outcome}: ${event.reason}`, detail: event.hint };
    default:
      return undefined;
  }
}

function describeCheck(event: EventOf<'check.finished'>): EventLine {
  const { command, passed, isAdvisory, isFlaky, output: detail } = event;
  const time = `${formatDuration(event.durationMs)}${onWorker(event.worker)}`;
  const check = event.isHidden ? 'Hidden check' : 'Check';
  if (isFlaky)
    return {
      tone: 'warning',
      text: `${check} is flaky, and passed on a retry: ${command}`,
      detail,
    };
  if (passed) return { tone: 'good', text: `${check} passed: ${command} (${time})`, detail };
  return {
    tone: isAdvisory ? 'warning' : 'bad',
    text: `${check} failed${isAdvisory ? ', and need not pass' : ''}: ${command} (${event.ended}, ${time})`,
    detail,
  };
}

function describeBaseline(event: EventOf<'baseline.checked'>): EventLine {
  const { command, passed, missing, isFlaky, ended, output: detail } = event;
  const time = formatDuration(event.durationMs);
  if (passed)
    return {
      tone: 'plain',
      text: `${isFlaky ? 'Flaky' : 'Passes'} before any work: ${command} (${time})`,
    };
  const how =
    missing === 'access'
      ? 'The sandbox denies the check a write'
      : missing
        ? 'The check cannot be found'
        : 'Already fails';
  const text = `${how} before any work: ${command} (${ended}, ${time})`;
  return { tone: missing ? 'warning' : 'plain', text, detail };
}

function describeWork(event: EventOf<'agent.finished'>, run: RunState): EventLine {
  const { ending, claim } = event;
  const facts = `${describeChanged(event)}; ${formatCost(event)}`;
  if (ending.kind !== 'finished') {
    return { tone: 'bad', text: `Agent ${describeEnding(ending)} (${facts})` };
  }
  const { completed, total } = claim?.progress ?? {};
  const progress = total === undefined ? 'not done yet' : `${completed}/${total} done`;
  const stance = isSearching(run)
    ? 'tried'
    : claim
      ? claim.complete
        ? 'claims done'
        : `reports ${progress}`
      : 'made no claim';
  const summary = event.summary ? `: ${clip(event.summary, 160)}` : '';
  const blockers = claim?.blockers?.length ? `. It needs: ${claim.blockers.join('; ')}` : '';
  return { tone: 'plain', text: `Agent ${stance}${summary} (${facts})${blockers}` };
}

function describeReview(
  { answer, ending, agent, worker }: EventOf<'review.finished'>,
  run: RunState,
): EventLine {
  const by = describeCaller({ agent, worker }, run);
  if (!answer)
    return { tone: 'bad', text: `No verdict${by}: the reviewer ${describeEnding(ending)}` };
  const summary = clip(answer.summary, 240);
  if (answer.verdict === 'pass') return { tone: 'good', text: `Review passed${by}: ${summary}` };
  return {
    tone: 'bad',
    text: `Review failed with ${plural(answer.issues.length, 'issue')}${by}: ${summary}`,
    detail: answer.issues.map((issue) => `- ${issue}`).join('\n'),
  };
}

function describeDecision(
  event: EventOf<'attempt.finished'>,
  run: RunState,
): EventLine | undefined {
  const { decision, time, nextAgent, unavailable } = event;
  switch (decision.kind) {
    case 'continue': {
      const takeover = nextAgent ? `. ${nextAgent} takes over` : '';
      return {
        tone: 'plain',
        text: `${isSearching(run) ? 'Not kept' : 'Not done'}: ${decision.reason}${takeover}`,
      };
    }
    case 'retry': {
      if (nextAgent && unavailable) {
        const { agent, until } = unavailable;
        const out = until ? `until ${formatTime(until)}` : 'until the next start';
        return { tone: 'warning', text: `${agent} is out ${out}, so ${nextAgent} takes over` };
      }
      const pause = formatDuration(Date.parse(decision.until) - Date.parse(time));
      return { tone: 'plain', text: `Trying again in ${pause}` };
    }
    case 'wait': {
      const whom = nextAgent ? `, for ${nextAgent}` : '';
      return { tone: 'plain', text: `Waiting until ${formatTime(decision.until)}${whom}` };
    }
    default:
      return undefined;
  }
}

function isSearching({ steps }: RunState): boolean {
  return steps.some(({ search }) => search && !search.ending);
}
