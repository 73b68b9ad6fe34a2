// For the packages that depend on exactly this version, and for the CLI. None of it is promised.

export { ActivityFile, readActivity } from './activity.js';
export { narrowRules, sampleDenials, suggestRules } from './denials.js';
export { describeTotals } from './describe-agents.js';
export { describeEnding, describeEvent } from './describe-event.js';
export {
  chooseTries,
  describeComparison,
  describeMeasurement,
  describeMeasuring,
  describeProgress,
  metricOf,
  searchOf,
} from './describe-search.js';
export { type EventLine } from './event-line.js';
export {
  currentEvidence,
  describeEvidence,
  describeLevel,
  isSeen,
  levelOf,
  listEvidence,
  rankByEvidence,
} from './evidence.js';
export { fold } from './fold.js';
export { readRunState } from './fold-cache.js';
export { concernsOf, hasOpenConcerns } from './fold-findings.js';
export { isNoteFor } from './fold-notes.js';
export { NO_PROTECTION } from './fold-protection.js';
export { Journal } from './journal.js';
export { pipelineRuns } from './past-runs.js';
export { foldJournal, followEvents, startOfJournal } from './read-journal.js';
export {
  allViolations,
  type Costs,
  costsOf,
  countedUsd,
  fixedBaseOf,
  hasManySteps,
  isDone,
  isSettled,
  listedSteps,
  type NoteState,
  nameOf,
  newRunState,
  type ProtectionState,
  protectionOf,
  type RunState,
  type Search,
  type StepState,
  sourceOfRun,
  type Try,
} from './run-state.js';
export { claimWarnings, clearStatusFile, remainingCount } from './status-file.js';
export { addRepeat } from './streaks.js';
export { type Box, findBoxes } from './task-list.js';
export { watchFiles } from './watch-files.js';
