import { basename, dirname } from 'node:path';
import type { AgentRequest } from '../agent.js';
import type { ClientOptions } from '../client.js';
import { without } from '../flags.js';

/** The user's flags with which it would act without asking. */
const WIDENING = ['-y', '--yolo', '--approval-mode', '--allowed-tools', '--policy', '--skip-trust'];

/** An agent's arguments. Gemini CLI takes as flags what the protocol cannot tell it. */
export function argumentsFor(
  { name, command, args }: ClientOptions,
  { access }: Pick<AgentRequest, 'access'>,
): string[] {
  const isGemini = [name, command, ...args].some((it) =>
    /^gemini(?:-cli\b.*|\.js)?$/.test(basename(it)),
  );
  if (!isGemini) return args;
  const folders = new Set([...access.folders, ...(access.files ?? []).map(dirname)]);
  // In a folder that it does not trust, it runs no hooks and reads no GEMINI.md.
  const isWary = access.kind === 'read' && access.distrustsProject;
  return [
    ...(access.kind === 'read' ? without(args, WIDENING) : args),
    ...(args.some((it) => it.endsWith('-acp')) ? [] : ['--acp']),
    ...(isWary ? [] : ['--skip-trust']),
    ...[...folders].flatMap((folder) => ['--include-directories', folder]),
  ];
}
