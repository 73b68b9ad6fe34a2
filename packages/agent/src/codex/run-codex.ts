import { existsSync, mkdtempSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { makeFolder, removeTree, statIfPresent } from '@ci/files';
import type { AgentResult } from '../agent.js';
import { fullPrompt } from '../call/answer.js';
import type { Call } from '../call/call.js';
import { endingOfFailure } from '../call/failure.js';
import { type ClientOptions, splitArguments } from '../client.js';
import { parseLine } from '../fields.js';
import { flagValue } from '../flags.js';
import { buildArguments, guardedPaths } from './arguments.js';
import { codexHome, readCodexConfig } from './config.js';
import { eventSchema, type Item, toUsage } from './events.js';
import { SessionFile } from './session-file.js';

export const SANDBOX_HINT =
  'On Linux, permit user namespaces: Ubuntu 24.04 needs an AppArmor profile for bwrap. Or use another agent.';

const POLL_MS = 100;

/**
 * While a command runs, Codex's sandbox puts an empty placeholder at each guarded path that is
 * missing. It guards these paths in addition to ours.
 */
const PLACEHOLDERS = ['.agents', '.aws', '.codex', '.git'];

/** The sandbox does not report what it blocks. The command just fails with one of these messages. */
const BLOCKED_BY_SANDBOX =
  /Read-only file system|\bEROFS\b|Operation not permitted|blocked-by-allowlist|not in the allowlist/;

/** The model that a call would use, if the user has named one anywhere. */
export function modelOf(client: ClientOptions, given: string | undefined): string | undefined {
  const { flags } = splitArguments(client, 'codex');
  return given ?? flagValue(flags, ['-m', '--model']) ?? readCodexConfig(client.env).model;
}

export async function runCodex(call: Call): Promise<AgentResult> {
  const { client, request, rights } = call;
  const session = new SessionFile(codexHome(client.env), {
    onRequest: (usage) => call.charge({ usage }),
    onFailedCommand: (command, output) => handleFailedCommand(`Bash ${command}`, output, call),
  });
  // The runner reads these folders during the call, so they must exist, or the sandbox could put a
  // placeholder file there.
  for (const pattern of request.access.kind === 'edit' ? request.access.readOnlyFiles : [])
    if (pattern.endsWith('/**')) makeFolder(dirname(pattern));
  const guarded = [...PLACEHOLDERS.map((it) => join(request.cwd, it)), ...guardedPaths(rights)];
  const placeholders = guarded.filter((it) => !existsSync(it));
  const tempDir = realpathSync(mkdtempSync(join(tmpdir(), 'ci-codex-')));
  const poll = setInterval(() => session.read(), POLL_MS);
  try {
    const schemaFile = request.answerSchema && join(tempDir, 'answer.json');
    if (schemaFile) writeFileSync(schemaFile, JSON.stringify(request.answerSchema));
    const { launcher, flags } = splitArguments(client, 'codex');
    const mcpServers = Object.keys(readCodexConfig(client.env).mcp_servers ?? {});
    const exit = await call.runByLine({
      args: [
        ...launcher,
        ...buildArguments({
          request,
          rights,
          flags,
          mcpServers,
          env: { ...client.env, ...request.env },
          tempDir,
          schemaFile,
        }),
      ],
      env: { TMPDIR: tempDir },
      input: fullPrompt({ ...request, answerSchema: undefined }),
      onStdout: (line) => handleEvent(line, call, session),
      onStderr: (line) => handleStderr(line, call),
    });
    session.read();
    return call.result(exit);
  } finally {
    clearInterval(poll);
    session.close();
    removeTree(tempDir);
    for (const path of placeholders.filter(isEmpty)) removeTree(path);
  }
}

function handleEvent(line: string, call: Call, session: SessionFile): void {
  const { client, request } = call;
  const event = parseLine(eventSchema, line);
  call.hasStarted ||= event !== undefined;
  switch (event?.type) {
    case 'thread.started':
      session.threadId = event.thread_id;
      break;
    case 'item.started':
      if (event.item.command) call.reportTool(describeCommand(event.item));
      break;
    case 'item.completed':
      handleItem(event.item, call);
      break;
    case 'turn.completed':
      call.recordEnding({ kind: 'finished' });
      session.read();
      if (!session.hasCounted) {
        const model = modelOf(client, request.model) ?? 'unknown';
        call.replaceCharges([{ usage: event.usage && toUsage(model, event.usage) }]);
      }
      break;
    case 'turn.failed': {
      session.read();
      const message = event.error?.message ?? 'the turn failed';
      call.recordEnding(endingOfFailure({ message, resetsAt: session.resetsAt }, client));
      break;
    }
    case undefined:
  }
  session.read();
}

function handleItem(item: Item, call: Call): void {
  const { type, text = '', aggregated_output: output = '', changes = [] } = item;
  if (type === 'agent_message') call.reportText(text);
  else if (type === 'web_search') call.reportTool(`WebSearch ${item.query}`);
  else if (type === 'mcp_tool_call') call.reportTool(item.tool ?? type);
  else if (type === 'collab_tool_call') call.isLowerBound = true;
  for (const { path } of changes) call.reportTool(`Edit ${path}`);
  if (item.status === 'failed') handleFailedCommand(describeCommand(item), output, call);
}

function handleFailedCommand(described: string, output: string, call: Call): void {
  const [broken] = /(?<=^|\nOutput:\n)bwrap: .*/.exec(output) ?? [];
  if (broken)
    call.stop({
      kind: 'fatal',
      message: `its sandbox cannot start: ${broken}`,
      hint: SANDBOX_HINT,
    });
  else if (BLOCKED_BY_SANDBOX.test(output)) call.deny({ call: described, rules: [] });
}

/**
 * Handles a line of stderr, the only place where Codex reports a refused patch or an unknown
 * argument.
 */
function handleStderr(line: string, call: Call): void {
  call.printed.push(Buffer.from(`${line}\n`));
  const refused = /\bpatch rejected: ([^;]*)/.exec(line)?.[1];
  if (refused) call.deny({ call: `Edit (${refused})`, rules: [] });
  if (!call.hasStarted && /^error\b/i.test(line)) {
    const hint = `Correct agents.${call.client.name}.args, or Codex's own config.`;
    call.recordEnding({ kind: 'fatal', message: line, hint });
  }
}

/** Describes a command without the `sh -c` wrapper that Codex reports it in. */
function describeCommand({ command = '' }: Item): string {
  return `Bash ${command.replace(/^\S*sh -l?c (['"]?)(.*)\1$/s, '$2')}`;
}

function isEmpty(path: string): boolean {
  const stats = statIfPresent(path);
  return (stats?.isDirectory() ? readdirSync(path).length : stats?.size) === 0;
}
