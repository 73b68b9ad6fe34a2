export type { Change, Division, FileChange } from './change.js';
export { findConcerns } from './concerns/find-concerns.js';
export { type DivideOptions, divide } from './divide.js';
export { type EvidenceRequest, gatherEvidence } from './gather-evidence.js';
export type { RunChecks, Trial, TrialResult } from './trial.js';
