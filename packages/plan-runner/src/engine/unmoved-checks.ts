import { isSameFailure } from '@ci/files/internal';
import { type CheckResult, type Conclusion, listSome } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import type { Candidate } from '../model/attempt.js';
import { isTry } from '../model/proof.js';
import type { Settings } from '../model/settings.js';

const ASKS_TO_MEND =
  /\b(pass(es|ing)?|green|fail(s|ing|ures?)?|broken|red)\b|\b(fix|repair|mend)\b.{0,30}\b(tests?|checks?|lint\w*|build|ci|type\w*)\b/i;

/**
 * The detected checks that finished work has left failing just as they did before it. Unless the task is to mend
 * them, their cause lies outside the work, and another agent would be paid in vain.
 */
export function findUnmoved(
  step: Step,
  { work, checks }: Candidate,
  {
    settings,
    baseline = [],
    clean,
  }: { settings: Settings; baseline?: CheckResult[]; clean: (text: string) => string },
): string[] {
  const isFinished = work.worked && (work.claim?.complete ?? isTry(step.policy));
  if (!settings.hasDetectedChecks || !isFinished || ASKS_TO_MEND.test(step.task)) return [];
  const isUnmoved = ({ command, output }: CheckResult): boolean =>
    baseline.some(
      (it) => !it.passed && it.command === clean(command) && isSameFailure(it.output, output),
    );
  return checks
    .filter((it) => !it.passed && settings.checks.includes(it.command) && isUnmoved(it))
    .map(({ command }) => command);
}

export function explainUnmovedChecks(
  unmoved: string[],
  { checks, sandbox }: Pick<Settings, 'checks' | 'sandbox'>,
): Conclusion {
  const others = checks.filter((it) => !unmoved.includes(it));
  const ofSandbox = sandbox ? ' If it passes in your own shell, give --no-sandbox.' : '';
  return {
    outcome: 'blocked',
    reason: `${listSome(
      unmoved.map((it) => `\`${it}\``),
      3,
    )} failed before any work, and still fails in the same way`,
    hint: `The work is kept. Choose the checks with --check, or give what is lacking with --setup.${ofSandbox} To have an agent mend the failure, run it again as it was.`,
    needs: others.length > 0 ? { checks: others } : undefined,
  };
}
