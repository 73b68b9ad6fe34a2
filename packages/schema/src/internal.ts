// For the other packages and the CLI, which are released together with this one. None of it is promised.

export {
  type AgentChoice,
  type AgentDefinition,
  type AgentType,
  agentListSchema,
  claudeOf,
  defineAgents,
  labelOfAgent,
  parseAgentList,
  withAgentVariables,
} from './agents.js';
export {
  type Caller,
  type Conclusion,
  checkResultSchema,
  concernSchema,
  type Decision,
  denialSchema,
  endingSchema,
  isCrash,
  OUTCOMES,
  type Review,
  reviewSchema,
  type Spending,
  spendingSchema,
  tokenUsageSchema,
  verdictSchema,
  type Work,
  workSchema,
} from './attempt.js';
export type { Progress } from './claim.js';
export { fillCommitTemplate } from './commit-template.js';
export {
  bypassesPermissions,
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
  configKeys,
  listedKey,
  suggestKey,
  valueAt,
  withValueAt,
} from './config-keys.js';
export { DURATION_HELP, formatDuration, toMs } from './duration.js';
export { errorCode, toIterateError } from './error.js';
export type { Protection, Source, StepOutline, TimeSpent, Untimed, Violation } from './events.js';
export { protectionSchema, stepSchema, violationSchema } from './events.js';
export { FORMAT_VERSION, JOURNAL_VERSION, refuseIfNewer } from './format-version.js';
export { mapFreeText } from './free-text.js';
export * from './index.js';
export { shielded } from './listener.js';
export { MODES, STATUSES } from './metadata.js';
export { findProblems, isRecord } from './problems.js';
export { optionsToKeep, REMEMBERED_OPTIONS, runOptionsSchema } from './run-options.js';
export { archiveManifestSchema, templateManifestSchema } from './stored.js';
export {
  clip,
  formatBytes,
  formatCost,
  formatPoint,
  formatStamp,
  formatTime,
  formatUsd,
  listSome,
  plural,
  shellJoin,
  unitOf,
} from './wording.js';
