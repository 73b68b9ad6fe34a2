import type { Box } from '@ci/status/internal';
import type { PhaseHeading } from './headings.js';
import { idKey } from './ids.js';
import { plainText } from './markdown.js';
import { isTicked, saysDone } from './marks.js';
import { outside, type PlanText, within } from './plan-text.js';
import { readHeading } from './read-heading.js';
import { findStatusColumn, findTables } from './tables.js';

export interface IndexEntry {
  isDone: boolean;
  /** The phase's box in the index. It is absent if the index is a table. */
  box?: Box;
}

/** Each phase's status in the plan's index, which is a list of boxes or a table outside the phases. */
export function readIndex(text: PlanText, phases: PhaseHeading[]): Map<PhaseHeading, IndexEntry> {
  const byId = new Map(phases.map((phase) => [idKey(phase.id), phase]));
  const named = (words: string): PhaseHeading | undefined => {
    const { keyword, id = '', isLoose } = readHeading(words) ?? {};
    const phase = byId.get(idKey(id));
    return phase?.keyword === keyword && !isLoose ? phase : undefined;
  };
  const index = new Map<PhaseHeading, IndexEntry>();
  const rest = outside(phases);
  for (const { header, rows } of findTables(rest.flatMap((it) => within(text.blocks, it)))) {
    const keyword = plainText(header.cells[0] ?? '').toLowerCase();
    const isOfPhases = keyword === phases[0]?.keyword.toLowerCase();
    const statusAt = findStatusColumn(header);
    for (const { cells } of rows) {
      const [first = '', status] = [cells[0], cells[statusAt]].map((it) => plainText(it ?? ''));
      const phase = named(first) ?? (isOfPhases ? byId.get(idKey(first)) : undefined);
      if (phase && status) index.set(phase, { isDone: saysDone(status) });
    }
  }
  for (const box of rest.flatMap((it) => within(text.boxes, it))) {
    const phase = named(box.title);
    // Several boxes for one phase are its parts, and an open one outweighs the rest.
    if (phase && !(index.get(phase)?.box && isTicked(box)))
      index.set(phase, { isDone: isTicked(box), box });
  }
  return index;
}
