import { join } from 'node:path';
import { readText } from '@ci/files';
import { parse, TomlError } from 'smol-toml';
import * as z from 'zod/mini';
import { maybe, text } from '../fields.js';

const configSchema = z.object({
  model: text,
  mcp_servers: maybe(z.record(z.string(), z.unknown())),
});

export function codexHome(env: NodeJS.ProcessEnv): string {
  return env.CODEX_HOME || join(env.HOME ?? '', '.codex');
}

/**
 * Reads the parts of the user's config that we need. Invalid TOML is left for Codex itself to
 * report.
 */
export function readCodexConfig(env: NodeJS.ProcessEnv): z.infer<typeof configSchema> {
  try {
    return configSchema.parse(parse(readText(join(codexHome(env), 'config.toml')) ?? ''));
  } catch (error) {
    if (error instanceof TomlError) return {};
    throw error;
  }
}
