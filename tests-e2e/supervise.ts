import { join } from 'node:path';
import { type Conversation, type Move, plainProject, type TempProject, until } from '@ci/testkit';
import { type Started, start } from './cli.js';
import { OLD_CLIENT } from './pinned-client.js';
import { realClientIn, skipOnboarding } from './real-client.js';

type Event = Record<string, string>;

export const TASKS = '.spec-workflow/specs/demo/tasks.md';
export const CLIENT_ARGS = [
  '--',
  '--model',
  'claude-sonnet-4-5',
  '--permission-mode',
  OLD_CLIENT ? 'default' : 'manual',
  '--allowedTools',
  'Bash(sed:*)',
  'Bash(perl:*)',
  'Bash(sleep:*)',
  'Edit',
];

/** A project with the real client. `heard` is every message that the model was sent, apart from tools' results. */
export async function supervised(
  model: (text: string, conversation: Conversation) => Move,
  tasks?: string,
): Promise<{ project: TempProject; heard: string[]; conversations: Conversation[] }> {
  const heard: string[] = [];
  const { project, conversations } = await realClientIn(
    plainProject(tasks ? { [TASKS]: tasks } : {}),
    (conversation) => {
      const { text, isResult } = conversation.latest;
      if (isResult) return { say: 'Done.' };
      heard.push(text);
      return model(text, conversation);
    },
  );
  skipOnboarding(project);
  Object.assign(project.env, {
    CLAUDE_ITERATE_IDLE_TIMEOUT: '10',
    CLAUDE_ITERATE_COOLDOWN: '1',
    CLAUDE_ITERATE_RETRY_DELAY: '0',
  });
  return { project, heard, conversations };
}

export function headless(
  project: TempProject,
  ...args: string[]
): Started & { events(): Event[]; sees(text: string): Promise<unknown> } {
  const started = start(project, ['supervise', '--json', ...args, ...CLIENT_ARGS]);
  const events = () => parse(started.stdout());
  return {
    ...started,
    events,
    sees: (text: string) => until(() => started.stdout().includes(text)),
  };
}

export function logged(project: TempProject): Event[] {
  const log = join('claude-iterate/workspaces/.supervisors/default/supervisor.log');
  return project.exists(log) ? parse(project.read(log)) : [];
}

export const actionsIn = (events: Event[]): unknown[] =>
  events.filter(({ type }) => type === 'action.taken').map(({ action }) => action);

function parse(text: string): Event[] {
  return text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line) as Event);
}
