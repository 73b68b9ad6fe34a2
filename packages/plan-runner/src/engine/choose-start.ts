import type { GraphNode } from '@ci/backlog';
import { MAX_DEPTH_AHEAD } from '../model/settings.js';

/** How the steps of a run stand. */
export interface Board<Node extends GraphNode> {
  /** The steps that may still start, the most urgent first. */
  unstarted: Node[];
  /** The steps that want a turn back, in the order in which they asked. */
  returning: Node[];
  /** How many steps hold a turn, and how many have given it up while their work is proven or waits to land. */
  working: number;
  standingBy: number;
  done: ReadonlySet<string>;
  atOnce: number;
  /** Absent unless steps may run ahead. */
  ahead?: {
    /** By step id, the claims that may be built on. */
    claims: ReadonlyMap<string, { step: GraphNode }>;
    /** For how many steps the cost cap still has a call. */
    affordable: number;
    mayStart(node: Node): boolean;
  };
}

/**
 * The step that gets the next turn, if any does: one that must be mended, or else one whose dependencies are done,
 * or else one whose dependencies have claimed to be. Pure.
 */
export function chooseStart<Node extends GraphNode>(board: Board<Node>): Node | undefined {
  const { unstarted, returning, working, standingBy, done, atOnce, ahead } = board;
  if (working >= atOnce) return undefined;
  if (returning.length > 0) return returning[0];
  // Each step under way keeps a worktree, so agents may not get far ahead of the landings.
  const underWay = working + standingBy;
  if (underWay >= atOnce * (ahead ? MAX_DEPTH_AHEAD + 1 : 2)) return undefined;
  const ready = unstarted.find(({ dependsOn }) => dependsOn.every((id) => done.has(id)));
  if (ready || !ahead || ahead.affordable <= underWay) return ready;

  const heights = new Map<string, number>();
  const depthOf = ({ dependsOn }: GraphNode): number =>
    dependsOn.reduce((most, id) => Math.max(most, done.has(id) ? 0 : heightOf(id)), 0);
  const heightOf = (id: string): number => {
    const claim = ahead.claims.get(id);
    const height = heights.get(id) ?? (claim ? depthOf(claim.step) + 1 : Number.POSITIVE_INFINITY);
    heights.set(id, height);
    return height;
  };
  return unstarted.find((node) => depthOf(node) <= MAX_DEPTH_AHEAD && ahead.mayStart(node));
}
