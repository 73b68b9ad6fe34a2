import * as z from 'zod/mini';
import type { Access, Advice } from '../forge.js';
import type { Api } from './api.js';
import { adviseOn, checkAccess, examineIssues, REPO } from './common.js';
import type { GitHubCi } from './github-ci.js';
import { readBotLogin } from './github-graph.js';
import { ACTIONS_SETTING, orElse } from './refusal.js';
import { repositorySchema } from './schemas.js';

const ACTIONS_BOT = 'github-actions[bot]';
const APP_TOKEN_LIFE_MS = 60 * 60_000;

/** What each rule of a ruleset would refuse of a run. */
const RULES: Record<string, string | undefined> = {
  creation: 'forbids creating',
  update: 'forbids pushing to',
  pull_request: 'forbids pushing to',
  required_status_checks: 'demands passed checks before a push to',
  required_signatures: 'demands signed commits, which need commit.sign, on',
  required_linear_history: 'forbids merges on',
};

export async function checkGitHubAccess(api: Api): Promise<Access> {
  const { token } = api.options;
  // A fine-grained token or an App's may be able to push, and still have no right to open pull requests.
  const access = await checkAccess(api, { mayLackScope: /^(github_pat|gh[su])_/.test(token) });
  if (!token.startsWith('ghs_'))
    return {
      ...access,
      kind: token.startsWith('github_pat_') ? 'a fine-grained token' : 'a token',
    };
  const user = await readBotLogin(api).catch(orElse([403, 422], undefined));
  if (!user || user === ACTIONS_BOT)
    return { ...access, user, kind: user ? "Actions' token" : "an App's token" };
  return { ...access, user, kind: "an App's token", expiresAt: Date.now() + APP_TOKEN_LIFE_MS };
}

export async function examineGitHub(api: Api, ci: GitHubCi, branch: string): Promise<Advice[]> {
  const { default_branch: main } = await api.call(`GET ${REPO}`, {}, repositorySchema);
  const rules = await api
    .list(`GET ${REPO}/rules/branches/{branch}`, { branch }, z.object({ type: z.string() }))
    .catch(orElse([403, 404], []));
  // Only an administrator's token may read this setting.
  const { can_approve_pull_request_reviews: mayOpen } = await api
    .call(
      `GET ${REPO}/actions/permissions/workflow`,
      {},
      z.object({ can_approve_pull_request_reviews: z.boolean() }),
    )
    .catch(orElse([403, 404], { can_approve_pull_request_reviews: true }));
  const lacksWorkflows = api.scopes ? !api.scopes.includes('workflow') : false;
  return [
    ...(await examineIssues(api)),
    ...(await ci
      .listFailures(main)
      .then(() => [], adviseOn('The token may not see whether CI has failed'))),
    ...[...new Set(rules.flatMap(({ type }) => RULES[type] ?? []))].map((rule) => ({
      problem: `A ruleset ${rule} ${branch}`,
      remedy:
        "Unless the token may bypass it, exclude claude-iterate/* from it, in the repository's Settings under Rules.",
    })),
    ...(mayOpen
      ? []
      : [
          {
            problem: "A workflow's own token may not open pull requests here",
            remedy: `To run in Actions with that token: ${ACTIONS_SETTING}`,
          },
        ]),
    ...(lacksWorkflows
      ? [
          {
            problem: 'The token cannot push a change to .github/workflows',
            remedy: 'If the work may make one, give the token the scope "workflow".',
          },
        ]
      : []),
  ];
}
