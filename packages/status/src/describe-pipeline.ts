import {
  clip,
  type EventOf,
  formatCost,
  formatDuration,
  listSome,
  plural,
  type RunEvent,
} from '@ci/schema';
import { describeChanged } from './describe-agents.js';
import type { EventLine } from './event-line.js';
import type { StepState } from './run-state.js';

const ISOLATION = { bubblewrap: 'isolated by bubblewrap', copy: 'with mounts as copies' };

/** Describes the events that only a pipeline has, or that read differently in one. */
export function describeInPipeline(
  event: RunEvent,
  step: StepState | undefined,
): EventLine | undefined {
  switch (event.type) {
    case 'run.started': {
      if (event.source.kind !== 'pipeline') return undefined;
      const { pipelineId, folder, isolation } = event.source;
      return {
        tone: 'heading',
        text: `Running ${event.name} as ${pipelineId} in ${folder}, ${ISOLATION[isolation]}`,
      };
    }
    case 'folder.prepared':
      if (event.kept)
        return { tone: 'plain', text: `Starting clean. The last folder is kept as ${event.kept}` };
      return {
        tone: 'chatter',
        text: `Prepared ${event.path} in ${formatDuration(event.durationMs)}`,
      };
    case 'agent.finished':
      return describeWork(event, step?.isCommand);
    case 'attempt.faulted':
      return { tone: 'bad', text: `It does not count: ${event.problem}` };
    case 'step.delivered': {
      const { files, count } = event.changes;
      const parts = [
        event.artifacts.length > 0 &&
          `stored ${listSome(
            event.artifacts.map(({ name }) => name),
            5,
          )}`,
        count > 0 &&
          `wrote ${plural(count, 'file')} back: ${listSome(
            files.map(({ path }) => path),
            3,
            count,
          )}`,
      ].filter(Boolean);
      return parts.length > 0
        ? { tone: 'good', text: `Handed over: ${parts.join('; ')}` }
        : undefined;
    }
    default:
      return undefined;
  }
}

function describeWork(event: EventOf<'agent.finished'>, isCommand = false): EventLine | undefined {
  const { ending, summary } = event;
  if (ending.kind === 'finished') {
    const cost = isCommand ? '' : `; ${formatCost(event)}`;
    return {
      tone: 'plain',
      text: `${isCommand ? 'Command' : 'Agent'} finished${summary && `: ${clip(summary, 160)}`} (${describeChanged(event)}${cost})`,
    };
  }
  if (!isCommand) return undefined;
  return {
    tone: 'bad',
    text:
      'message' in ending
        ? `Command failed: ${clip(ending.message, 400)}`
        : 'Command was interrupted',
  };
}
