import { existsSync, mkdtempSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { makeFolder, removeTree, statIfPresent } from '@ci/files';
import type { AgentContext, AgentRequest, AgentResult } from '../agent.js';
import { fullPrompt } from '../call/answer.js';
import { Call, LINE_LIMITS } from '../call/call.js';
import { endingOfFailure } from '../call/failure.js';
import { rightsOf } from '../call/rights.js';
import { type ClientOptions, splitArguments } from '../client.js';
import { parseLine } from '../fields.js';
import { valueOf } from '../flags.js';
import { createLineReader } from '../process/line-reader.js';
import { buildArguments, guardedPaths } from './arguments.js';
import { codexHome, readCodexConfig } from './config.js';
import { eventSchema, type Item, toUsage } from './events.js';
import { SessionFile } from './session-file.js';

export const SANDBOX_HINT =
  'On Linux, permit user namespaces: Ubuntu 24.04 needs an AppArmor profile for bwrap. Or use another agent.';

const POLL_MS = 100;

/** While a command runs, the sandbox keeps something empty in the place of each guarded path that is missing. It guards these by itself. */
const PLACEHOLDERS = ['.agents', '.aws', '.codex', '.git'];

/** A command that the sandbox hinders just fails, with one of these. */
const HINDERED =
  /Read-only file system|\bEROFS\b|Operation not permitted|blocked-by-allowlist|not in the allowlist/;

/** The model that a call would use, if the user has named one anywhere. */
export function modelOf(client: ClientOptions, given: string | undefined): string | undefined {
  const { flags } = splitArguments(client, 'codex');
  return given ?? valueOf(flags, ['-m', '--model']) ?? readCodexConfig(client.env).model;
}

export async function runCodex(
  client: ClientOptions,
  request: AgentRequest,
  context: AgentContext,
): Promise<AgentResult> {
  const call = await Call.open(client, request, context);
  const session = new SessionFile(codexHome(client.env), {
    onRequest: (usage) => call.charge({ usage }),
    onFailedCommand: (command, output) => takeFailure(`Bash ${command}`, output, call),
  });
  const stdout = createLineReader(LINE_LIMITS, (line) =>
    takeEvent(line, { client, request, call, session }),
  );
  const stderr = createLineReader(LINE_LIMITS, (line) => takePrinted(line, client, call));
  const rights = rightsOf(request, client.env.HOME ?? '');
  // The runner reads these folders meanwhile, so no file may stand in for one.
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
    const exit = await call.run({
      args: [
        ...launcher,
        ...buildArguments({ request, rights, flags, mcpServers, tempDir, schemaFile }),
      ],
      env: { TMPDIR: tempDir },
      input: fullPrompt({ ...request, answerSchema: undefined }),
      onOutput: (chunk, stream) => (stream === 'stdout' ? stdout : stderr).push(chunk),
    });
    stdout.end();
    stderr.end();
    session.read();
    return call.result(exit);
  } finally {
    clearInterval(poll);
    session.close();
    removeTree(tempDir);
    for (const path of placeholders.filter(isEmpty)) removeTree(path);
  }
}

interface Parts {
  client: ClientOptions;
  request: AgentRequest;
  call: Call;
  session: SessionFile;
}

function takeEvent(line: string, { client, request, call, session }: Parts): void {
  const event = parseLine(eventSchema, line);
  call.hasStarted ||= event !== undefined;
  switch (event?.type) {
    case 'thread.started':
      session.threadId = event.thread_id;
      break;
    case 'item.started':
      if (event.item.command) call.useTool(describeCommand(event.item));
      break;
    case 'item.completed':
      takeItem(event.item, call);
      break;
    case 'turn.completed':
      call.conclude({ kind: 'finished' });
      session.read();
      if (!session.hasCounted) {
        const model = modelOf(client, request.model) ?? 'unknown';
        call.settle([{ usage: event.usage && toUsage(model, event.usage) }]);
      }
      break;
    case 'turn.failed': {
      session.read();
      const message = event.error?.message ?? 'the turn failed';
      call.conclude(endingOfFailure({ message, resetsAt: session.resetsAt }, client));
      break;
    }
    case undefined:
  }
  session.read();
}

function takeItem(item: Item, call: Call): void {
  const { type, text = '', aggregated_output: output = '', changes = [] } = item;
  if (type === 'agent_message') call.say(text);
  else if (type === 'web_search') call.useTool(`WebSearch ${item.query}`);
  else if (type === 'mcp_tool_call') call.useTool(item.tool ?? type);
  else if (type === 'collab_tool_call') call.isLowerBound = true;
  for (const { path } of changes) call.useTool(`Edit ${path}`);
  if (item.status === 'failed') takeFailure(describeCommand(item), output, call);
}

function takeFailure(described: string, output: string, call: Call): void {
  const [broken] = /(?<=^|\nOutput:\n)bwrap: .*/.exec(output) ?? [];
  if (broken)
    call.stop({
      kind: 'fatal',
      message: `its sandbox cannot start: ${broken}`,
      hint: SANDBOX_HINT,
    });
  else if (HINDERED.test(output)) call.deny({ call: described, rules: [] });
}

/** Only here does Codex tell of a patch that it has refused, or of an argument that it does not know. */
function takePrinted(line: string, { name }: ClientOptions, call: Call): void {
  call.printed.push(Buffer.from(`${line}\n`));
  const refused = /\bpatch rejected: ([^;]*)/.exec(line)?.[1];
  if (refused) call.deny({ call: `Edit (${refused})`, rules: [] });
  if (!call.hasStarted && /^error\b/i.test(line)) {
    const hint = `Correct agents.${name}.args, or Codex's own config.`;
    call.conclude({ kind: 'fatal', message: line, hint });
  }
}

/** Codex gives the command with the shell that runs it. */
function describeCommand({ command = '' }: Item): string {
  return `Bash ${command.replace(/^\S*sh -l?c (['"]?)(.*)\1$/s, '$2')}`;
}

function isEmpty(path: string): boolean {
  const stats = statIfPresent(path);
  return (stats?.isDirectory() ? readdirSync(path).length : stats?.size) === 0;
}
