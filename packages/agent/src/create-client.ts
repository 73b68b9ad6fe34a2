import type { AgentType } from '@ci/schema/internal';
import { acpClient } from './acp/acp.js';
import { claudeClient } from './claude/claude-code.js';
import type { Client, ClientOptions } from './client.js';
import { codexClient } from './codex/codex.js';
import { openCodeClient } from './opencode/opencode.js';

const ADAPTERS: Record<AgentType, (options: ClientOptions) => Client> = {
  claude: claudeClient,
  codex: codexClient,
  opencode: openCodeClient,
  acp: acpClient,
};

/**
 * Creates the adapter for an agent type.
 * @throws IterateError if the agent's program is not found.
 */
export function createClient(type: AgentType, options: ClientOptions): Client {
  return ADAPTERS[type](options);
}
