import type { AgentLine } from '../parse/agent-line.js';
import type { PlanText } from '../parse/plan-text.js';
import type { Problems } from '../parse/problems.js';

/** A reader of a tool's format, in which a file can mean only one thing. */
export interface Format {
  /** The format's name, as `--dry-run` shows it. */
  name: string;
  /**
   * Returns undefined if the text is in another format. Pure, except for what it adds to
   * `problems`.
   */
  read(text: PlanText, problems: Problems): Backlog | undefined;
}

/** What a reader finds in a file. */
export interface Backlog {
  /** The items, in the order in which they are meant to be done. */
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
  /** A label such as `Phase 2`, `Fase 2` or `US-002`. */
  label: string;
  /** The title, which is empty if the item has only an id. */
  title: string;
  /** The line on which the item begins, counted from 0. */
  line: number;
  /** The text that the item's agent is given. */
  text: string;
  /** The item's text without its title, its dependencies and its mark. */
  coreText: string;
  /** The ids that the item depends on. They are absent if the file does not say. */
  dependsOn?: string[];
  checks?: string[];
  agent?: AgentLine;
  mark?: Mark;
  /** The edits that mark the item as done. They are absent if the format has no mark. */
  tick?: Edit[];
}

/** A mark in the file which says that an item is not to be run. */
export interface Mark {
  /** The reason, worded to follow "skipped: ". */
  reason: string;
  /** Whether the mark says that the work is not wanted now, rather than that it is done. */
  isSetAside?: boolean;
  /** Whether the mark is inferred from what agents update as they work, such as boxes. */
  isImplied?: boolean;
}

export const DONE: Mark = { reason: 'marked as done in the plan' };

/** A replacement of part of a text. */
export interface Edit {
  offset: number;
  length: number;
  content: string;
}
