/** The part of a step that decides its order. */
export interface GraphNode {
  id: string;
  dependsOn: string[];
}

/**
 * In a serial run, steps go in the order given. In a parallel run, the step with the longest chain of dependents
 * goes first, since that chain decides when the run ends.
 */
export function byPriority<Node extends GraphNode>(nodes: Node[], atOnce: number): Node[] {
  const chains = new Map<string, number>();
  const chainOf = (id: string): number => chains.get(id) ?? 0;
  for (const { id, dependsOn } of atOnce > 1 ? inRunOrder(nodes).reverse() : [])
    for (const it of dependsOn) chains.set(it, Math.max(chainOf(it), chainOf(id) + 1));
  return nodes.toSorted((a, b) => chainOf(b.id) - chainOf(a.id));
}

/** Hands out each step once all the steps that it depends on are done. */
class ReadyQueue<Node extends GraphNode> {
  readonly #dependents: Map<string, Node[]>;
  readonly #unmet: Map<Node, number>;
  readonly #rank: Map<Node, number>;
  readonly #ready: Node[];
  #isSorted = false;

  constructor(nodes: Node[], atOnce: number) {
    this.#dependents = new Map(nodes.map(({ id }) => [id, []]));
    for (const node of nodes) for (const id of node.dependsOn) this.#dependents.get(id)?.push(node);
    this.#unmet = new Map(nodes.map((node) => [node, node.dependsOn.length]));
    this.#ready = nodes.filter(({ dependsOn }) => dependsOn.length === 0);

    this.#rank = new Map(byPriority(nodes, atOnce).map((it, at) => [it, at]));
  }

  /** The next step that can start, if any can. */
  take(): Node | undefined {
    if (!this.#isSorted)
      this.#ready.sort((a, b) => (this.#rank.get(b) ?? 0) - (this.#rank.get(a) ?? 0));
    this.#isSorted = true;
    return this.#ready.pop();
  }

  finish({ id }: Node): void {
    for (const node of this.#dependents.get(id) ?? []) {
      const unmet = (this.#unmet.get(node) ?? 0) - 1;
      this.#unmet.set(node, unmet);
      if (unmet > 0) continue;
      this.#ready.push(node);
      this.#isSorted = false;
    }
  }
}

/** The steps in the order of a serial run. Steps that are in a cycle, or that depend on one, are left out. */
export function inRunOrder<Node extends GraphNode>(nodes: Node[]): Node[] {
  return inRounds(nodes, 1).flat();
}

/**
 * Groups the steps that would run together if all took equally long. Idle steps take no time, and
 * are left out.
 */
export function inRounds<Node extends GraphNode>(
  nodes: Node[],
  atOnce: number,
  isIdle: (node: Node) => boolean = () => false,
): Node[][] {
  const queue = new ReadyQueue(nodes, atOnce);
  const rounds: Node[][] = [];
  for (;;) {
    const round: Node[] = [];
    for (let node = queue.take(); node; node = round.length < atOnce ? queue.take() : undefined) {
      if (isIdle(node)) queue.finish(node);
      else round.push(node);
    }
    if (round.length === 0) return rounds;
    for (const node of round) queue.finish(node);
    rounds.push(round);
  }
}

/** A dependency cycle: each step depends on the next, and the last on the first. Empty if there is no cycle. */
export function findCycle<Node extends GraphNode>(nodes: Node[]): Node[] {
  const stuck = new Map(nodes.map((node) => [node.id, node]));
  for (const { id } of inRunOrder(nodes)) stuck.delete(id);
  const path = new Set<Node>();
  let [node] = stuck.values();
  while (node && !path.has(node)) {
    path.add(node);
    node = node.dependsOn.map((id) => stuck.get(id)).find(Boolean);
  }
  return node ? [...path].slice([...path].indexOf(node)) : [];
}
