export type {
  CheckResult,
  Concern,
  Denial,
  Ending,
  Outcome,
  TokenUsage,
  Verdict,
} from './attempt.js';
export { type Claim, claimSchema } from './claim.js';
export { type Config, type ConfigLayer, configLayerSchema, DEFAULT_CONFIG } from './config.js';
export { configJsonSchema } from './config-keys.js';
export { type Duration, parseDuration } from './duration.js';
export { IterateError } from './error.js';
export {
  type ActivityEvent,
  type Changes,
  type EventOf,
  type JournalEvent,
  journalEventSchema,
  type RunEvent,
} from './events.js';
export { type Metadata, type Mode, metadataSchema } from './metadata.js';
export type { RunOptions } from './run-options.js';
export type { ArchiveManifest, TemplateManifest } from './stored.js';
