import { IterateError, type Violation } from '@ci/schema';
import { UNREADABLE } from './find-violations.js';

const MAX_LISTED = 20;

export function describeViolation({ kind, name, change }: Violation): string {
  if (kind === 'setting' && name === UNREADABLE) return `${name} was ${change}`;
  return `${kind === 'file' ? 'the protected file' : 'the setting'} ${name} was ${change}`;
}

/** The error that refuses a start because of these violations. */
export function notAccepted(
  violations: Violation[],
  { worktree, originals }: { worktree?: string; originals?: string },
): IterateError {
  const lines = violations
    .slice(0, MAX_LISTED)
    .map((violation) => `  ${describeViolation(violation)}`);
  if (violations.length > MAX_LISTED) lines.push(`  and ${violations.length - MAX_LISTED} more`);
  const where = worktree ? ` in ${worktree}` : '';
  const copies = originals ? ` (the originals are in ${originals})` : '';
  return new IterateError(
    'CHANGES_NOT_ACCEPTED',
    ['How this run is checked changed while an agent was running:', ...lines].join('\n'),
    { hint: `Put it back${where}${copies}, or run again with --accept-changes to keep it.` },
  );
}
