import type { AgentLine } from '../parse/agent-line.js';
import type { PlanText } from '../parse/plan-text.js';
import type { Problems } from '../parse/problems.js';

/** A reader of one kind of plan or backlog. */
export interface Format {
  /** What `--dry-run` calls it. */
  name: string;
  /** Gives undefined if the text is of another kind. Pure, but for what it adds to `problems`. */
  read(text: PlanText, problems: Problems): Backlog | undefined;
}

/** What a reader finds in a file. */
export interface Backlog {
  /** In the order that they are meant to be done. */
  items: Item[];
  /** The checks that the file lists for every item. */
  checks?: string[];
  /** All that the file says outside its items. */
  context?: string;
  /** The open boxes that belong to no item. */
  openBoxes?: string[];
}

/** A phase, a task, a story or an issue. */
export interface Item {
  id: string;
  /** Such as `Phase 2`, `Fase 2` or `US-002`. */
  label: string;
  /** Empty if it has only an id. */
  title: string;
  /** Where it begins, from 0. */
  line: number;
  /** What its agent is told. */
  text: string;
  /** Its text, less its title, its dependencies and its mark. */
  substance: string;
  /** Absent if the file does not say. */
  dependsOn?: string[];
  checks?: string[];
  agent?: AgentLine;
  mark?: Mark;
  /** The edits that mark it as done. It is absent if the format has no mark. */
  tick?: Edit[];
}

/** The file's word that an item is not to be run. */
export interface Mark {
  /** It completes "skipped: …". */
  reason: string;
  /** Whether it says that the work is not wanted now, and not that it is done. */
  isSetAside?: boolean;
  /** Whether it follows from what agents keep up to date as they work, such as the boxes in a phase. */
  isImplied?: boolean;
}

export const DONE: Mark = { reason: 'marked as done in the plan' };

/** A replacement of part of a text. */
export interface Edit {
  offset: number;
  length: number;
  content: string;
}
