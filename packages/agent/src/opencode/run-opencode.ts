import { randomUUID } from 'node:crypto';
import { parseJson } from '@ci/files';
import { isRecord } from '@ci/schema';
import type { AgentResult } from '../agent.js';
import { fullPrompt } from '../call/answer.js';
import type { Call } from '../call/call.js';
import { splitArguments } from '../client.js';
import { flag, withoutFlags } from '../flags.js';
import { EventTracker } from './event-tracker.js';
import { permissionOf } from './permissions.js';

/** The user's flags that would replace our permissions, or hide the log. */
const OVERRIDDEN_FLAGS = ['--agent', '--attach', '--format', '--log-level', '--dir', '--title'];

export async function runOpenCode(call: Call): Promise<AgentResult> {
  const { client, request } = call;
  const { access, cwd, model, effort } = request;
  const tracker = new EventTracker(call);
  const { launcher, flags } = splitArguments(client, 'opencode');
  const distrustsProject = access.kind === 'read' && access.distrustsProject;
  // A project's own config can change the permissions of any agent whose name it knows.
  const agent = `claude-iterate-${randomUUID()}`;
  const exit = await call.runByLine({
    args: [
      ...launcher,
      'run',
      ...withoutFlags(flags, [
        ...OVERRIDDEN_FLAGS,
        ...(model ? ['-m', '--model'] : []),
        ...(effort ? ['--variant'] : []),
      ]),
      ...flag('--format', 'json'),
      ...flag('--dir', cwd),
      ...flag('--agent', agent),
      // Without a title, OpenCode would pay for a request to make one up.
      ...flag('--title', 'claude-iterate'),
      '--print-logs',
      ...flag('--log-level', 'INFO'),
      ...flag('--model', model),
      ...flag('--variant', effort),
    ],
    env: {
      OPENCODE_CONFIG_CONTENT: configFor(agent, call),
      ...(distrustsProject && { OPENCODE_DISABLE_PROJECT_CONFIG: '1' }),
    },
    input: fullPrompt(request),
    onStdout: (line) => tracker.handleEvent(line),
    onStderr: (line) => tracker.handleStderr(line),
  });
  tracker.recordEnding(exit);
  return call.result(exit);
}

/** Returns the user's inline config, with our own OpenCode agent added. */
function configFor(agent: string, { client: { env }, request, rights }: Call): string {
  const given = parseJson(env.OPENCODE_CONFIG_CONTENT || '{}', 'OPENCODE_CONFIG_CONTENT');
  const users = isRecord(given) ? given : {};
  const permission = permissionOf(rights, request.cwd);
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
