export type {
  Agent,
  AgentActivity,
  AgentContext,
  AgentRequest,
  AgentResult,
  EditAccess,
  ReadAccess,
} from './agent.js';
export { claudeCode } from './claude/claude-code.js';
export type { ClaudeCodeOptions } from './claude/locate.js';
