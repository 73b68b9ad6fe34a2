export interface QueueMember {
  /**
   * Whether the member's checks were left to the landing queue. Such a member is proven in a batch
   * of its own, and gets one try. If that batch fails or is dropped, the member leaves the queue to
   * be checked by itself.
   */
  isUnchecked?: boolean;
}

/** Candidates that are merged and proven together. */
interface Group<Member> {
  members: Member[];
}

/**
 * A group that has been merged onto the batch before it, or onto the branch. A batch is `amended`
 * if it passed but its checks changed the tree, so that the batches behind it were built on an
 * outdated tree.
 */
export interface Batch<Member> extends Group<Member> {
  status: 'proving' | 'passed' | 'amended' | 'failed';
}

export interface Queue<Member, Built extends Batch<Member> = Batch<Member>> {
  /** The batches in landing order. Each is proven on the assumption that those before it will land. */
  stack: Built[];
  /** Groups that must be built again, in order. For half of a failed batch, `halfOf` is that batch. */
  again: (Group<Member> & { halfOf?: Built })[];
  arrivals: Member[];
  /** The members that conflict with a batch in the stack. They wait to see whether that batch lands. */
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
 * Returns the landing queue's next move and the queue after that move, or undefined if the queue
 * must wait. `hasRoom` is whether another check could begin at once. Pure.
 */
export function nextMove<Member extends QueueMember, Built extends Batch<Member>>(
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

function isUnchecked({ members }: Group<QueueMember>): boolean {
  return members.some((it) => it.isUnchecked);
}

function halve<Member, Built extends Batch<Member>>(
  batch: Built & Batch<Member>,
): Queue<Member, Built>['again'] {
  const middle = Math.ceil(batch.members.length / 2);
  const halves = [batch.members.slice(0, middle), batch.members.slice(middle)];
  return halves.map((members) => ({ members, halfOf: batch }));
}
