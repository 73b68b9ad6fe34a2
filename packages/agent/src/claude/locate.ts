import { locate } from '../client.js';

/** Which client to run, and with what environment. */
export interface ClaudeCodeOptions {
  command: string;
  args: string[];
  /** The folder against which a relative `command` is resolved. */
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export const INSTALL_HINT =
  'Install Claude Code (npm install -g @anthropic-ai/claude-code), or set claude.command in .claude-iterate.json to its path.';

/** The absolute path of the client. */
export function locateClaudeCode(options: ClaudeCodeOptions): string {
  return locate({ ...options, name: 'claude' }, INSTALL_HINT).command;
}
