import type { Ending } from '@ci/schema';
import { FAILURES } from './failures.js';
import { UPDATE_HINT } from './version.js';

/** The values of a result's `startup_failure_reason` for which the client says that a retry may succeed. */
const TRANSIENT_REASONS = [
  'org_verify_failed',
  'remote_settings_required_unavailable',
  'org_config_required_unavailable',
  'worktree_unverified',
];

const HINTS: Record<string, string | undefined> = {
  bypass_root: 'Run as an ordinary user, or grant what is needed with --allow instead.',
  cli_version_too_old: UPDATE_HINT,
  config_file_invalid: 'Mend that file or move it aside, then run it again.',
  gateway_signin_required: FAILURES['sign-in'].hint,
  org_signin_ended: FAILURES['sign-in'].hint,
  unknown_option: 'Correct claude.args in the config, or update Claude Code.',
};

/** For the other reasons, the client's own message says what is wrong. */
const OTHER_HINT = 'Run claude in a terminal, and see to what it says. Then run it again.';

/** The wording of the same failures in clients that give no `startup_failure_reason`. */
const WORDING: [reason: string, pattern: RegExp][] = [
  ['bypass_root', /--dangerously-skip-permissions cannot be used with root.*/],
  ['unknown_option', /^error: (unknown )?option .*/m],
  ['config_file_invalid', /^(Configuration error in|Claude configuration file at) .*/m],
];

/** The ending of a client that refused to start for the given reason. */
export function refusalFor(reason: string, message: string): Ending {
  if (TRANSIENT_REASONS.includes(reason)) return { kind: 'outage', message };
  return { kind: 'fatal', message, hint: HINTS[reason] ?? OTHER_HINT };
}

/** Finds a refusal to start that the client printed in place of a result. */
export function findRefusal(printed: string): Ending | undefined {
  for (const [reason, pattern] of WORDING) {
    const line = pattern.exec(printed)?.[0];
    if (line) return refusalFor(reason, line);
  }
  return undefined;
}
