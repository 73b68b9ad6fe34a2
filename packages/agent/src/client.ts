import { basename } from 'node:path';
import { IterateError } from '@ci/schema';
import { type AgentType } from '@ci/schema/internal';
import type { Agent } from './agent.js';
import { findExecutable } from './process/find-executable.js';
import { runProcess } from './process/run-process.js';
import { createTail } from './process/tail.js';

/** Which program to run, and with what environment. */
export interface ClientOptions {
  /** The agent's name in the config, for use in messages. */
  name: string;
  command: string;
  args: string[];
  /** The folder against which a relative `command` is resolved. */
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** One of our adapters: an agent whose version and prices can be checked before any paid call. */
export interface Client extends Agent {
  /** Describes the client's version and path for display. Throws if the client does not start. */
  describe(): Promise<string>;
  /** Throws if calls of that model, or of the client's default model, cannot be priced. */
  checkPriced(model: string | undefined): Promise<void>;
}

const PACKAGES: Record<string, string | undefined> = {
  codex: '@openai/codex',
  opencode: 'opencode-ai',
  gemini: '@google/gemini-cli',
};

const TIMEOUT_MS = 90_000;
const MAX_ANSWER_BYTES = 8 * 1024 * 1024;

export function installHint({ name, command }: Pick<ClientOptions, 'name' | 'command'>): string {
  const known = PACKAGES[basename(command)];
  return `Install it${known ? ` (npm install -g ${known})` : ''}, or set agents.${name}.command to its path.`;
}

/**
 * Returns the options with `command` resolved to an absolute path.
 * @throws IterateError if the program is not found.
 */
export function locate(options: ClientOptions, hint = installHint(options)): ClientOptions {
  const { name, command } = options;
  const path = findExecutable(command, options);
  if (path) return { ...options, command: path };
  const problem = command.includes('/') ? 'is not an executable file' : 'is not on PATH';
  const key = name === 'claude' ? name : `agents.${name}`;
  throw new IterateError('AGENT_NOT_FOUND', `Agent not found: '${command}' ${problem}`, {
    hint: /\s/.test(command)
      ? `${key}.command names the program alone. Put its arguments in ${key}.args.`
      : hint,
  });
}

/**
 * Splits the user's arguments for a client that has subcommands. If the command is the client
 * itself, they are all flags. If it is a launcher such as `npx`, the arguments up to the client's
 * name or script must come before the subcommand.
 */
export function splitArguments(
  { command, args }: ClientOptions,
  type: AgentType,
): { launcher: string[]; flags: string[] } {
  const isClient = basename(command).includes(type);
  const named = args.findIndex(
    (it) => !it.startsWith('-') && (it.includes(type) || /\.\w*[js]s?h?$/.test(it)),
  );
  const end = isClient ? 0 : named + 1;
  return { launcher: args.slice(0, end), flags: args.slice(end) };
}

/** Runs the program to ask a question that costs nothing, such as its version. */
export async function queryClient(
  client: Pick<ClientOptions, 'command' | 'cwd' | 'env'>,
  args: string[],
  timeoutMs = TIMEOUT_MS,
): Promise<{ hasSucceeded: boolean; stdout: string; printed: string }> {
  const [stdout, printed] = [createTail(MAX_ANSWER_BYTES), createTail(500)];
  const exit = await runProcess({
    ...client,
    args,
    mark: 'version',
    timeoutMs,
    signal: new AbortController().signal,
    onOutput(chunk, stream) {
      if (stream === 'stdout') stdout.push(chunk);
      printed.push(chunk);
    },
  });
  const hasSucceeded = exit.cause === 'exited' && exit.code === 0;
  return {
    hasSucceeded,
    stdout: stdout.text().trim(),
    printed: printed.text().trim() || exit.cause,
  };
}

/**
 * Describes the program's version and path for display.
 * @throws IterateError if the program does not start, or is older than `oldest`.
 */
export async function describeVersion(
  client: ClientOptions,
  launcher: string[],
  oldest: string,
): Promise<string> {
  const { hasSucceeded, stdout, printed } = await queryClient(client, [...launcher, '--version']);
  if (!hasSucceeded)
    throw new IterateError('AGENT_BROKEN', `${client.command} --version failed: ${printed}`, {
      hint: installHint(client),
    });
  const [version] = /\d+\.\d+\.\d+/.exec(stdout) ?? [];
  if (version && version.localeCompare(oldest, 'en', { numeric: true }) < 0) {
    const message = `${client.name} ${version} is too old: it needs ${oldest} or newer`;
    throw new IterateError('AGENT_TOO_OLD', message, { hint: 'Update it.' });
  }
  return `${stdout} at ${client.command}`;
}

/** The error for a cost cap that cannot be enforced, because the model has no known price. */
export function noPriceError(
  name: string,
  model: string | undefined,
  otherRemedy = '',
): IterateError {
  const cause = model
    ? `no price is known for ${name}'s model ${model}`
    : `it is not known which model ${name} uses`;
  return new IterateError('NO_PRICE', `--max-cost cannot be kept, since ${cause}`, {
    hint: `Name a model that has a list price, as in --agent ${name}:MODEL${otherRemedy}. Or cap the run with --max-time instead.`,
  });
}

/** @throws IterateError unless the effort is one of an agent's `levels`. */
export function refuseUnknownEffort(agent: string, effort: string, levels: string[]): void {
  if (levels.includes(effort)) return;
  throw levels.length > 0
    ? new IterateError('INVALID_OPTION', `${agent} has no effort '${effort}'`, {
        hint: `Give one of ${levels.join(', ')}.`,
      })
    : new IterateError('INVALID_OPTION', `${agent} has no setting for effort`, {
        hint: 'Give --no-effort. To set it only for the agents that have one, use agents.NAME.effort.',
      });
}
