export type { Agent, AgentActivity, AgentContext, AgentRequest, AgentResult } from './agent.js';
export { type Conversation, type Hooks, type Persona } from './agent.js';
export { claudeCode } from './claude/claude-code.js';
export { converse } from './claude/interactive.js';
export { type ClaudeCodeOptions, claudeCodeVersion } from './claude/locate.js';
export { settingsOf } from './claude/settings.js';
export { endMarkedProcesses, markVariable } from './process/end-tree.js';
export { describeExit, type Exit, runProcess, type Wrapper } from './process/run-process.js';
export { createTail } from './process/tail.js';
