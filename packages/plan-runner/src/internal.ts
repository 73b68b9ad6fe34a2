// For the other packages and the CLI, which are released together with this one. None of it is promised.

export { type DetachedAnswer, detachInto, readHandover } from './control/detach-run.js';
export { orderToResume, type RunOrder, runOrder } from './control/resume-run.js';
export { describeAgent } from './control/roster.js';
export { saveDetection } from './control/save-detection.js';
export { findUnacceptedChanges } from './control/unaccepted-changes.js';
export * from './index.js';
export { isRunsOwn, withoutClosingWords } from './model/commit-message.js';
export { inRunOrder } from './model/graph.js';
export type { StateHost } from './model/job.js';
export { FORGE_TOKEN, type Incoming, type Upstream } from './model/upstream.js';
export { planNameOf } from './sources/plan/resolve-plan.js';
