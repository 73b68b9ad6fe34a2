import type { Denial } from '@ci/schema';
import type { AgentActivity } from '../agent.js';
import { describeCall, toDenial } from '../rules.js';
import type { Message, ResultMessage } from './messages.js';

/** What the stream has said so far that bears on how the agent ended. */
export interface Transcript {
  hasStarted: boolean;
  /** The latest result. Each turn has one, and background work that ends begins another turn. */
  result?: ResultMessage;
  isInTurn: boolean;
  /** The ids of the background tasks that are open. */
  tasks: string[];
  /** The denials of all turns so far. */
  denials: Denial[];
  /** The `error` field of the main agent's latest message, such as `billing_error`. */
  error?: string;
  /** Set while the latest rate-limit event is a rejection. */
  limit?: { resetsAt?: number; needsCredits: boolean };
}

export const EMPTY_TRANSCRIPT: Transcript = {
  hasStarted: false,
  isInTurn: false,
  tasks: [],
  denials: [],
};

export function addToTranscript(before: Transcript, message: Message): Transcript {
  const transcript = { ...before, hasStarted: true };
  switch (message.type) {
    case 'result': {
      const added = (message.permission_denials ?? []).map((it) =>
        toDenial(it.tool_name, it.tool_input),
      );
      const denials = new Map([...before.denials, ...added].map((it) => [it.call, it]));
      return { ...transcript, result: message, isInTurn: false, denials: [...denials.values()] };
    }
    case 'assistant':
      return message.parent_tool_use_id
        ? transcript
        : { ...transcript, isInTurn: true, error: message.error };
    case 'rate_limit_event': {
      // Healthy runs get this event too, with `allowed` or `allowed_warning`.
      const { status, resetsAt, errorCode } = message.rate_limit_info;
      const needsCredits = errorCode === 'credits_required';
      return {
        ...transcript,
        limit: status === 'rejected' ? { resetsAt, needsCredits } : undefined,
      };
    }
    case 'system':
      return message.subtype === 'init'
        ? { ...transcript, isInTurn: true }
        : { ...transcript, tasks: tasksAfter(before.tasks, message) };
    case 'stream_event':
      return transcript;
  }
}

/** Whether the agent has ended a turn without error, and open background work will wake it again. */
export function isWaiting({ result, isInTurn, tasks }: Transcript): boolean {
  return result !== undefined && !result.is_error && !isInTurn && tasks.length > 0;
}

function tasksAfter(open: string[], message: Extract<Message, { type: 'system' }>): string[] {
  const { subtype, tasks = [], task_id: id = '', ambient, is_backgrounded } = message;
  switch (subtype) {
    case 'background_tasks_changed':
      return tasks.flatMap((task) => (task.ambient ? [] : (task.task_id ?? '')));
    // Older clients report only each task's start and end.
    case 'task_started':
      return ambient || is_backgrounded === false ? open : [...open, id];
    case 'task_notification':
      return open.filter((it) => it !== id);
    default:
      return open;
  }
}

/** Extracts the activities to show the user from a message. */
export function activitiesOf(message: Message): AgentActivity[] {
  if (message.type === 'system' && message.apiKeySource === 'ANTHROPIC_API_KEY') {
    const text =
      'ANTHROPIC_API_KEY is set, so billing is metered, not by subscription. --max-cost caps it. To use a subscription, run: unset ANTHROPIC_API_KEY';
    return [{ kind: 'notice', text }];
  }
  if (message.type !== 'assistant') return [];
  return (message.message?.content ?? []).flatMap(
    ({ type, text, name, input }): AgentActivity[] => {
      if (type === 'tool_use' && name) return [{ kind: 'tool', text: describeCall(name, input) }];
      return type === 'text' && text ? [{ kind: 'text', text }] : [];
    },
  );
}
