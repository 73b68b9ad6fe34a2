import dagre from '@dagrejs/dagre';
import type { Step } from '../../src/model.js';

interface Point {
  x: number;
  y: number;
}

export const NODE = { width: 168, height: 54 };
const MARGIN = 4;

/** The centre of each step, and an SVG path for each dependency. */
export function layOut(steps: Step[]): {
  width: number;
  height: number;
  positions: Point[];
  edges: string[];
} {
  const { positions, routes } = arrange(steps);
  // Dagre's own size leaves out an edge that goes around the nodes.
  const ys = [
    ...positions.flatMap(({ y }) => [y - NODE.height / 2, y + NODE.height / 2]),
    ...routes.flat().map(({ y }) => y),
  ];
  const [top, bottom] = [Math.min(...ys) - MARGIN, Math.max(...ys) + MARGIN];
  const isMirrored = isUpsideDown(positions);
  const fit = ({ x, y }: Point): Point => ({ x, y: isMirrored ? bottom - y : y - top });
  return {
    width: Math.max(...positions.map(({ x }) => x)) + NODE.width / 2 + MARGIN,
    height: bottom - top,
    positions: positions.map(fit),
    edges: routes.map((route) => curveThrough(route.map(fit))),
  };
}

/**
 * Nodes get ids from their index in the list, because a step's key is arbitrary text from the user.
 */
function arrange(steps: Step[]): { positions: Point[]; routes: Point[][] } {
  const graph = new dagre.graphlib.Graph();
  graph
    .setGraph({ rankdir: 'LR', nodesep: 14, ranksep: 44, marginx: MARGIN })
    .setDefaultEdgeLabel(() => ({}));
  const ids = new Map(steps.map(({ key }, index) => [key, `n${index}`]));
  for (const id of ids.values()) graph.setNode(id, { ...NODE });
  for (const { key, dependsOn } of steps)
    for (const other of dependsOn) graph.setEdge(ids.get(other) ?? '', ids.get(key) ?? '');
  dagre.layout(graph);

  const positionOf = (id: string): Point => graph.node(id) as Point;
  const routes = graph.edges().map((edge) => {
    const [from, to] = [positionOf(edge.v), positionOf(edge.w)];
    return [
      { x: from.x + NODE.width / 2, y: from.y },
      // An edge runs level past each node on its way, so that it does not cut across a corner.
      ...(graph.edge(edge) as { points: Point[] }).points
        .slice(2, -2)
        .filter((_, index) => index % 2 === 0)
        .flatMap(({ x, y }) => [-1, 1].map((side) => ({ x: x + (side * NODE.width) / 2, y }))),
      { x: to.x - NODE.width / 2, y: to.y },
    ];
  });
  return { positions: [...ids.values()].map(positionOf), routes };
}

/** Dagre may return a layout or its mirror image. Earlier steps should be above later ones. */
function isUpsideDown(positions: Point[]): boolean {
  const turns = positions.flatMap((position, index) =>
    positions
      .slice(index + 1)
      .map(({ x, y }) => (x === position.x ? Math.sign(y - position.y) : 0)),
  );
  return turns.reduce((sum, turn) => sum + turn, 0) < 0;
}

function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      return last
        ? `C${(last.x + x) / 2} ${last.y} ${(last.x + x) / 2} ${y} ${x} ${y}`
        : `M${x} ${y}`;
    })
    .join('');
}
