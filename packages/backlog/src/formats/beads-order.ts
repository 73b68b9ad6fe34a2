import { addTo } from '../add-to.js';
import { MAX_DEPENDENCIES, type Problems } from '../parse/problems.js';

export interface LinkedIssue {
  id: string;
  /** False for an epic, which only groups others. */
  isWork: boolean;
  blockedBy: string[];
  parents: string[];
}

/**
 * The ids that each issue waits for. Whatever blocks an epic blocks its issues, and waiting for an
 * epic means waiting for its issues. Epics often overlap, so such a wait is left out where it would
 * close a cycle.
 */
export function findBlockers(issues: LinkedIssue[], problems: Problems): Map<string, string[]> {
  const byId = new Map(issues.map((issue) => [issue.id, issue]));
  const isWork = (id: string): boolean => byId.get(id)?.isWork ?? false;
  const children = new Map<string, string[]>();
  const dependents = new Map<string, string[]>();
  const blockers = new Map<string, string[]>();
  for (const { id, parents, blockedBy } of issues) {
    for (const parent of parents) addTo(children, parent, id);
    for (const blocker of isWork(id) ? blockedBy : []) {
      if (byId.has(blocker) && !isWork(blocker)) continue;
      addTo(blockers, id, blocker);
      addTo(dependents, blocker, id);
    }
  }

  const partsOf = (id: string): string[] =>
    isWork(id) ? [] : [...(children.get(id) ?? []), ...(byId.get(id)?.blockedBy ?? [])];
  let count = 0;
  for (const { id } of issues.filter((it) => it.isWork)) {
    const family = reach([id], (it) => byId.get(it)?.parents ?? []);
    const members = new Set([...family].flatMap((it) => [it, ...(children.get(it) ?? [])]));
    // An epic is often blocked by its own issues, which does not make them wait for each other.
    const named = [...family].flatMap((it) => byId.get(it)?.blockedBy ?? []);
    const own = new Set(blockers.get(id));
    const outside = named.filter((it) => !members.has(it) || (!isWork(it) && !family.has(it)));
    const implied = [...reach(outside, partsOf)].filter((it) => isWork(it) && !own.has(it));
    if (implied.length === 0) continue;
    count += implied.length;
    problems.refuseIfPast(MAX_DEPENDENCIES, count, 'dependencies');
    const after = reach([id], (it) => dependents.get(it) ?? []);
    for (const blocker of implied.filter((it) => !after.has(it))) {
      addTo(blockers, id, blocker);
      addTo(dependents, blocker, id);
    }
  }
  return blockers;
}

function reach(starts: string[], next: (id: string) => string[]): Set<string> {
  const reached = new Set(starts);
  for (const id of reached) for (const other of next(id)) reached.add(other);
  return reached;
}
