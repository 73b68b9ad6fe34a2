// For the packages that depend on exactly this version, and for the CLI. None of it is promised.

export { describeAgent } from './control/agent-registry.js';
export { type DetachedAnswer, detachInto, readHandover } from './control/detach-run.js';
export { orderToResume, type RunOrder, runOrder } from './control/resume-run.js';
export { saveDetection } from './control/save-detection.js';
export { findUnacceptedChanges } from './control/unaccepted-changes.js';
export { findMissingPrograms } from './detect/missing-programs.js';
export { NOTHING_LEFT } from './engine/budget.js';
export {
  type AttemptIo,
  type AttemptSpec,
  type Candidate,
  type Executor,
  type PaidCall,
} from './model/attempt.js';
export {
  type CheckOutcome,
  type CheckRunner,
  type CheckTask,
  type Subject,
} from './model/check-runner.js';
export { isRunsOwn, withoutClosingWords } from './model/commit-message.js';
export { stateOf } from './model/event-log.js';
export { inRunOrder } from './model/graph.js';
export { type StateHost } from './model/job.js';
export { type Place } from './model/place.js';
export { Slots } from './model/slots.js';
export { type AgentRef, type Step } from './model/step.js';
export { FORGE_TOKEN, type Incoming, type Upstream } from './model/upstream.js';
export {
  type OpenWorkers,
  QUEUE_PASSWORD,
  type WorkersParts,
  withoutPassword,
} from './model/workers.js';
export { runIdOf } from './places/workspace-ids.js';
export { type JobIo, type SlotParts, SlotPlaces } from './remote/slot-places.js';
export { WorkerAgents } from './remote/worker-agents.js';
export { planNameOf } from './sources/plan/resolve-plan.js';
