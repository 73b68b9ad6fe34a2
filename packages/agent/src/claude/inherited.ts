import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeTree } from '@ci/files';
import * as z from 'zod/mini';
import type { AgentRequest } from '../agent.js';
import { maybe } from '../fields.js';

// Claude Code ties a user's trust, local settings and own MCP servers to their repository. A run's
// checkout is another repository, so they are handed on.

/** The settings that a user keeps out of git, relative to the top of their checkout. The place copies them. */
export const LOCAL_SETTINGS = '.claude/settings.local.json';

const texts = maybe(z.array(z.string()));
const settingsSchema = z.object({
  permissions: z.object({ allow: texts, additionalDirectories: texts }),
});
const variablesSchema = z.object({ env: z.record(z.string(), z.unknown()) });
const projectSchema = z.object({
  hasTrustDialogAccepted: maybe(z.boolean()),
  mcpServers: maybe(z.record(z.string(), z.unknown())),
});

export interface Inherited {
  /** The permissions in the project's own settings, which the client ignores in a folder that is not trusted. */
  settings: unknown[];
  args: string[];
  /** Call this once the client has ended. */
  close(): void;
}

export function inheritFromOrigin(
  { origin, cwd, access }: AgentRequest,
  env: NodeJS.ProcessEnv,
): Inherited {
  const none = { settings: [], args: [], close() {} };
  if (!origin || access.kind === 'read') return none;
  const state = readIfValid(join(env.CLAUDE_CONFIG_DIR || env.HOME || homedir(), '.claude.json'));
  const { projects } = (state ?? {}) as { projects?: Record<string, unknown> };
  const { hasTrustDialogAccepted, mcpServers = {} } =
    projectSchema.safeParse(projects?.[origin]).data ?? {};
  const settings = (
    hasTrustDialogAccepted ? ['.claude/settings.json', LOCAL_SETTINGS] : []
  ).flatMap((file) => {
    const { allow = [], additionalDirectories = [] } =
      settingsSchema.safeParse(readIfValid(join(cwd, file))).data?.permissions ?? {};
    return allow.length + additionalDirectories.length > 0
      ? { permissions: { allow, additionalDirectories } }
      : [];
  });
  if (Object.keys(mcpServers).length === 0) return { ...none, settings };
  // A server's entry may hold a token, which a command line would show to everyone.
  const folder = mkdtempSync(join(tmpdir(), 'claude-iterate-mcp-'));
  const file = join(folder, 'servers.json');
  writeFileSync(file, JSON.stringify({ mcpServers }));
  return { settings, args: [`--mcp-config=${file}`], close: () => removeTree(folder) };
}

/** The variables that the client's own settings add to its environment. */
export function readOwnVariables(
  { cwd }: AgentRequest,
  env: NodeJS.ProcessEnv,
): Record<string, string> {
  const own = env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), '.claude');
  const files = [
    join(own, 'settings.json'),
    join(cwd, '.claude/settings.json'),
    join(cwd, LOCAL_SETTINGS),
  ];
  const entries = files.flatMap((file) =>
    Object.entries(variablesSchema.safeParse(readIfValid(file)).data?.env ?? {}),
  );
  return Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
}

/** Reads a JSON file. One that is missing or invalid is ignored, as the client ignores it. */
function readIfValid(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}
