import type { GraphNode } from '@ci/backlog';
import { byPriority } from '@ci/backlog/internal';
import type { Conclusion } from '@ci/schema';
import type { Answers } from './answers.js';
import { type Board, chooseStart } from './choose-start.js';

/** A step's right to be one of the steps that work at once. A step holds its turn when it starts. */
export interface Turn {
  /** Gives the turn to another step while this step waits for an agent. */
  release(this: void): void;
  /** Gives the turn to another step while this step's work is proven, or waits to land. */
  standBy(this: void): void;
  /** Waits to get a turn back, ahead of the steps that have not started. */
  reclaim(): Promise<void>;
  /** Whether any of the step's dependencies is not done yet. */
  isAhead(): boolean;
  /** Stands by until the step's dependencies have ended, and returns whether they are all done. */
  awaitDependencies(): Promise<boolean>;
  /** Keeps any other step from starting. */
  endRun(): void;
}

/**
 * Starts the steps that {@link chooseStart} chooses, and returns their conclusions. A step that returns no
 * conclusion counts as not started. A step that ends badly holds back only its dependents, and starts again if
 * the user answers it with a note. If a step throws, the running steps finish first.
 */
export async function schedule<Step extends GraphNode>(
  steps: Step[],
  {
    atOnce,
    ahead,
    answers,
  }: Pick<Board<Step>, 'atOnce' | 'ahead'> & { answers?: Pick<Answers, 'listen' | 'take'> },
  runStep: (step: Step, turn: Turn) => Promise<Conclusion | undefined>,
): Promise<Map<Step, Conclusion>> {
  const unstarted = byPriority(steps, atOnce);
  const ended = new Map<Step, Conclusion>();
  const done = new Set<string>();
  const running = new Map<string, Promise<void>>();
  const [working, standingBy] = [new Set<Step>(), new Set<Step>()];
  const returning = new Map<Step, () => void>();
  const stuck = new Map<Step, Conclusion>();
  const thrown: unknown[] = [];
  let isEnding = false;

  function fillTurns(): void {
    for (const [step, conclusion] of isEnding ? [] : stuck) {
      if (!answers?.take(step, conclusion)) continue;
      stuck.delete(step);
      ended.delete(step);
      unstarted.unshift(step);
    }
    for (;;) {
      const counts = { working: working.size, standingBy: standingBy.size };
      const step = chooseStart({
        unstarted: isEnding ? [] : unstarted,
        returning: [...returning.keys()],
        ...counts,
        done,
        atOnce,
        ahead,
      });
      if (!step) return;
      working.add(step);
      standingBy.delete(step);
      const resume = returning.get(step);
      returning.delete(step);
      if (resume) resume();
      else {
        unstarted.splice(unstarted.indexOf(step), 1);
        running.set(step.id, start(step));
      }
    }
  }

  function release(step: Step): void {
    working.delete(step);
    standingBy.delete(step);
    fillTurns();
  }

  function turnOf(step: Step): Turn {
    const isAhead = (): boolean => step.dependsOn.some((id) => !done.has(id));
    function standBy(): void {
      working.delete(step);
      standingBy.add(step);
      fillTurns();
    }
    return {
      release: () => release(step),
      standBy,
      async reclaim() {
        if (working.has(step)) return;
        await new Promise<void>((resume) => {
          returning.set(step, resume);
          fillTurns();
        });
      },
      isAhead,
      async awaitDependencies() {
        if (!isAhead()) return true;
        standBy();
        await Promise.all(step.dependsOn.flatMap((id) => running.get(id) ?? []));
        return !isAhead();
      },
      endRun() {
        isEnding = true;
      },
    };
  }

  async function start(step: Step): Promise<void> {
    try {
      const conclusion = await runStep(step, turnOf(step));
      if (conclusion) ended.set(step, conclusion);
      if (!conclusion) unstarted.unshift(step);
      else if (conclusion.outcome === 'completed') done.add(step.id);
      else stuck.set(step, conclusion);
    } catch (error) {
      thrown.push(error);
      isEnding = true;
    }
    running.delete(step.id);
    release(step);
  }

  answers?.listen(fillTurns);
  fillTurns();
  while (running.size > 0) await Promise.all(running.values());
  answers?.listen(undefined);
  if (thrown.length > 0) throw thrown[0];
  return ended;
}
