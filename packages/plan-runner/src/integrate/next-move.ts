export interface Entrant {
  /**
   * Whether its checks were left to the landing. It is then proven in a batch of its own, and gets one try:
   * if that batch fails or is dropped, it leaves the queue to be checked by itself.
   */
  isUnchecked?: boolean;
}

/** Candidates that are merged and proven together. */
interface Group<Member> {
  members: Member[];
}

/**
 * A group that has been merged onto the batch before it, or onto the branch. A batch is `amended` if it
 * has passed with a change that its checks made, so that the batches behind it were built on another tree.
 */
export interface Batch<Member> extends Group<Member> {
  status: 'proving' | 'passed' | 'amended' | 'failed';
}

export interface Queue<Member, Built extends Batch<Member> = Batch<Member>> {
  /** The first is the next to land. Each is proven on the assumption that those before it will. */
  stack: Built[];
  /** Groups that must be built again, in order, each with the failed batch that it is a half of. */
  again: (Group<Member> & { halfOf?: Built })[];
  arrivals: Member[];
  /** Those that conflict with a batch of the stack. They wait to see whether it lands. */
  deferred: Member[];
}

/** `dropped` are the batches whose proofs are no longer of use, and `recalled` the members that leave unproven. */
export type Move<Member, Built> =
  | { kind: 'prove'; members: Member[]; halfOf?: Built }
  | {
      kind: 'land' | 'reject' | 'split' | 'recall';
      batch: Built;
      dropped: Built[];
      recalled: Member[];
    };

/**
 * What the landing queue does next, and how it stands once that move has taken its members out.
 * Gives undefined if it must wait. `hasRoom` is whether another check could begin at once. Pure.
 */
export function nextMove<Member extends Entrant, Built extends Batch<Member>>(
  queue: Queue<Member, Built>,
  hasRoom: boolean,
): { move: Move<Member, Built>; queue: Queue<Member, Built> } | undefined {
  const { stack, again, arrivals, deferred } = queue;
  const [head, ...behind] = stack;
  if (head && head.status !== 'proving') {
    const dropped = head.status === 'passed' ? [] : behind;
    const halves = head.status === 'failed' && head.members.length > 1 ? halve(head) : [];
    const kind =
      head.status !== 'failed'
        ? 'land'
        : halves.length > 0
          ? 'split'
          : isUnchecked(head)
            ? 'recall'
            : 'reject';
    const undone = kind === 'recall' ? [head, ...dropped] : dropped;
    const recalled = undone.filter(isUnchecked).flatMap(({ members }) => members);
    const toRepeat = dropped.filter((it) => !isUnchecked(it)).map(({ members }) => ({ members }));
    return {
      move: { kind, batch: head, dropped, recalled },
      queue: {
        stack: head.status === 'passed' ? behind : [],
        again: [...halves, ...toRepeat, ...again],
        arrivals: [...deferred, ...arrivals],
        deferred: [],
      },
    };
  }

  // While checks are waiting anyway, arrivals gather into a larger batch.
  const isWorthBuildingOn = stack.every(
    ({ status }) => status === 'proving' || status === 'passed',
  );
  if (head && !(hasRoom && isWorthBuildingOn)) return undefined;
  const [group, ...later] = again;
  if (group) return { move: { kind: 'prove', ...group }, queue: { ...queue, again: later } };
  if (arrivals.length === 0) return undefined;
  const firstUnchecked = arrivals.findIndex((it) => it.isUnchecked);
  const count = firstUnchecked < 0 ? arrivals.length : Math.max(1, firstUnchecked);
  return {
    move: { kind: 'prove', members: arrivals.slice(0, count) },
    queue: { ...queue, arrivals: arrivals.slice(count) },
  };
}

function isUnchecked({ members }: Group<Entrant>): boolean {
  return members.some((it) => it.isUnchecked);
}

function halve<Member, Built extends Batch<Member>>(
  batch: Built & Batch<Member>,
): Queue<Member, Built>['again'] {
  const middle = Math.ceil(batch.members.length / 2);
  const halves = [batch.members.slice(0, middle), batch.members.slice(middle)];
  return halves.map((members) => ({ members, halfOf: batch }));
}
