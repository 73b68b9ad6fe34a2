export type {
  Agent,
  AgentActivity,
  AgentContext,
  AgentRequest,
  AgentResult,
  EditAccess,
  ReadAccess,
  Spending,
} from './agent.js';
export { claudeCode } from './claude/claude-code.js';
export type { ClaudeCodeOptions } from './claude/locate.js';
