import { type Conclusion, OUTCOMES, plural, type StepOutline, unitOf } from '@ci/schema/internal';
import { isSettled, nameOf, type RunState } from '@ci/status/internal';

/** The run's conclusion, from those of the steps that this start took up. The worst one wins. Pure. */
export function conclude(
  { start, steps }: RunState,
  ended: Map<StepOutline, Conclusion>,
): Conclusion {
  const rank = ([, { outcome }]: [StepOutline, Conclusion]): number => OUTCOMES.indexOf(outcome);
  const [[step, worst] = []] = [...ended].sort((a, b) => rank(a) - rank(b));
  if (!step || !worst || (worst.outcome === 'completed' && !steps.every(isSettled))) {
    const hint = 'Look for a cycle, or a dependency on a step that does not exist.';
    return { outcome: 'error', reason: 'No step can start', hint };
  }
  if (!step.label || worst.outcome === 'interrupted') return worst;

  if (worst.outcome === 'completed') {
    const skipped = steps.filter(({ status }) => status === 'skipped').length;
    const done = `${plural(steps.length - skipped, unitOf(start?.source))} done`;
    return { outcome: 'completed', reason: skipped > 0 ? `${done}, ${skipped} skipped` : done };
  }
  const allow = [...new Set([...ended.values()].flatMap(({ needs }) => needs?.allow ?? []))];
  const needs = allow.length > 0 ? { ...worst.needs, allow } : worst.needs;
  return {
    ...worst,
    reason: `${step.label === step.id ? 'Step ' : ''}${nameOf(step)}. ${worst.reason}`,
    needs,
  };
}
