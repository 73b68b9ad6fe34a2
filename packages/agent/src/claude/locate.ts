import { IterateError } from '@ci/schema';
import { findExecutable } from '../process/find-executable.js';

/** Which client to run, and with what environment. */
export interface ClaudeCodeOptions {
  command: string;
  args: string[];
  /** What a relative `command` is relative to. */
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export const INSTALL_HINT =
  'Install Claude Code (npm install -g @anthropic-ai/claude-code), or set claude.command in .claude-iterate.json to its path.';

/** The absolute path of the client. */
export function locateClaudeCode({ command, cwd, env }: ClaudeCodeOptions): string {
  const path = findExecutable(command, { cwd, env });
  if (path) return path;
  const problem = command.includes('/') ? 'is not an executable file' : 'is not on PATH';
  const hint = /\s/.test(command)
    ? 'claude.command names the program alone. Put its arguments in claude.args.'
    : INSTALL_HINT;
  throw new IterateError('AGENT_NOT_FOUND', `Agent not found: '${command}' ${problem}`, { hint });
}
