import type { Conclusion, Outcome } from '@ci/schema/internal';
import { type GraphNode, ReadyQueue } from './graph.js';

/** These would meet any other step too, so after one of them no more are started. */
const ENDS_THE_RUN: Outcome[] = ['error', 'interrupted', 'limit'];

/**
 * Starts each step the moment that all it depends on is done, and gives how those that started ended.
 * A step that ends badly holds back its dependents only. If one throws, the others finish first.
 */
export async function schedule<Step extends GraphNode>(
  steps: Step[],
  atOnce: number,
  runStep: (step: Step) => Promise<Conclusion>,
): Promise<Map<Step, Conclusion>> {
  const queue = new ReadyQueue(steps, atOnce);
  const ended = new Map<Step, Conclusion>();
  const running = new Set<Promise<void>>();
  const thrown: unknown[] = [];
  let mayStart = true;

  async function start(step: Step): Promise<void> {
    try {
      const conclusion = await runStep(step);
      ended.set(step, conclusion);
      if (conclusion.outcome === 'completed') queue.finish(step);
      if (ENDS_THE_RUN.includes(conclusion.outcome)) mayStart = false;
    } catch (error) {
      thrown.push(error);
      mayStart = false;
    }
  }

  for (;;) {
    const step = mayStart && running.size < atOnce ? queue.take() : undefined;
    if (step) {
      const task: Promise<void> = start(step).finally(() => running.delete(task));
      running.add(task);
    } else if (running.size > 0) await Promise.race(running);
    else if (thrown.length > 0) throw thrown[0];
    else return ended;
  }
}
