// For the packages that depend on exactly this version, and for the CLI. None of it is promised.

export {
  type AgentChoice,
  type AgentType,
  agentListSchema,
  claudeOf,
  defineAgents,
  effortsIn,
  parseAgentList,
} from './agents.js';
export {
  callerSchema,
  checkResultSchema,
  concernSchema,
  type Decision,
  denialSchema,
  endingSchema,
  gateFindingSchema,
  OUTCOMES,
  reviewSchema,
  spendingSchema,
  tokenUsageSchema,
  verdictSchema,
  workSchema,
} from './attempt.js';
export { fillCommitTemplate } from './commit-template.js';
export {
  bypassesPermissions,
  PROTECTED_SETTINGS,
  type SuperviseSettings,
  superviseSchema,
  unknownKeys,
} from './config.js';
export {
  type ConfigKey,
  configKeys,
  listedKey,
  suggestKey,
  valueAt,
  withValueAt,
} from './config-keys.js';
export { DURATION_HELP } from './duration.js';
export type { Incoming } from './events.js';
export { protectionSchema, type SourceFields, type Untimed, violationSchema } from './events.js';
export { evidenceSchema, levelSchema } from './evidence.js';
export { fieldsOf } from './fields.js';
export { JOURNAL_VERSION } from './format-version.js';
export { mapFreeText } from './free-text.js';
export { safeListener } from './listener.js';
export { findMetadataProblems, STATUSES } from './metadata.js';
export { type Comparison, type Measure, type Measurement, measurementSchema } from './metric.js';
export { RUN_KINDS, type RunKind } from './run-kinds.js';
export {
  flagNameOf,
  optionsToKeep,
  RUN_OPTION_ROWS,
  RUN_OPTIONS,
  type RunValues,
  runOptionsSchema,
  takes,
} from './run-options.js';
export { DEFAULT_MAX_ITERATIONS, WORKSPACE_SETTINGS } from './settings/run-settings.js';
export type { Flag, Setting } from './settings/setting.js';
export { DEPTHS, isHttpUrl, OUTPUT_LEVELS, PERMISSION_RULE } from './settings/values.js';
export {
  type AgentRef,
  type Agents,
  agentRefSchema,
  type Step,
  type StepPolicy,
  stepOutlineSchema,
  stepSchema,
} from './step.js';
export { templateManifestSchema } from './stored.js';
export { formatNumber, formatPoint } from './wording.js';
