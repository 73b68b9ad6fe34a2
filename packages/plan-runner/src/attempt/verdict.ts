import type { AgentResult } from '@ci/agent';
import { type Verdict } from '@ci/schema';
import { verdictSchema } from '@ci/schema/internal';

const MAX_ISSUES = 30;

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

/** The agent's verdict, if the agent finished normally and gave one. */
export function verdictOf({ ending, answer }: AgentResult): Verdict | undefined {
  const given = ending.kind === 'finished' ? verdictSchema.safeParse(answer).data : undefined;
  return given && { ...given, issues: given.issues.slice(0, MAX_ISSUES) };
}
