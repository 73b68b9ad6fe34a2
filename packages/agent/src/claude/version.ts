import { createReadStream, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { readJson, statIfPresent } from '@ci/files';
import { IterateError, isRecord } from '@ci/schema';
import { queryClient } from '../client.js';
import { type ClaudeCodeOptions, INSTALL_HINT } from './locate.js';

/** The oldest Claude Code that each use works with. CI runs each of these versions. */
const OLDEST_VERSIONS = {
  run: '2.1.5',
  supervise: '2.1.112',
  '--effort': '2.1.112',
  '--sandbox': '2.1.187',
};

type Use = keyof typeof OLDEST_VERSIONS;

export const UPDATE_HINT = 'Update it: claude update';

const PACKAGE = '@anthropic-ai/claude-code';
const HEAD_BYTES = 64 * 1024;
const MAY_PRINT_VERSION = /--version|claude(?![_-]iterate)|^\s*exec .*\$@/im;
const TIMEOUT_MS = { doctor: 20_000, start: 5000 };

/**
 * Describes the version of the client, whose `command` must be its path, for display.
 * @throws IterateError if the client does not start.
 */
export async function claudeCodeVersion(client: ClaudeCodeOptions): Promise<string> {
  const { command } = client;
  const { printed, hasSucceeded } = await askVersion(client, TIMEOUT_MS.doctor);
  if (hasSucceeded) return `${printed} at ${command}`;
  const message = `${command} --version failed: ${printed}`;
  throw new IterateError('AGENT_BROKEN', message, { hint: INSTALL_HINT });
}

/** Returns an error if this `--version` output is from a Claude Code that is too old for that use. */
export function findVersionProblem(printed: string, use: Use): IterateError | undefined {
  const version = /(\d+\.\d+\.\d+)\S* \(Claude Code\)/.exec(printed)?.[1];
  const oldest = OLDEST_VERSIONS[use];
  if (!version || version.localeCompare(oldest, 'en', { numeric: true }) >= 0) return undefined;
  const message = `Claude Code ${version} is too old: "${use}" needs ${oldest} or newer`;
  return new IterateError('AGENT_TOO_OLD', message, { hint: UPDATE_HINT });
}

/**
 * Checks the version of the client, whose `command` must be its path. A client that reports no
 * version is let through, since its first call will explain the problem better.
 * @throws IterateError if the client is too old for that use.
 */
export async function refuseIfTooOld(client: ClaudeCodeOptions, use: Use): Promise<void> {
  if (await isStandInScript(client)) return;
  const printed =
    readManifest(client.command) ?? (await askVersion(client, TIMEOUT_MS.start)).printed;
  const problem = findVersionProblem(printed, use);
  if (problem) throw problem;
}

/**
 * Whether the command is a script that replaces the client and does not forward to it. Such a
 * script could ignore `--version` and start real work.
 */
async function isStandInScript({
  command,
  args: [first = ''],
  cwd,
}: ClaudeCodeOptions): Promise<boolean> {
  const script = resolve(cwd, first);
  const program = statIfPresent(script)?.isFile() ? script : command;
  const head = await text(createReadStream(program, { end: HEAD_BYTES })).catch(() => '\0');
  return !head.includes('\0') && !MAY_PRINT_VERSION.test(head);
}

/**
 * Reads the version from the client's package.json, since JavaScript clients take a second to
 * answer `--version`.
 */
function readManifest(command: string): string | undefined {
  const folder = dirname(realpathSync(command));
  const manifest = folder.endsWith(PACKAGE) && readJson(join(folder, 'package.json'));
  return isRecord(manifest) ? `${String(manifest.version)} (Claude Code)` : undefined;
}

function askVersion(client: ClaudeCodeOptions, timeoutMs: number): ReturnType<typeof queryClient> {
  const env = { ...client.env, CLAUDECODE: undefined };
  return queryClient({ ...client, env }, [...client.args, '--version'], timeoutMs);
}
