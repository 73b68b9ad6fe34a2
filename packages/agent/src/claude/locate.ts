import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { IterateError } from '@ci/schema';
import { runProcess } from '../process/run-process.js';
import { createTail } from '../process/tail.js';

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

const VERSION_TIMEOUT_MS = 20_000;

/** The absolute path of the client. */
export function locateClaudeCode({ command, cwd, env }: ClaudeCodeOptions): string {
  const isPath = command.includes('/');
  const folders = isPath ? [''] : (env.PATH?.split(delimiter) ?? []);
  const path = folders.map((folder) => resolve(cwd, folder, command)).find(isExecutable);
  if (path) return path;
  const problem = isPath ? 'is not an executable file' : 'is not on PATH';
  const hint = /\s/.test(command)
    ? 'claude.command names the program alone. Put its arguments in claude.args.'
    : INSTALL_HINT;
  throw new IterateError('AGENT_NOT_FOUND', `Agent not found: '${command}' ${problem}`, { hint });
}

/**
 * The client's version and path, for people.
 * @throws IterateError if it is not there, or does not start.
 */
export async function claudeCodeVersion(options: ClaudeCodeOptions): Promise<string> {
  const command = locateClaudeCode(options);
  const output = createTail(500);
  const exit = await runProcess({
    ...options,
    command,
    args: [...options.args, '--version'],
    mark: 'version',
    timeoutMs: VERSION_TIMEOUT_MS,
    signal: new AbortController().signal,
    onOutput: (chunk) => output.push(chunk),
  });
  const said = output.text().trim();
  if (exit.cause === 'exited' && exit.code === 0) return `${said} at ${command}`;
  const message = `${command} --version failed: ${said || exit.cause}`;
  throw new IterateError('AGENT_BROKEN', message, { hint: INSTALL_HINT });
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
