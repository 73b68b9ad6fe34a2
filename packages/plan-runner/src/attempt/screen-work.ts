import type { GateFinding, Work } from '@ci/schema';
import type { Attempt } from './attempt.js';

/** Puts a step's work through the gate, and records what that finds. */
export async function screenWork(
  { spec, io, place }: Pick<Attempt, 'spec' | 'io'> & { place: Pick<Attempt['place'], 'screen'> },
  work?: Work,
): Promise<GateFinding[]> {
  const findings = await place.screen(spec, work);
  if (findings.length > 0 || spec.past.gateFindings?.length)
    io.emit({ type: 'gate.checked', step: spec.step.id, findings });
  return findings;
}
