import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The path of a pinned client: the newest, or one of the old versions that package.json names. */
export function pinnedClient(version?: string): string {
  const name = version ? `claude-code-${version}` : '@anthropic-ai/claude-code';
  const folder = join(import.meta.dirname, 'node_modules', name);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as {
    bin: { claude: string };
  };
  return join(folder, bin.claude);
}

/** Set by scripts/test-old-clients.sh. */
export const OLD_CLIENT = process.env.CLIENT_UNDER_TEST;

export const PINNED_CLIENT = pinnedClient(OLD_CLIENT);

/** For `~/.claude.json`. Without it, an interactive client begins with dialogs, and tries the network. */
export function onboardedState(cwd: string, env: Record<string, string | undefined>): string {
  return JSON.stringify({
    hasCompletedOnboarding: true,
    autoCompactEnabled: false,
    customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY?.slice(-20)], rejected: [] },
    projects: { [cwd]: { hasTrustDialogAccepted: true } },
  });
}
