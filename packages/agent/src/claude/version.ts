import { createReadStream, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { readJson, statIfPresent } from '@ci/files';
import { IterateError, isRecord } from '@ci/schema';
import { ask } from '../client.js';
import { type ClaudeCodeOptions, INSTALL_HINT, locateClaudeCode } from './locate.js';

/** The oldest Claude Code that each use works with. CI runs both. */
const OLDEST_VERSIONS = { run: '2.1.5', supervise: '2.1.112', '--sandbox': '2.1.112' };

type Use = keyof typeof OLDEST_VERSIONS;

export const UPDATE_HINT = 'Update it: claude update';

const PACKAGE = '@anthropic-ai/claude-code';
const HEAD_BYTES = 64 * 1024;
const MAY_ANSWER = /--version|claude(?![_-]iterate)|^\s*exec .*\$@/im;
const PATIENCE_MS = { doctor: 20_000, start: 5000 };

/**
 * What the client says of its version, and its path, for people.
 * @throws IterateError if it is not there, or does not start.
 */
export async function claudeCodeVersion(options: ClaudeCodeOptions): Promise<string> {
  const command = locateClaudeCode(options);
  const { said, hasAnswered } = await askVersion({ ...options, command }, PATIENCE_MS.doctor);
  if (hasAnswered) return `${said} at ${command}`;
  const message = `${command} --version failed: ${said}`;
  throw new IterateError('AGENT_BROKEN', message, { hint: INSTALL_HINT });
}

/** The error for a client that has said this of its version, if it is Claude Code and too old for that use. */
export function findVersionProblem(said: string, use: Use): IterateError | undefined {
  const version = /(\d+\.\d+\.\d+)\S* \(Claude Code\)/.exec(said)?.[1];
  const oldest = OLDEST_VERSIONS[use];
  if (!version || version.localeCompare(oldest, 'en', { numeric: true }) >= 0) return undefined;
  const message = `Claude Code ${version} is too old: "${use}" needs ${oldest} or newer`;
  return new IterateError('AGENT_TOO_OLD', message, { hint: UPDATE_HINT });
}

/**
 * A client that does not give its version is let through, since its first call says more of what is wrong.
 * @throws IterateError if the client is too old for that use. `command` is its path.
 */
export async function refuseIfTooOld(client: ClaudeCodeOptions, use: Use): Promise<void> {
  if (await isOwnScript(client)) return;
  const said = readManifest(client.command) ?? (await askVersion(client, PATIENCE_MS.start)).said;
  const problem = findVersionProblem(said, use);
  if (problem) throw problem;
}

/** A script that stands in for the client, and does not hand on to it, could take `--version` for a call to work. */
async function isOwnScript({
  command,
  args: [first = ''],
  cwd,
}: ClaudeCodeOptions): Promise<boolean> {
  const script = resolve(cwd, first);
  const program = statIfPresent(script)?.isFile() ? script : command;
  const head = await text(createReadStream(program, { end: HEAD_BYTES })).catch(() => '\0');
  return !head.includes('\0') && !MAY_ANSWER.test(head);
}

/** The clients that are written in JavaScript take a second to answer, and their package says the same. */
function readManifest(command: string): string | undefined {
  const folder = dirname(realpathSync(command));
  const manifest = folder.endsWith(PACKAGE) && readJson(join(folder, 'package.json'));
  return isRecord(manifest) ? `${String(manifest.version)} (Claude Code)` : undefined;
}

async function askVersion(
  client: ClaudeCodeOptions,
  timeoutMs: number,
): Promise<{ said: string; hasAnswered: boolean }> {
  const env = { ...client.env, CLAUDECODE: undefined };
  const { isAnswer, printed } = await ask(
    { ...client, env },
    [...client.args, '--version'],
    timeoutMs,
  );
  return { said: printed, hasAnswered: isAnswer };
}
