// For the packages that depend on exactly this version, and for the CLI. None of it is promised.

export type { Incoming } from '@ci/schema/internal';
export { type Tools } from './attempt/attempt.js';
export { createExecutor } from './attempt/executor.js';
export { screenWork } from './attempt/screen-work.js';
export { AgentRegistry, describeAgent } from './control/agent-registry.js';
export { findUnacceptedChanges } from './control/unaccepted-changes.js';
export { findMissingPrograms } from './detect/missing-programs.js';
export { NOTHING_LEFT } from './engine/budget.js';
export { describeSetupFailure } from './integrate/step-worktrees.js';
export {
  type AttemptIo,
  type AttemptSpec,
  attemptSpecSchema,
  type Candidate,
  candidateSchema,
  type Executor,
  type PaidCall,
} from './model/attempt.js';
export { pairUp } from './model/check.js';
export {
  type CheckOutcome,
  type CheckRunner,
  type CheckTask,
  checkOutcomeSchema,
  checkTaskSchema,
} from './model/check-runner.js';
export { isRunsOwn, withoutClosingWords } from './model/commit-message.js';
export { stateOf } from './model/event-log.js';
export { Gate } from './model/gate.js';
export { type OpensUpstream, type OpensWorkers } from './model/host.js';
export { type StepWorks } from './model/integrator.js';
export {
  FORGE_TOKEN,
  QUEUE_PASSWORD,
  withoutOwnSecrets,
  withoutPassword,
} from './model/own-secrets.js';
export { type StepWork } from './model/place.js';
export { findShortfalls } from './model/proof.js';
export { type Settings } from './model/settings.js';
export { Slots } from './model/slots.js';
export { TimeAccount } from './model/time-account.js';
export { type Committed, type RunBase, type Upstream } from './model/upstream.js';
export { type WorkersParts } from './model/workers.js';
export { type BranchPlaces, openBranchPlaces } from './places/branch-places.js';
export { hideGitCredentials, openSandbox } from './places/open-sandbox.js';
export { Prover } from './places/prover.js';
export { Shell } from './places/shell.js';
export { runIdOf } from './places/workspace-ids.js';
export { WorktreePlace } from './places/worktree-place.js';
export { type WorktreeRequest } from './places/worktree-pool.js';
export { FileWatch } from './protection/file-watch.js';
export { writeOriginals } from './protection/originals.js';
export { resolveAgents } from './sources/agents/resolve-agents.js';
export { refuseIfNoSandbox } from './sources/agents/vet-agents.js';
