import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Conversation,
  loopbackEnv,
  type Move,
  scriptedApi,
  type TempProject,
} from '@ci/testkit';
import { onTestFinished } from 'vitest';

const PACKAGE = join(import.meta.dirname, 'node_modules/@anthropic-ai/claude-code');
const { bin } = JSON.parse(readFileSync(join(PACKAGE, 'package.json'), 'utf8')) as {
  bin: { claude: string };
};

/** Makes the project's `claude` the pinned client, tied to a scripted API on loopback. */
export async function realClientIn(
  project: TempProject,
  script: (conversation: Conversation) => Move[],
): Promise<{ project: TempProject; conversations: Conversation[] }> {
  const api = await scriptedApi(script);
  onTestFinished(() => api.close());
  rmSync(project.path('../bin/claude'));
  symlinkSync(join(PACKAGE, bin.claude), project.path('../bin/claude'));
  Object.assign(project.env, loopbackEnv(api));
  return { project, conversations: api.conversations };
}

/** Without this, an interactive client begins with dialogs, and tries the network. */
export function skipOnboarding(project: TempProject): void {
  const state = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [project.env.ANTHROPIC_API_KEY?.slice(-20)], rejected: [] },
    projects: { [project.root]: { hasTrustDialogAccepted: true } },
  };
  project.write({ [join(project.home, '.claude.json')]: JSON.stringify(state) });
}

export function bash(command: string): Move {
  return { tool: 'Bash', input: { command } };
}

export function write(path: string, content: string): Move {
  return { tool: 'Write', input: { file_path: path, content } };
}

/** Like a real model, it knows where to claim only from its prompt. */
export function claim({ prompt }: Conversation): Move {
  return write(/^\/.*\.status\.json$/m.exec(prompt)?.[0] ?? '', '{"complete": true}');
}
