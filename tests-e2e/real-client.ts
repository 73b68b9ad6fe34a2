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
