import { randomUUID } from 'node:crypto';
import { parseJson } from '@ci/files';
import { isRecord } from '@ci/schema';
import type { AgentContext, AgentRequest, AgentResult } from '../agent.js';
import { fullPrompt } from '../call/answer.js';
import { Call, LINE_LIMITS } from '../call/call.js';
import { rightsOf } from '../call/rights.js';
import { type ClientOptions, splitArguments } from '../client.js';
import { flag, withoutFlags } from '../flags.js';
import { createLineReader } from '../process/line-reader.js';
import { EventTracker } from './event-tracker.js';
import { permissionOf } from './permissions.js';

/** The user's flags that would replace our permissions, or hide the log. */
const OVERRIDDEN_FLAGS = ['--agent', '--attach', '--format', '--log-level', '--dir', '--title'];

export async function runOpenCode(
  client: ClientOptions,
  request: AgentRequest,
  context: AgentContext,
): Promise<AgentResult> {
  const { access, cwd, model } = request;
  const call = await Call.open(client, request, context);
  const tracker = new EventTracker(call, client, model);
  const stdout = createLineReader(LINE_LIMITS, (line) => tracker.handleEvent(line));
  const stderr = createLineReader(LINE_LIMITS, (line) => tracker.handleStderr(line));
  const { launcher, flags } = splitArguments(client, 'opencode');
  const distrustsProject = access.kind === 'read' && access.distrustsProject;
  // A project's own config can change the permissions of any agent whose name it knows.
  const agent = `claude-iterate-${randomUUID()}`;
  const exit = await call.run({
    args: [
      ...launcher,
      'run',
      ...withoutFlags(flags, [...OVERRIDDEN_FLAGS, ...(model ? ['-m', '--model'] : [])]),
      ...flag('--format', ['json']),
      ...flag('--dir', [cwd]),
      ...flag('--agent', [agent]),
      // Without a title, OpenCode would pay for a request to make one up.
      ...flag('--title', ['claude-iterate']),
      '--print-logs',
      ...flag('--log-level', ['INFO']),
      ...flag('--model', model ? [model] : []),
    ],
    env: {
      OPENCODE_CONFIG_CONTENT: configFor(agent, client, request),
      ...(distrustsProject && { OPENCODE_DISABLE_PROJECT_CONFIG: '1' }),
    },
    input: fullPrompt(request),
    onOutput: (chunk, stream) => (stream === 'stdout' ? stdout : stderr).push(chunk),
  });
  stdout.end();
  stderr.end();
  tracker.recordEnding(exit);
  return call.result(exit);
}

/** Returns the user's inline config, with our own OpenCode agent added. */
function configFor(agent: string, { env }: ClientOptions, request: AgentRequest): string {
  const given = parseJson(env.OPENCODE_CONFIG_CONTENT || '{}', 'OPENCODE_CONFIG_CONTENT');
  const users = isRecord(given) ? given : {};
  const permission = permissionOf(rightsOf(request, env.HOME ?? ''), request.cwd);
  const agents = { ...(isRecord(users.agent) && users.agent), [agent]: agent };
  // OpenCode substitutes `{env:…}` and `{file:…}` before it parses the config. The brace is escaped
  // so that a check which contains them stays literal.
  const ours = JSON.stringify({ mode: 'primary', permission }).replace(
    /\{(?=env:|file:)/g,
    '\\u007b',
  );
  const config = JSON.stringify({ ...users, snapshot: false, agent: agents });
  return config.replace(`:"${agent}"`, () => `:${ours}`);
}
