import { basename, dirname } from 'node:path';
import type { AgentRequest } from '../agent.js';
import { rightsOf, wholeFolders } from '../call/rights.js';
import type { ClientOptions } from '../client.js';
import { without } from '../flags.js';

/** The user's flags with which it would act without asking. */
const WIDENING = ['-y', '--yolo', '--approval-mode', '--allowed-tools', '--policy', '--skip-trust'];

/** An agent's arguments. Gemini CLI takes as flags what the protocol cannot tell it. */
export function argumentsFor(
  { name, command, args, env }: ClientOptions,
  request: AgentRequest,
): string[] {
  const { access, cwd } = request;
  const isGemini = [name, command, ...args].some((it) =>
    /^gemini(?:-cli\b.*|\.js)?$/.test(basename(it)),
  );
  if (!isGemini) return args;
  const { allowed, files } = rightsOf(request, env.HOME ?? '');
  const folders = new Set([
    ...wholeFolders(allowed.reads).filter((it) => it !== cwd),
    ...files.map(dirname),
  ]);
  // In a folder that it does not trust, it runs no hooks and reads no GEMINI.md.
  const isWary = access.kind === 'read' && access.distrustsProject;
  return [
    ...(access.kind === 'read' ? without(args, WIDENING) : args),
    ...(args.some((it) => it.endsWith('-acp')) ? [] : ['--acp']),
    ...(isWary ? [] : ['--skip-trust']),
    ...[...folders].flatMap((folder) => ['--include-directories', folder]),
  ];
}
