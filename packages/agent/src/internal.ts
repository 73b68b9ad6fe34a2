// For the packages that depend on exactly this version, and for the CLI. None of it is promised.

export { ABILITIES, type Abilities, gainsBySandbox } from './abilities.js';
export { type Hooks, type Persona } from './agent.js';
export { FAILURES, type FailureKind, identifyFailure, NO_RESET_HINT } from './claude/failures.js';
export { LOCAL_SETTINGS } from './claude/inherited.js';
export { converse } from './claude/interactive.js';
export { type LimitMessage, readLimitMessage } from './claude/limit-message.js';
export { locateClaudeCode } from './claude/locate.js';
export { settingsOf, withUsersSettings } from './claude/settings.js';
export { findVersionProblem, refuseIfTooOld } from './claude/version.js';
export { type Client, refuseUnknownEffort } from './client.js';
export { createClient } from './create-client.js';
export { endMarkedProcesses, hasMarkedProcesses, markVariable } from './process/end-tree.js';
export { findExecutable } from './process/find-executable.js';
export { keepAwake } from './process/keep-awake.js';
export { describeExit, type Exit, runProcess, type Wrapper } from './process/run-process.js';
export { createTail } from './process/tail.js';
export { guardMarkedProcesses, startWatchdog, type Watchdog } from './process/watchdog.js';
export { isAllowedBy, rulesForCheck, subjectOf } from './rules.js';
