export type {
  CheckResult,
  Conclusion,
  Decision,
  Denial,
  Ending,
  Outcome,
  Report,
  Review,
  Verdict,
} from './attempt.js';
export { isCrash, OUTCOMES, verdictSchema } from './attempt.js';
export { type Claim, claimSchema, type Progress } from './claim.js';
export {
  bypassesPermissions,
  type Config,
  type ConfigLayer,
  configLayerSchema,
  DEFAULT_CONFIG,
  DEPTHS,
  ISOLATIONS,
  isHttpUrl,
  mergeConfig,
  NOTIFY_EVENTS,
  OUTPUT_LEVELS,
  PERMISSION_RULE,
  type SuperviseSettings,
  superviseSchema,
  unknownKeys,
} from './config.js';
export {
  type ConfigKey,
  configJsonSchema,
  configKeys,
  suggestKey,
  valueAt,
  withValueAt,
} from './config-keys.js';
export { DURATION_HELP, type Duration, formatDuration, parseDuration, toMs } from './duration.js';
export { errorCode, IterateError, toIterateError } from './error.js';
export type {
  ActivityEvent,
  Breach,
  Changes,
  EventOf,
  JournalEvent,
  RunEvent,
  Source,
  StepOutline,
  Terms,
  Untimed,
} from './events.js';
export { JOURNAL_VERSION, journalEventSchema } from './events.js';
export { type Metadata, MODES, type Mode, metadataSchema, STATUSES } from './metadata.js';
export { findProblems, isRecord } from './problems.js';
export { type RunOptions, runOptionsSchema } from './run-options.js';
export {
  type ArchiveManifest,
  archiveManifestSchema,
  type TemplateManifest,
  templateManifestSchema,
} from './stored.js';
export {
  clip,
  formatBytes,
  formatPoint,
  formatStamp,
  formatTime,
  formatUsd,
  listSome,
  plural,
  shellJoin,
  unitOf,
} from './wording.js';
