import { COMMIT_HOOKS } from '@ci/git/internal';
import type { AttemptSpec } from '../model/attempt.js';
import type { Check, Checked } from '../model/check.js';
import { failuresAmong } from '../model/proof.js';

/** What people are shown in place of the hooks' script. */
const LABEL = 'commit hooks';

/** The check that runs the repository's commit hooks on work that is to land with this message. */
export function hooksCheck(
  { step, attempt, env, settings }: AttemptSpec,
  message: string,
  parent: string,
): Check {
  return {
    command: COMMIT_HOOKS,
    step: step.id,
    attempt,
    env: {
      ...env,
      CLAUDE_ITERATE_BRANCH: settings.branch ?? '',
      CLAUDE_ITERATE_PARENT: parent,
      CLAUDE_ITERATE_MESSAGE: message,
    },
    timeoutMs: step.policy.timeoutMs,
    index: 0,
    // The hooks' result depends on the message too.
    key: `${LABEL} ${message}`,
    after: '',
    retries: 0,
  };
}

export function isHooks({ command }: Check): boolean {
  return command === COMMIT_HOOKS;
}

/** The hooks' failure in a proof, under a readable name. Hooks that pass prove nothing, and are left out. */
export function findRefusal(checked: Checked[]): Checked[] {
  return failuresAmong(checked.filter(({ check }) => isHooks(check))).map(({ check, result }) => ({
    check: { ...check, command: LABEL },
    result: { ...result, command: LABEL },
  }));
}
