export { labelOfAgent } from './agents.js';
export {
  type Caller,
  type CheckResult,
  type Concern,
  type Conclusion,
  type Denial,
  type Ending,
  type GateFinding,
  isCrash,
  type Outcome,
  type Review,
  type Spending,
  type TokenUsage,
  type Verdict,
  type Work,
} from './attempt.js';
export { type Claim, claimSchema, type Progress } from './claim.js';
export {
  type Config,
  type ConfigLayer,
  configLayerSchema,
  DEFAULT_CONFIG,
  mergeConfig,
} from './config.js';
export { configJsonSchema } from './config-keys.js';
export { type Duration, formatDuration, parseDuration, toMs } from './duration.js';
export { errorCode, IterateError, toIterateError } from './error.js';
export {
  type ActivityEvent,
  type Changes,
  type EventOf,
  type JournalEvent,
  journalEventSchema,
  type Protection,
  type RunEvent,
  type Source,
  type TimeSpent,
  type Violation,
} from './events.js';
export type { Evidence, EvidenceLevel, Mutant, StepEvidence } from './evidence.js';
export { FORMAT_VERSION, refuseIfNewer } from './format-version.js';
export { type Metadata, type Mode, metadataSchema } from './metadata.js';
export type { Metric } from './metric.js';
export { findProblems, isRecord } from './problems.js';
export { type RunOptions } from './run-options.js';
export { NOTIFY_EVENTS } from './settings/values.js';
export { type StepOutline } from './step.js';
export { type ArchiveManifest, archiveManifestSchema, type TemplateManifest } from './stored.js';
export {
  clip,
  formatBytes,
  formatCost,
  formatStamp,
  formatTime,
  formatUsd,
  listSome,
  plural,
  shellJoin,
} from './wording.js';
