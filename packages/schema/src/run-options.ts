import * as z from 'zod/mini';
import {
  LIMIT_SETTINGS,
  REVIEW_SETTINGS,
  START_SETTINGS,
  WORK_SETTINGS,
  WORKSPACE_SETTINGS,
} from './settings/run-settings.js';
import { schemaOf } from './settings/setting.js';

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

/** The options that a workspace keeps in its own config, so that later starts need not repeat them. */
export const REMEMBERED_OPTIONS = [
  'checks',
  'protect',
  'freeze',
  'allow',
  'setup',
  'sandbox',
  'allowHosts',
  'maxRepeats',
] as const;

/** The options of a start that the next should repeat. The rest are remembered, or were for once. */
export function optionsToKeep(last: RunOptions = {}): RunOptions {
  const dropped: string[] = [...REMEMBERED_OPTIONS, 'hiddenChecks', 'auto', 'acceptChanges'];
  return Object.fromEntries(Object.entries(last).filter(([key]) => !dropped.includes(key)));
}
