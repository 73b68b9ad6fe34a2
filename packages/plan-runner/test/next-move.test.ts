import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Batch, nextMove, type Queue } from '../src/integrate/next-move.js';

/** A batch, with all the members whose work its tree holds. */
type Built = Batch<Member> & { holds: number[] };
type Member = { id: number; isUnchecked?: boolean };

const idsOf = (members: Member[]) => members.map(({ id }) => id);

const world = fc.record({
  count: fc.integer({ min: 1, max: 12 }),
  /** A tree fails if it holds both of a pair. A pair of one member is work that fails on the branch alone. */
  clashes: fc.array(fc.tuple(fc.nat(11), fc.nat(11)), { maxLength: 3 }),
  conflicts: fc.array(fc.tuple(fc.nat(11), fc.nat(11)), { maxLength: 2 }),
  /** The checks change a tree that holds one of these. */
  amending: fc.array(fc.nat(11), { maxLength: 2 }),
  unchecked: fc.array(fc.nat(11)),
  dice: fc.infiniteStream(fc.noBias(fc.nat(99))),
});

/** Plays the queue with arrivals, proofs and free slots in a random order. */
function play({
  count,
  clashes,
  conflicts,
  amending,
  unchecked,
  dice,
}: typeof world extends fc.Arbitrary<infer It> ? It : never) {
  const roll = (below: number) => (dice.next().value as number) % below;
  const holdsPair = (pairs: number[][], tree: number[]) =>
    pairs.some((pair) => pair.every((it) => tree.includes(it)));
  const conflictsWith = (member: number, tree: number[]) =>
    conflicts.some(
      (pair) =>
        pair[0] !== pair[1] && pair.includes(member) && holdsPair([pair], [...tree, member]),
    );
  let queue: Queue<Member, Built> = { stack: [], again: [], arrivals: [], deferred: [] };
  const [landed, rejected]: [number[], number[]] = [[], []];
  let [arrived, proofs] = [0, 0];

  function build(members: Member[]) {
    const batch: Built = {
      members: [],
      status: 'proving',
      holds: [...(queue.stack.at(-1)?.holds ?? landed)],
    };
    for (const member of members) {
      if (conflictsWith(member.id, landed)) rejected.push(member.id);
      else if (conflictsWith(member.id, batch.holds)) queue.deferred.push(member);
      else {
        batch.members.push(member);
        batch.holds.push(member.id);
      }
    }
    if (members.some((it) => it.isUnchecked)) expect(members).toHaveLength(1);
    if (batch.members.length > 0) proofs += Number(queue.stack.push(batch) > 0);
  }

  for (let turn = 0; landed.length + rejected.length < count; turn++) {
    expect(turn).toBeLessThan(2000);
    const proving = queue.stack.filter(({ status }) => status === 'proving');
    const batch = proving[roll(proving.length + 1)];
    if (batch) {
      const isAmended = batch.members.some((it) => amending.includes(it.id));
      batch.status = holdsPair(clashes, batch.holds) ? 'failed' : isAmended ? 'amended' : 'passed';
    } else
      for (let more = 1 + roll(6); more > 0 && arrived < count; more--)
        queue.arrivals.push({ id: arrived, isUnchecked: unchecked.includes(arrived++) });

    for (let next = nextMove(queue, roll(2) === 0); next; next = nextMove(queue, roll(2) === 0)) {
      const { move } = next;
      queue = next.queue;
      if (move.kind === 'prove') {
        build(move.members);
        continue;
      }
      // Whatever is acted on was proven on exactly the branch as it stands.
      expect(move.batch.holds).toEqual([...landed, ...idsOf(move.batch.members)]);
      expect(holdsPair(clashes, move.batch.holds)).toBe(move.kind !== 'land');
      expect(move.kind === 'split').toBe(move.kind !== 'land' && move.batch.members.length > 1);
      if (move.kind === 'land') landed.push(...idsOf(move.batch.members));
      if (move.kind === 'reject') rejected.push(...idsOf(move.batch.members));
      // A member that is recalled comes back once it has been checked by itself.
      queue.arrivals.push(...move.recalled.map(({ id }) => ({ id })));
    }
  }
  return { landed, rejected, proofs, queue };
}

test('every member gets one answer, only proven trees land, and only a culprit is rejected', () => {
  fc.assert(
    fc.property(world, (given) => {
      const { landed, rejected, queue } = play(given);
      expect([...landed, ...rejected].sort((a, b) => a - b)).toEqual([
        ...Array(given.count).keys(),
      ]);
      expect(Object.values(queue).flat()).toEqual([]);
      expect([...given.clashes, ...given.conflicts].flat()).toEqual(
        expect.arrayContaining(rejected),
      );
    }),
    { seed: 14, numRuns: 1000 },
  );
});

test('where nothing fails, members land in the order that they came, on one proof each at most', () => {
  fc.assert(
    fc.property(world, (given) => {
      const { landed, proofs } = play({ ...given, clashes: [], conflicts: [], amending: [] });
      expect(landed).toEqual([...Array(given.count).keys()]);
      expect(proofs).toBeLessThanOrEqual(given.count);
    }),
    { seed: 14, numRuns: 300 },
  );
});

test('arrivals are stacked while there is room for their checks, and otherwise gather', () => {
  const [first, ...arrivals]: [Member, Member, Member] = [{ id: 1 }, { id: 2 }, { id: 3 }];
  const queue = {
    stack: [{ members: [first], status: 'proving' as const }],
    again: [],
    arrivals,
    deferred: [],
  };
  expect(nextMove(queue, true)?.move).toEqual({ kind: 'prove', members: arrivals });
  expect(nextMove(queue, false)).toBeUndefined();
});
