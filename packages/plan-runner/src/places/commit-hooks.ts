import { COMMIT_HOOKS } from '@ci/git/internal';
import type { CheckResult } from '@ci/schema';
import type { AttemptSpec } from '../model/attempt.js';
import type { Check, CheckListener } from '../model/check.js';

const LABEL = 'commit hooks';

/**
 * Runs the repository's commit hooks as one more check of a proof. Passing hooks prove nothing, so
 * only a failure is reported.
 */
export class CommitHooks {
  /** The check that runs the hooks. Empty unless the user has turned hooks on. */
  readonly checks: Check[] = [];

  constructor(
    { step, attempt, env, settings }: AttemptSpec,
    commit?: { message: string; parent: string },
  ) {
    if (!commit || !settings.commit.hooks) return;
    this.checks.push({
      command: COMMIT_HOOKS,
      step: step.id,
      attempt,
      env: {
        ...env,
        CLAUDE_ITERATE_BRANCH: settings.branch ?? '',
        CLAUDE_ITERATE_PARENT: commit.parent,
        CLAUDE_ITERATE_MESSAGE: commit.message,
      },
      timeoutMs: step.policy.timeoutMs,
      index: 0,
      // The hooks' result depends on the message too.
      key: `${LABEL} ${commit.message}`,
      after: '',
      retries: 0,
    });
  }

  /**
   * A proof's results as the run records them: passing hooks are left out, and failing hooks get a
   * readable label.
   */
  show(results: CheckResult[]): CheckResult[] {
    return results.flatMap((it) =>
      !this.#isOwn(it) ? it : it.passed ? [] : { ...it, command: LABEL },
    );
  }

  /** Wraps a listener so that it is not called for the hooks. */
  without(listener: CheckListener): CheckListener {
    return {
      started: (check) => (this.#isOwn(check) ? undefined : listener.started(check)),
      finished: (check, result) =>
        this.#isOwn(check) ? undefined : listener.finished(check, result),
    };
  }

  /**
   * Tells the listener if the hooks failed in the final results. An earlier failure may only have
   * rewritten a file.
   */
  report(results: CheckResult[], listener: CheckListener): void {
    const [check] = this.checks;
    const [refusal] = this.show(results.filter((it) => this.#isOwn(it)));
    if (!check || !refusal) return;
    listener.started({ ...check, command: LABEL });
    listener.finished(check, refusal);
  }

  #isOwn({ command }: { command: string }): boolean {
    return command === this.checks[0]?.command;
  }
}
