import { type Conclusion, OUTCOMES, plural, type StepOutline } from '@ci/schema';

/** Steps work on the project's own files, and so must take turns. */
export const STEPS_AT_ONCE = 1;

/**
 * Runs each step once all that it depends on is done, and gives the run's conclusion.
 * A step that ends badly holds back its dependents only.
 */
export async function schedule<Step extends Pick<StepOutline, 'id' | 'dependsOn'>>(
  steps: Step[],
  runStep: (step: Step) => Promise<Conclusion>,
): Promise<Conclusion> {
  const ended = new Map<string, Conclusion>();
  const isReady = ({ id, dependsOn }: Step): boolean =>
    !ended.has(id) && dependsOn.every((other) => ended.get(other)?.outcome === 'completed');

  for (let step = steps.find(isReady); step; step = steps.find(isReady)) {
    const conclusion = await runStep(step);
    ended.set(step.id, conclusion);
    if (conclusion.outcome === 'error' || conclusion.outcome === 'interrupted') break;
  }

  const rank = ({ outcome }: Conclusion): number => OUTCOMES.indexOf(outcome);
  const [worst] = [...ended.values()].sort((a, b) => rank(a) - rank(b));
  if (worst && (worst.outcome !== 'completed' || steps.length === 1)) return worst;
  if (worst && ended.size === steps.length) {
    return { outcome: 'completed', reason: `All ${plural(steps.length, 'step')} are done` };
  }
  const hint = 'Look for a cycle, or a dependency on a step that does not exist.';
  return { outcome: 'error', reason: 'No step can start', hint };
}
