import type { Protection } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import type { ProtectedFolder } from '../model/place.js';

/**
 * Returns a test for the files that the run's agents may have added. Agents may go on editing those
 * in every later start.
 */
export async function findNewFiles(
  { checkpoints }: ProtectedFolder,
  { steps, start, branch }: RunState,
  agreed: Protection | undefined,
): Promise<(path: string) => boolean> {
  const [first] = steps
    .filter(({ firstCheckpoint }) => firstCheckpoint)
    .sort((a, b) => Date.parse(a.begunAt ?? '') - Date.parse(b.begunAt ?? ''));
  const base = start?.branch ? branch?.base : first?.firstCheckpoint;
  if (!base) return () => false;
  const original = await checkpoints.versionsAt(await checkpoints.orOpening(base));
  // In place, a file that no agent has touched is one that the user has added since.
  const areAllKnown = !start?.branch && steps.every((it) => it.touched && it.stage !== 'agent');
  const touched = new Set(steps.flatMap((it) => it.touched ?? []));
  return (path) =>
    !original.has(path) &&
    !Object.hasOwn(agreed?.files ?? {}, path) &&
    (!areAllKnown || touched.has(path));
}
