import * as z from 'zod/mini';
import type { RunKind } from './run-kinds.js';
import {
  LIMIT_SETTINGS,
  REVIEW_SETTINGS,
  START_SETTINGS,
  WORK_SETTINGS,
  WORKSPACE_SETTINGS,
} from './settings/run-settings.js';
import { type Setting, schemaOf, type ValuesOf } from './settings/setting.js';

/** Every option of a run, with its flag, in the order in which help and suggested commands show them. */
export const RUN_OPTIONS = {
  ...REVIEW_SETTINGS,
  ...WORK_SETTINGS,
  ...WORKSPACE_SETTINGS,
  ...LIMIT_SETTINGS,
  ...START_SETTINGS,
};

export const runOptionsSchema = z.lazy(() => schemaOf(RUN_OPTIONS));

/** What one start of a run may be given. Each beats the configuration. */
export type RunOptions = z.infer<typeof runOptionsSchema>;

/** The value of each option once all layers are merged. */
export type RunValues = ValuesOf<typeof RUN_OPTIONS>;

export const RUN_OPTION_ROWS = Object.entries(RUN_OPTIONS) as [
  key: keyof RunOptions,
  row: Setting,
][];

/** Whether that kind of run takes the option. */
export function takes(kind: RunKind, key: keyof RunOptions): boolean {
  return (RUN_OPTIONS[key] as Setting).kinds?.includes(kind) ?? true;
}

/** The options of a start that the next should repeat. The workspace remembers the rest, or they were for one start only. */
export function optionsToKeep(last: RunOptions = {}): RunOptions {
  const kept = RUN_OPTION_ROWS.filter(
    ([key, it]) => last[key] !== undefined && !it.isRemembered && !(it.isForOneStart && last[key]),
  );
  return Object.fromEntries(kept.map(([key]) => [key, last[key]]));
}

/** An option's flag, such as `--check`. */
export function flagNameOf(key: keyof RunOptions): string {
  return /--[\w-]+/.exec(RUN_OPTIONS[key].flag?.usage ?? '')?.[0] ?? key;
}
