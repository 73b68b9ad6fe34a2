import { basename, dirname } from 'node:path';
import type { Call } from '../call/call.js';
import { wholeFolders } from '../call/rights.js';
import { withoutFlags } from '../flags.js';

/** The user's flags that would let Gemini CLI act without asking. */
const WIDENING_FLAGS = [
  '-y',
  '--yolo',
  '--approval-mode',
  '--allowed-tools',
  '--policy',
  '--skip-trust',
];

/** Builds an ACP agent's arguments. Gemini CLI needs flags for what the protocol cannot tell it. */
export function argumentsFor({ client, request, rights }: Call): string[] {
  const { name, command, args } = client;
  const { access, cwd } = request;
  const isGemini = [name, command, ...args].some((it) =>
    /^gemini(?:-cli\b.*|\.js)?$/.test(basename(it)),
  );
  if (!isGemini) return args;
  const { allowed, files } = rights;
  const folders = new Set([
    ...wholeFolders(allowed.reads).filter((it) => it !== cwd),
    ...files.map(dirname),
  ]);
  // Without `--skip-trust`, Gemini CLI runs no hooks and reads no GEMINI.md in an untrusted folder.
  const distrustsProject = access.kind === 'read' && access.distrustsProject;
  return [
    ...(access.kind === 'read' ? withoutFlags(args, WIDENING_FLAGS) : args),
    ...(args.some((it) => it.endsWith('-acp')) ? [] : ['--acp']),
    ...(distrustsProject ? [] : ['--skip-trust']),
    ...[...folders].flatMap((folder) => ['--include-directories', folder]),
  ];
}
