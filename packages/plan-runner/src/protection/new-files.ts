import type { Protection } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import { inOrderBegun } from '../model/event-log.js';
import type { ProtectedFolder } from '../model/place.js';

/**
 * Returns a test for the files that the agents of unfinished steps may have added. Those agents may go
 * on editing them in every later start. `base` is the commit that a step's worktree began from.
 */
export async function findNewFiles(
  { checkpoints }: ProtectedFolder,
  { steps, start }: RunState,
  { agreed, base: ofWorktree }: { agreed?: Protection; base?: string },
): Promise<(path: string) => boolean> {
  const open = steps.length > 1 ? steps.filter(({ status }) => status !== 'completed') : steps;
  const [first] = inOrderBegun(open);
  const base = ofWorktree ?? first?.firstCheckpoint;
  if (!base) return () => false;
  const original = await checkpoints.versionsAt(await checkpoints.orOpening(base));
  // In place, a file that none of those agents has touched was added by the user or by a finished step.
  const areAllKnown = !start?.branch && open.every((it) => it.touched && it.stage !== 'agent');
  const touched = new Set(open.flatMap((it) => it.touched ?? []));
  return (path) =>
    !original.has(path) &&
    !Object.hasOwn(agreed?.files ?? {}, path) &&
    (!areAllKnown || touched.has(path));
}
