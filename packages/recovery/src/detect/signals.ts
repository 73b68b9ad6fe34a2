import { isRecord } from '@ci/schema';

/**
 * What the client has reported about itself, through its hooks and OSC 7501. Either source may be
 * missing.
 */
export interface Signals {
  /** The latest OSC report. */
  report?: { state: string; kind?: string; message: string };
  /** How the latest turn ended. `error` is the client's name for a failure. */
  ending?: { error?: string; message: string };
  hasBackgroundWork?: boolean;
  /** Whether the conversation has been compacted since its latest turn. */
  isCompacted?: boolean;
  /** Whether each of this turn's tool calls is still running, keyed by the call's id. */
  tools?: Record<string, boolean>;
}

/** The hooks that we listen to. The compaction hooks are left out, since they print on the screen. */
export const HOOKS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'Stop',
  'StopFailure',
];

const MAX_MESSAGE_LENGTH = 1000;

export function withReport(signals: Signals, body: string): Signals {
  const fields = new Map(
    body.split(':').map((it) => [it.split('=')[0], it.slice(it.indexOf('=') + 1)]),
  );
  // A report with an id is about a background task.
  if (fields.has('id')) return signals;
  const message = Buffer.from(fields.get('msg') ?? '', 'base64').toString();
  return {
    ...signals,
    report: { state: fields.get('state') ?? '', kind: fields.get('kind'), message },
  };
}

export function withHook(signals: Signals, payload: unknown): Signals {
  // A subagent's hooks, and a compaction's, carry an id of their own.
  if (!isRecord(payload) || payload.agent_id !== undefined) return signals;
  const { report, tools } = signals;
  const textOf = (key: string): string =>
    typeof payload[key] === 'string' ? payload[key].slice(0, MAX_MESSAGE_LENGTH) : '';
  const message = textOf('last_assistant_message');
  const tool = textOf('tool_use_id');
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return { report, isCompacted: payload.source === 'compact' };
    case 'UserPromptSubmit':
      return { report };
    case 'PreToolUse':
      // Hooks run concurrently, so a quick tool's end can arrive before its start.
      return { ...signals, tools: { [tool]: true, ...tools } };
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return { ...signals, tools: { ...tools, [tool]: false } };
    case 'Stop': {
      const tasks = payload.background_tasks;
      return {
        report,
        ending: { message },
        hasBackgroundWork: Array.isArray(tasks) && tasks.length > 0,
      };
    }
    case 'StopFailure':
      return { report, ending: { error: textOf('error') || 'unknown', message } };
    default:
      return signals;
  }
}
