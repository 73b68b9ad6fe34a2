interface Node {
  id: string;
  dependsOn: string[];
}

/** The drawing beside one node: on its own line, and on any lines beneath it. */
interface Drawing {
  head: string;
  below: string;
}

const MAX_LANES = 16;

/**
 * The character where a horizontal line meets a lane: at the line's left end, middle or right end.
 */
const JOINTS = { continues: '├┼┤', ends: '╰┴╯' };

/**
 * Draws a graph as `git log --graph` does. Each node keeps its lane until its last dependent is
 * drawn. Nodes must come after their dependencies. If the graph is too wide, only the nodes' marks
 * are drawn.
 */
export function drawLanes(nodes: Node[]): Drawing[] {
  const lastUse = new Map<string, Node>();
  for (const node of nodes) for (const id of node.dependsOn) lastUse.set(id, node);
  const markOf = ({ dependsOn }: Node): string => (dependsOn.length > 0 ? '●' : '○');
  const lanes: (string | undefined)[] = [];
  const drawings: Drawing[] = [];

  for (const node of nodes) {
    const joined = node.dependsOn.map((id) => lanes.indexOf(id));
    const ending = joined.filter((lane) => lastUse.get(lanes[lane] ?? '') === node);
    const own = ending.length > 0 ? Math.min(...ending) : [...lanes, undefined].indexOf(undefined);
    if (own >= MAX_LANES) return nodes.map((it) => ({ head: markOf(it), below: ' ' }));
    lanes[own] = lastUse.has(node.id) ? node.id : undefined;

    const [left, right] = [Math.min(own, ...joined), Math.max(own, ...joined)];
    const cells = lanes.map((id, lane) => {
      const line = lane >= left && lane < right ? '─' : ' ';
      if (lane === own) return markOf(node) + line;
      if (!joined.includes(lane)) return (id === undefined ? line : '│') + line;
      const joints = ending.includes(lane) ? JOINTS.ends : JOINTS.continues;
      return joints.charAt(lane === left ? 0 : lane === right ? 2 : 1) + line;
    });
    for (const lane of ending) if (lane !== own) lanes[lane] = undefined;
    drawings.push({
      head: cells.join(''),
      below: lanes.map((id) => (id === undefined ? ' ' : '│')).join(' '),
    });
  }
  const width = 2 * lanes.length - 1;
  return drawings.map(({ head, below }) => ({
    head: head.trimEnd().padEnd(width),
    below: below.padEnd(width),
  }));
}
