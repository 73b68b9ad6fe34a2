import type { GraphNode } from '@ci/backlog';
import { ReadyQueue } from '@ci/backlog/internal';
import type { Conclusion } from '@ci/schema';

/** A step's right to be one of the steps that work at once. A step holds its turn when it starts. */
export interface Turn {
  /** Gives the turn to another step while this step only waits. */
  release(this: void): void;
  /** Waits to get a turn back, ahead of the steps that have not started. */
  reclaim(): Promise<void>;
  /** Keeps any other step from starting. */
  endRun(): void;
}

/**
 * Starts each step as soon as its dependencies are done, and returns the conclusions of the steps
 * that started. A step that ends badly holds back only its dependents. If a step throws, the
 * running steps finish first.
 */
export async function schedule<Step extends GraphNode>(
  steps: Step[],
  atOnce: number,
  runStep: (step: Step, turn: Turn) => Promise<Conclusion>,
): Promise<Map<Step, Conclusion>> {
  const queue = new ReadyQueue(steps, atOnce);
  const ended = new Map<Step, Conclusion>();
  const running = new Set<Promise<void>>();
  const working = new Set<Step>();
  const returning: { step: Step; resume: () => void }[] = [];
  const thrown: unknown[] = [];
  let mayStart = true;

  function fillTurns(): void {
    while (working.size < atOnce) {
      const waiting = returning.shift();
      const step = waiting?.step ?? (mayStart ? queue.take() : undefined);
      if (!step) return;
      working.add(step);
      if (waiting) waiting.resume();
      else {
        const task: Promise<void> = start(step).finally(() => running.delete(task));
        running.add(task);
      }
    }
  }

  async function start(step: Step): Promise<void> {
    function release(): void {
      if (working.delete(step)) fillTurns();
    }
    async function reclaim(): Promise<void> {
      if (working.has(step)) return;
      await new Promise<void>((resume) => {
        returning.push({ step, resume });
        fillTurns();
      });
    }
    function endRun(): void {
      mayStart = false;
    }
    try {
      const conclusion = await runStep(step, { release, reclaim, endRun });
      ended.set(step, conclusion);
      if (conclusion.outcome === 'completed') queue.finish(step);
    } catch (error) {
      thrown.push(error);
      mayStart = false;
    }
    working.delete(step);
    fillTurns();
  }

  fillTurns();
  while (running.size > 0) await Promise.all(running);
  if (thrown.length > 0) throw thrown[0];
  return ended;
}
