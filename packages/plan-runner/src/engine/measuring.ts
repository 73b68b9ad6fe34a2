import type { EventOf } from '@ci/schema';
import type { Comparison, Measure, Measurement, Step } from '@ci/schema/internal';
import { measureOf } from '../model/check.js';
import type { CheckRunner } from '../model/check-runner.js';
import type { EventLog } from '../model/event-log.js';
import { stateOf } from '../model/event-log.js';
import type { Scales } from '../model/integrator.js';
import type { Job } from '../model/job.js';

type Purpose = EventOf<'measure.started'>['purpose'];

interface Parts {
  job: Job;
  recorder: EventLog;
  scales: Scales;
  signal: AbortSignal;
}

/**
 * Measures a tree, or two in pairs of runs, until the rule for that purpose has its answer. Each pair is recorded,
 * so that a later start goes on where this one was killed. Returns undefined if it was cut short.
 */
export async function takeMeasurement(
  { job, recorder, scales, signal }: Parts,
  step: Step,
  purpose: Purpose,
  trees: string[],
): Promise<Measurement | undefined> {
  // This is imported lazily, so that other runs do not wait for the library of statistics to load.
  const { judgeOpening, judgeResult, judgeTry } = await import('../model/gain-rule.js');
  const judge = { opening: judgeOpening, try: judgeTry, closing: judgeResult }[purpose];
  const { direction = 'minimize', target } = step.measure ?? {};
  const tree = trees.at(-1) ?? '';
  const checks = measureOf(job, step, stateOf(recorder.state, step));
  // Both trees get the dependencies that the agent has installed, since an edit of those would not land.
  const tasks = trees.map((it) => ({ tree: it, checks, installers: [step.key], forks: [] }));
  recorder.record({
    type: 'measure.started',
    step: step.id,
    purpose,
    key: [purpose, ...trees].join(' '),
  });

  async function readUntilJudged(runners: CheckRunner[]): Promise<Measurement | undefined> {
    for (;;) {
      const { hasVaried, readings } = stateOf(recorder.state, step).search ?? {};
      const pairs = readings?.values ?? [];
      const answer = judge(pairs, { direction, hasVaried });
      if ('verdict' in answer) {
        const own = pairs.map((it) => it.at(-1) ?? 0);
        const isAtTarget =
          target !== undefined && reaches({ direction, target }, purpose, own, answer);
        return { tree, comparison: answer, isAtTarget };
      }
      const values: number[] = [];
      let durationMs = 0;
      // In a random order, no pattern in the machine's speed can favour one tree.
      for (const [side, task] of Math.random() < 0.5
        ? tasks.entries()
        : [...tasks.entries()].reverse()) {
        const outcome = await runners.at(answer.isSwapped ? side - 1 : side)?.(task, { signal });
        const [result] = outcome?.results ?? [];
        if (!result) return undefined;
        const { value, ended, output, hasFailedSetup: isOfSetup } = result;
        if (value === undefined)
          return { tree, failure: { ended, output, isOfBest: task.tree !== tree, isOfSetup } };
        values[side] = value;
        durationMs += result.durationMs;
      }
      recorder.record({ type: 'measure.read', step: step.id, values, durationMs });
    }
  }

  const measurement = await scales.hold(tasks, readUntilJudged);
  if (measurement)
    recorder.record({ type: 'measure.finished', step: step.id, purpose, ...measurement });
  return measurement;
}

/**
 * Whether a measurement reaches the target. In the opening measurement every run must reach it, in a try the
 * confirmed figure must, and in the closing measurement one run is enough.
 */
function reaches(
  { direction, target }: Required<Pick<Measure, 'direction' | 'target'>>,
  purpose: Purpose,
  values: number[],
  { after }: Comparison,
): boolean {
  const isReached = (value: number): boolean =>
    direction === 'minimize' ? value <= target : value >= target;
  return {
    opening: values.every(isReached),
    try: isReached(after),
    closing: values.some(isReached),
  }[purpose];
}
