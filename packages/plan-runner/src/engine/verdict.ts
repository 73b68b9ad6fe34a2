import type { AgentResult } from '@ci/agent';
import { type CheckResult, formatTime, type Verdict, verdictSchema } from '@ci/schema/internal';
import { fenced } from '../prompts/render.js';

const MOST_ISSUES = 30;

/** What a read-only agent is asked to answer with. */
export const VERDICT_JSON_SCHEMA = {
  type: 'object',
  properties: {
    verdict: { type: 'string', enum: ['pass', 'fail'] },
    summary: { type: 'string' },
    issues: { type: 'array', items: { type: 'string' } },
  } satisfies Record<keyof Verdict, unknown>,
  required: ['verdict', 'summary', 'issues'],
  additionalProperties: false,
};

/** The agent's verdict, if it ended well and gave one. */
export function verdictOf({ ending, answer }: AgentResult): Verdict | undefined {
  const given = ending.kind === 'finished' ? verdictSchema.safeParse(answer).data : undefined;
  return given && { ...given, issues: given.issues.slice(0, MOST_ISSUES) };
}

/** A verdict as Markdown, with the checks that went before it. */
export function formatReport(
  title: string,
  { verdict, summary, issues }: Verdict,
  checks: CheckResult[] = [],
): string {
  const describe = ({ passed, command, ended, output }: CheckResult): string =>
    passed
      ? `- Passed: \`${command}\``
      : `- Failed: \`${command}\` (${ended})\n\n${fenced(output)}\n`;
  const sections = [
    `# ${title}: ${verdict}`,
    formatTime(Date.now()),
    summary,
    ...(issues.length > 0 ? ['## Issues', issues.map((issue) => `- ${issue}`).join('\n')] : []),
    ...(checks.length > 0 ? ['## Checks', checks.map(describe).join('\n')] : []),
  ];
  return `${sections.join('\n\n').trimEnd()}\n`;
}
