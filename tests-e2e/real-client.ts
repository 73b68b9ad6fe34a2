import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Conversation,
  loopbackEnv,
  type Move,
  scriptedApi,
  type TempProject,
} from '@ci/testkit';
import { onTestFinished } from 'vitest';
import { onboardedState, PINNED_CLIENT } from './pinned-client.js';

/** Makes the project's `claude` the pinned client, tied to a scripted API on loopback. */
export async function realClientIn(
  project: TempProject,
  script: (conversation: Conversation) => Move[] | Move,
  client = PINNED_CLIENT,
): Promise<{ project: TempProject; conversations: Conversation[] }> {
  const api = await scriptedApi(script);
  onTestFinished(() => api.close());
  rmSync(project.path('../bin/claude'));
  symlinkSync(client, project.path('../bin/claude'));
  Object.assign(project.env, loopbackEnv(api));
  return { project, conversations: api.conversations };
}

export function skipOnboarding(project: TempProject): void {
  project.write({
    [join(project.home, '.claude.json')]: onboardedState(project.root, project.env),
  });
}

export function bash(command: string): Move {
  return { tool: 'Bash', input: { command } };
}

export function write(path: string, content: string): Move {
  return { tool: 'Write', input: { file_path: path, content } };
}

/** Like a real model, it knows where to claim only from its prompt. */
export function claim({ prompt }: Conversation, status: object = { complete: true }): Move {
  return write(/^\/.*\.status\.json$/m.exec(prompt)?.[0] ?? '', JSON.stringify(status));
}
