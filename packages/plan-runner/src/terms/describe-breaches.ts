import { type Breach, IterateError } from '@ci/schema/internal';
import { UNREADABLE } from './find-breaches.js';

const MOST_LISTED = 20;

export function describeBreach({ kind, name, change }: Breach): string {
  if (kind === 'setting' && name === UNREADABLE) return `${name} was ${change}`;
  return `${kind === 'file' ? 'the protected file' : 'the setting'} ${name} was ${change}`;
}

/** The refusal of a start while these breaches stand. */
export function notAccepted(
  breaches: Breach[],
  { worktree, originals }: { worktree?: string; originals: string | false },
): IterateError {
  const lines = breaches.slice(0, MOST_LISTED).map((breach) => `  ${describeBreach(breach)}`);
  if (breaches.length > MOST_LISTED) lines.push(`  and ${breaches.length - MOST_LISTED} more`);
  const where = worktree ? ` in ${worktree}` : '';
  const copies = originals ? ` (the originals are in ${originals})` : '';
  return new IterateError(
    'CHANGES_NOT_ACCEPTED',
    ['How this run is checked changed while an agent was running:', ...lines].join('\n'),
    { hint: `Put it back${where}${copies}, or run again with --accept-changes to keep it.` },
  );
}
