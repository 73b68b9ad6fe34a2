import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type Conversation } from '../agent.js';
import { interactiveArguments } from './arguments.js';
import { type ClaudeCodeOptions, locateClaudeCode } from './locate.js';

/** Hands this process's terminal to Claude Code, and returns its exit code once the user has left. */
export async function converse(
  client: ClaudeCodeOptions,
  conversation: Conversation,
): Promise<number | null> {
  const child = spawn(locateClaudeCode(client), interactiveArguments(client.args, conversation), {
    cwd: client.cwd,
    env: { ...client.env, CLAUDECODE: undefined },
    stdio: 'inherit',
  });
  const end = (): void => void child.kill();
  conversation.signal?.addEventListener('abort', end);
  await once(child, 'exit').finally(() => conversation.signal?.removeEventListener('abort', end));
  return child.exitCode;
}
