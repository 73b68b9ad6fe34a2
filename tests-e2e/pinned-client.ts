import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE = join(import.meta.dirname, 'node_modules/@anthropic-ai/claude-code');
const { bin } = JSON.parse(readFileSync(join(PACKAGE, 'package.json'), 'utf8')) as {
  bin: { claude: string };
};

export const PINNED_CLIENT = join(PACKAGE, bin.claude);

/** For `~/.claude.json`. Without it, an interactive client begins with dialogs, and tries the network. */
export function onboardedState(cwd: string, env: Record<string, string | undefined>): string {
  return JSON.stringify({
    hasCompletedOnboarding: true,
    autoCompactEnabled: false,
    customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY?.slice(-20)], rejected: [] },
    projects: { [cwd]: { hasTrustDialogAccepted: true } },
  });
}
