import { IterateError, plural } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import { hiddenCheckLabel } from '@ci/workspace/internal';
import type { SourcedSettings } from '../model/settings.js';

/**
 * The commands of the hidden checks, by their labels. `unstored` is the run, if no file of hidden
 * checks was found for it.
 * @throws IterateError if that run had hidden checks, which would otherwise be dropped in silence.
 */
export function labelHiddenChecks(
  name: string,
  { value = [], source }: SourcedSettings['hiddenChecks'],
  unstored?: RunState,
): Record<string, string> {
  const had = unstored?.start?.hiddenChecks ?? 0;
  if (had > 0 && value.length === 0 && source !== 'option') {
    throw new IterateError(
      'NO_HIDDEN_CHECKS',
      `Workspace '${name}' has ${plural(had, 'hidden check')}, kept outside the project, and not found here`,
      { hint: 'Give them again with --hidden-check, or drop them with --no-hidden-check.' },
    );
  }
  return Object.fromEntries([...new Set(value)].map((it, index) => [hiddenCheckLabel(index), it]));
}
