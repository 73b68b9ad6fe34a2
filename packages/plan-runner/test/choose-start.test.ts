import { setImmediate as tick } from 'node:timers/promises';
import type { GraphNode } from '@ci/backlog';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Board, chooseStart } from '../src/engine/choose-start.js';
import { schedule } from '../src/engine/schedule.js';

const SEEDED = { seed: 33, numRuns: 500 };

/** Each step depends on some of the three before it, so that long chains are common. */
const graphs = fc
  .array(fc.subarray([1, 2, 3]), { minLength: 1, maxLength: 12, size: 'max' })
  .map((all) =>
    all.map((back, at) => ({
      id: String(at),
      dependsOn: back.filter((it) => it <= at).map((it) => String(at - it)),
    })),
  );

const STANDINGS = [
  'unstarted',
  'done',
  'claimed',
  'claimed',
  'claimed',
  'working',
  'returning',
  'ended',
] as const;

const boards = fc
  .record({
    nodes: graphs,
    drawn: fc.array(fc.constantFrom(...STANDINGS), { minLength: 12, maxLength: 12 }),
    atOnce: fc.integer({ min: 1, max: 4 }),
    affordable: fc.constantFrom(0, 2, 4, Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY),
    isAhead: fc.boolean(),
  })
  .map(({ nodes, drawn, atOnce, affordable, isAhead }) => {
    const those = (standing: string) => nodes.filter((_, at) => drawn[at] === standing);
    const claims = new Map(those('claimed').map((step) => [step.id, { step }]));
    const board: Board<GraphNode> = {
      unstarted: those('unstarted'),
      returning: those('returning'),
      working: those('working').length,
      standingBy: claims.size + those('returning').length,
      done: new Set(those('done').map(({ id }) => id)),
      atOnce,
      ahead: isAhead ? { claims, affordable, mayStart: () => true } : undefined,
    };
    /** Every chain of steps that are not done, beneath a step. */
    const chainsUnder = ({ dependsOn }: GraphNode): string[][] => [
      [],
      ...dependsOn
        .filter((id) => !board.done.has(id))
        .flatMap((id) =>
          chainsUnder(nodes[Number(id)] as GraphNode).map((chain) => [id, ...chain]),
        ),
    ];
    const isReady = (node: GraphNode) => chainsUnder(node).length === 1;
    const isSafe = (node: GraphNode) =>
      chainsUnder(node).every((chain) => chain.length <= 3 && chain.every((id) => claims.has(id)));
    return { board, isReady, isSafe };
  });

test('a step starts ahead only on at most three claims, in a free turn, and with money for all that is under way', () => {
  fc.assert(
    fc.property(boards, ({ board, isReady, isSafe }) => {
      const chosen = chooseStart(board);
      if (!chosen) return;
      expect(board.working).toBeLessThan(board.atOnce);
      if (board.returning.includes(chosen) || isReady(chosen)) return;
      expect(isSafe(chosen)).toBe(true);
      expect(board.ahead?.affordable).toBeGreaterThan(board.working + board.standingBy);
    }),
    SEEDED,
  );
});

test('a step that must be mended goes first, then a ready one, and no turn is left unused', () => {
  fc.assert(
    fc.property(boards, ({ board, isReady, isSafe }) => {
      const { working, standingBy, atOnce, returning, unstarted, ahead } = board;
      fc.pre(working < atOnce);
      const underWay = working + standingBy;
      const startable = underWay < atOnce * (ahead ? 4 : 2) ? unstarted : [];
      const early = ahead && ahead.affordable > underWay ? startable.find(isSafe) : undefined;
      expect(chooseStart(board)).toBe(returning[0] ?? startable.find(isReady) ?? early);
    }),
    SEEDED,
  );
});

test('whatever is rejected or fails, a schedule ends, and each step lands after its dependencies', async () => {
  const fates = fc.array(
    fc.record({
      ticks: fc.nat(6),
      fate: fc.constantFrom('passes', 'passes', 'passes', 'mends', 'fails'),
    }),
    { minLength: 12, maxLength: 12 },
  );
  await fc.assert(
    fc.asyncProperty(
      graphs,
      fates,
      fc.integer({ min: 1, max: 3 }),
      async (nodes, drawn, atOnce) => {
        const claims = new Map<string, { step: GraphNode }>();
        const landed = new Set<string>();
        let agents = 0;
        async function work() {
          expect(++agents).toBeLessThanOrEqual(atOnce);
          await tick();
          agents -= 1;
        }
        const ahead = { claims, affordable: Number.POSITIVE_INFINITY, mayStart: () => true };
        await schedule(nodes, { atOnce, ahead }, async (step, turn) => {
          const { ticks = 0, fate } = drawn[Number(step.id)] ?? {};
          await work();
          claims.set(step.id, { step });
          turn.standBy();
          for (let left = ticks; left > 0; left--) await tick();
          const isSound = await turn.awaitDependencies();
          claims.delete(step.id);
          if (!isSound) return undefined;
          if (fate === 'fails') return { outcome: 'failed', reason: '' };
          if (fate === 'mends') await turn.reclaim().then(work);
          expect(step.dependsOn.filter((id) => !landed.has(id))).toEqual([]);
          landed.add(step.id);
          return { outcome: 'completed', reason: '' };
        });
        const canLand = ({ id, dependsOn }: GraphNode): boolean =>
          drawn[Number(id)]?.fate !== 'fails' &&
          dependsOn.every((it) => canLand(nodes[Number(it)] as GraphNode));
        expect(landed).toEqual(new Set(nodes.filter(canLand).map(({ id }) => id)));
      },
    ),
    { ...SEEDED, numRuns: 200 },
  );
});
