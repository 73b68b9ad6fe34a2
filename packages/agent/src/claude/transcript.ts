import type { AgentActivity } from '../agent.js';
import type { Message, ResultMessage } from './messages.js';

/** What the stream has said so far that bears on how the agent ended. */
export interface Transcript {
  result?: ResultMessage;
  /** The `error` field of the latest assistant message, such as `billing_error`. */
  error?: string;
  /** Set while the latest word on usage is a refusal. */
  limit?: { resetsAt?: number };
}

export function addToTranscript(transcript: Transcript, message: Message): Transcript {
  switch (message.type) {
    case 'result':
      return { ...transcript, result: message };
    case 'assistant':
      return { ...transcript, error: message.error };
    case 'rate_limit_event': {
      // Healthy runs get this event too, with `allowed` or `allowed_warning`.
      const { status, resetsAt } = message.rate_limit_info;
      return { ...transcript, limit: status === 'rejected' ? { resetsAt } : undefined };
    }
    case 'system':
      return transcript;
  }
}

/** What a watcher would want to see of a message. */
export function activitiesOf(message: Message): AgentActivity[] {
  if (message.type === 'system' && message.apiKeySource === 'ANTHROPIC_API_KEY') {
    const text =
      'ANTHROPIC_API_KEY is set, so billing is metered, not by subscription. --max-cost caps it.';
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

/** `Bash npm test`, `Edit /project/sum.js`. */
export function describeCall(tool: string, input: Record<string, unknown> = {}): string {
  const subject = ['command', 'file_path', 'pattern', 'url', 'query', 'description']
    .map((key) => input[key])
    .find((value) => typeof value === 'string');
  return subject ? `${tool} ${subject}` : tool;
}
