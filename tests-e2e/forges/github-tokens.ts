/** What GitHub knows of a token. */
export interface Token {
  text: string;
  login: string;
  kind: 'classic' | 'fine-grained' | 'app' | 'actions';
  /** The permissions that it has not been given, such as `statuses`. */
  lacks: string[];
  hasExpired?: boolean;
}

export type TokenName = 'owner' | 'writer' | 'stranger' | 'fineGrained' | 'app' | 'actions';

export function createTokens(): Record<TokenName, Token> {
  return {
    owner: { text: 'made-up-owner-token-0', login: 'owner', kind: 'classic', lacks: [] },
    writer: {
      text: 'made-up-writer-token-1',
      login: 'writer',
      kind: 'classic',
      lacks: ['administration'],
    },
    stranger: {
      text: 'made-up-stranger-token-2',
      login: 'stranger',
      kind: 'classic',
      lacks: ['administration'],
    },
    // No fine-grained token can be given `checks`.
    fineGrained: {
      text: 'github_pat_made-up-3',
      login: 'writer',
      kind: 'fine-grained',
      lacks: ['administration', 'checks'],
    },
    app: {
      text: 'ghs_made-up-app-4',
      login: 'helper[bot]',
      kind: 'app',
      lacks: ['administration'],
    },
    actions: {
      text: 'ghs_made-up-actions-5',
      login: 'github-actions[bot]',
      kind: 'actions',
      lacks: ['administration'],
    },
  };
}

/** The permission that a route needs, of those that a token may lack. */
export function permissionFor(route: string): string | undefined {
  if (route.includes('/permissions/')) return 'administration';
  if (route.startsWith('POST /issues')) return 'issues';
  if (route === 'POST /pulls') return 'pull_requests';
  return (
    /statuses|actions/.exec(route)?.[0] ?? (route.includes('check-runs') ? 'checks' : undefined)
  );
}

/** Refuses what a ruleset forbids, and a change to a workflow by Actions' own token. */
export const PRE_RECEIVE = `#!/bin/sh
while read -r old new ref; do
  case "$ref" in refs/heads/claude-iterate/*) ;; *) continue ;; esac
  if [ -e ruleset ]; then echo "error: GH013: Repository rule violations found for $ref."; exit 1; fi
  case "$REMOTE_USER" in *actions*) ;; *) continue ;; esac
  if git diff --name-only "main...$new" | grep -q '^.github/workflows/'; then
    echo 'refusing to allow a GitHub App to create or update workflow without \`workflows\` permission'; exit 1
  fi
done
`;
