import { digestText } from '@ci/files';
import { COMMIT_HOOKS } from '@ci/sandbox/internal';
import type { CheckResult } from '@ci/schema';
import type { AttemptSpec } from '../model/attempt.js';
import type { Check, CheckListener } from '../model/check.js';

const LABEL = 'commit hooks';

/** The repository's commit hooks, as one more check of a proof. They prove nothing, so they are seen only if they refuse. */
export class CommitHooks {
  /** Empty unless the user has asked for them. */
  readonly checks: Check[];

  constructor(
    { step, attempt, env, settings }: AttemptSpec,
    commit: { message: string; parent: string },
  ) {
    const check = {
      // A result is remembered by its tree and its command, and this one depends on the message too.
      command: `${COMMIT_HOOKS}# ${digestText(commit.message)}`,
      step: step.id,
      attempt,
      env: {
        ...env,
        CLAUDE_ITERATE_BRANCH: settings.branch ?? '',
        CLAUDE_ITERATE_PARENT: commit.parent,
        CLAUDE_ITERATE_MESSAGE: commit.message,
      },
      timeoutMs: step.policy.timeoutMs,
      list: [],
      index: 0,
      retries: 0,
    };
    this.checks = settings.commit.hooks ? [check] : [];
  }

  /** A proof's results, as the run is to know them. */
  show(results: CheckResult[]): CheckResult[] {
    return results.flatMap((it) =>
      !this.#isOwn(it) ? it : it.passed ? [] : { ...it, command: LABEL },
    );
  }

  /** A listener that hears nothing of the hooks while they run. */
  without(listener: CheckListener): CheckListener {
    return {
      started: (check) => (this.#isOwn(check) ? undefined : listener.started(check)),
      finished: (check, result) =>
        this.#isOwn(check) ? undefined : listener.finished(check, result),
    };
  }

  /** Tells the listener if the hooks have refused in the end. They may first have failed by rewriting a file. */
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
