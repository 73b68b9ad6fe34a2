import { resolve } from 'node:path';
import { parseJson, readJson } from '@ci/files';
import { listSecretVariables, mayBindLocally } from '@ci/files/internal';
import { IterateError, isRecord } from '@ci/schema';
import type { AgentRequest, EditAccess, Persona } from '../agent.js';
import { flagValue, hasFlag } from '../flags.js';
import { readRule } from '../rules.js';

/** Converts a persona to Claude Code's settings. */
export function settingsOf({ allow, deny, hooks }: Persona): Record<string, unknown> {
  const byEvent = Object.entries(hooks).map(([event, list]): [string, unknown] => [
    event,
    list.map(({ matcher, command }) => ({ matcher, hooks: [{ type: 'command', command }] })),
  ]);
  return { permissions: { allow, deny }, hooks: Object.fromEntries(byEvent) };
}

/**
 * Settings that turn on Claude Code's own sandbox with no way around it. If the sandbox cannot
 * start, the client refuses to start.
 */
export function sandboxSettings(
  { folders, hosts }: NonNullable<EditAccess['sandbox']>,
  readOnlyFiles: string[],
): Record<string, unknown> {
  const denyWrite = readOnlyFiles.map((path) => path.replace(/\/\*\*$/, ''));
  return {
    sandbox: {
      enabled: true,
      failIfUnavailable: true,
      allowUnsandboxedCommands: false,
      filesystem: { allowWrite: folders, denyWrite },
      network: { allowedDomains: hosts, allowLocalBinding: mayBindLocally(hosts) },
    },
  };
}

/** The client signs in with these, wherever it has them from. */
const SIGN_INS = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'];

/** Settings that keep paths from the file tools and from commands, and secret variables from commands. */
export function withholdingSettings(
  { paths, allowEnv }: NonNullable<AgentRequest['withheld']>,
  env: NodeJS.ProcessEnv,
): Record<string, unknown> {
  const names = new Set([
    ...listSecretVariables(env, allowEnv),
    ...SIGN_INS.filter((it) => !allowEnv.includes(it)),
  ]);
  const patterns = paths.flatMap((path) => [path, `${path}/**`]);
  return {
    permissions: { deny: patterns.map(readRule) },
    sandbox: {
      filesystem: { denyRead: paths },
      credentials: { envVars: [...names].map((name) => ({ name, mode: 'deny' })) },
    },
  };
}

/**
 * Merges our settings with those in the user's arguments, since the client reads only its last
 * `--settings`.
 */
export function withUsersSettings(ours: unknown[], args: string[], cwd: string): unknown {
  return ours.reduce(mergeSettings, readUsersSettings(args, cwd));
}

function readUsersSettings(args: string[], cwd: string): unknown {
  if (!hasFlag(args, '--settings')) return {};
  const value = flagValue(args, ['--settings']) ?? '';
  const settings = value.trimStart().startsWith('{')
    ? parseJson(value, 'claude.args')
    : readJson(resolve(cwd, value));
  if (isRecord(settings)) return settings;
  throw new IterateError('INVALID_CONFIG', `claude.args names no settings file: ${value}`, {
    hint: 'Correct the path after --settings.',
  });
}

/** Merges settings deeply. Lists are joined, and otherwise the later value wins. */
function mergeSettings(earlier: unknown, later: unknown): unknown {
  if (Array.isArray(earlier) && Array.isArray(later)) return [earlier, later].flat();
  if (!isRecord(earlier) || !isRecord(later)) return later;
  const merged = Object.entries(later).map(([key, value]) => [
    key,
    mergeSettings(earlier[key], value),
  ]);
  return { ...earlier, ...Object.fromEntries(merged) };
}
