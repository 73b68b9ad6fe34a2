export type { Host } from './engine/job.js';
export type { RunResult } from './engine/run-job.js';
export type { GoalRequest } from './goal/resolve-goal.js';
export { type Preview, previewGoal, runGoal } from './goal/run-goal.js';
