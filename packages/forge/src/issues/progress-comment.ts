import type { RunResult } from '@ci/plan-runner';
import { markdown } from '@ci/report/internal';
import { IterateError } from '@ci/schema';
import type { CommentPlace } from '../text/own-comment.js';

/** Our one comment on an issue. */
export function progressOf(number: number): CommentPlace {
  return { number, kind: 'progress', isIt: ({ kind }) => kind === 'progress' };
}

export function describeFailedStart({ message, hint }: IterateError): string {
  return `⚠️ The run could not start: ${markdown.reason(message)}\n\n${markdown.text(hint)}`;
}

/** Says that the remote has refused the push. No agent works on it again until someone replies. */
export function describeRefusal({ message, hint }: IterateError): string {
  return [
    `⚠️ The work could not be pushed. ${markdown.reason(message)}`,
    markdown.text(hint),
    'It is tried again when someone with write access replies here.',
  ].join('\n\n');
}

export function describeEnd({ outcome, reason, pullRequest }: RunResult): string {
  const why = markdown.reason(reason);
  const reply = 'When someone with write access replies here, the work carries on.';
  switch (outcome) {
    case 'completed':
      return `✅ This is done${pullRequest ? `, in #${pullRequest.number}` : ''}. ${why}`;
    case 'blocked':
      return `❓ The work is blocked. ${why}\n\n${reply}`;
    case 'interrupted':
      return '⏸️ The work was stopped before it finished.';
    case 'error':
      return `⚠️ The run ended with an error. ${why}`;
    case 'limit':
      return `⚠️ The run has met a limit. ${why}\n\nRaise it first. ${reply}`;
    default:
      return `❌ The run has ${outcome}. ${why}\n\n${reply}`;
  }
}
