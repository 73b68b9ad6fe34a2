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
  const dependents = new Map(nodes.map(({ id }): [string, Node[]] => [id, []]));
  for (const node of nodes) for (const id of node.dependsOn) dependents.get(id)?.push(node);
  const unmet = new Map(nodes.map((node) => [node, node.dependsOn.length]));
  const ranks = new Map(byPriority(nodes, atOnce).map((it, at) => [it, at]));
  const firstLast = (a: Node, b: Node): number => (ranks.get(b) ?? 0) - (ranks.get(a) ?? 0);
  const ready = nodes.filter(({ dependsOn }) => dependsOn.length === 0).sort(firstLast);
  function finish({ id }: Node): void {
    const waiting = dependents.get(id) ?? [];
    for (const node of waiting) unmet.set(node, (unmet.get(node) ?? 0) - 1);
    const freed = [...new Set(waiting)].filter((node) => unmet.get(node) === 0);
    ready.push(...freed);
    if (freed.length > 0) ready.sort(firstLast);
  }
  const rounds: Node[][] = [];
  for (;;) {
    const round: Node[] = [];
    for (let node = ready.pop(); node; node = round.length < atOnce ? ready.pop() : undefined) {
      if (isIdle(node)) finish(node);
      else round.push(node);
    }
    if (round.length === 0) return rounds;
    for (const node of round) finish(node);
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
