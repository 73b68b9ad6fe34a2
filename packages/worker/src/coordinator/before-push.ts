import type { Git } from '@ci/git/internal';
import type { AttemptIo, AttemptSpec, Gate, StepWork } from '@ci/plan-runner/internal';
import type { GateFinding } from '@ci/schema';

/**
 * Takes what may not be pushed out of a step's files. They may be from a start without workers, or the user may have
 * edited them. Returns what the next agent is to be told of.
 */
export async function screenBeforePush({
  spec,
  io,
  place,
}: {
  spec: AttemptSpec;
  io: AttemptIo;
  place: StepWork;
}): Promise<GateFinding[] | undefined> {
  if (!spec.past.work) return undefined;
  await place.snapshot?.(`Before a job of ${spec.step.id}`);
  const { tree } = place;
  const findings = await place.screen(spec);
  if (place.tree === tree) return spec.past.gateFindings;
  io.emit({ type: 'gate.checked', step: spec.step.id, findings });
  return findings;
}

/** A checkpoint's tree, or the base's if that holds what may not be pushed. */
export async function findShippableTree(
  checkpoint: string,
  { git, gate, base }: { git: Git; gate: Gate; base: string },
): Promise<string> {
  const stops = await gate.screen({ git, from: base, to: checkpoint, prefix: '' });
  return (await git(['rev-parse', `${stops.length > 0 ? base : checkpoint}^{tree}`]))
    .toString()
    .trim();
}
