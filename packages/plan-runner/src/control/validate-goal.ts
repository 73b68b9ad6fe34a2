import { join } from 'node:path';
import type { AgentResult } from '@ci/agent';
import { printable } from '@ci/files';
import { bypassesPermissions, defineAgents } from '@ci/schema/internal';
import { redactorFor } from '@ci/workspace/internal';
import { VERDICT_JSON_SCHEMA, verdictOf } from '../attempt/verdict.js';
import { writeVerdict } from '../engine/verdict-file.js';
import { newMark } from '../integrate/leftovers.js';
import type { Host } from '../model/host.js';
import { inProjectCopy } from '../places/project-copy.js';
import { render } from '../prompts/render.js';
import template from '../prompts/validate.md';
import { type GoalRequest } from '../sources/goal/resolve-goal.js';
import { AgentRegistry } from './agent-registry.js';
import { type Judgement, noVerdict, reviewersOf } from './judgement.js';
import { resolveRun } from './prepare-run.js';

/** Has a read-only agent judge whether a goal can be carried out and checked unattended. */
export async function validateGoal(
  request: Omit<GoalRequest, 'prompt'> & Omit<Host, 'onEvent'>,
): Promise<Judgement> {
  const { project, name, env, signal = new AbortController().signal } = request;
  const {
    start: { path, config },
    compiled: { task, settings },
  } = await resolveRun({ ...request, kind: 'goal' });
  const view = {
    ...settings,
    task,

    loop: settings.mode === 'loop',
    unrestricted: bypassesPermissions(
      defineAgents(config).get(settings.agents.work[0]?.name ?? '')?.args ?? [],
    ),
    proofs: settings.checks.length > 0 || settings.protect.length > 0 || settings.verify,
  };

  const { timeoutMs, idleTimeoutMs } = settings;
  const reviewers = reviewersOf(settings, request.options);
  const registry = new AgentRegistry(request, config);
  await registry.checkReady({ workAgents: [], reviewers });
  const result = await registry.ask(reviewers, (agent, choice) => {
    const askIn = (root: string): Promise<AgentResult> =>
      agent.run(
        {
          prompt: render(template, { ...view, root }),
          cwd: root,
          env: { CLAUDE_ITERATE_WORKSPACE: path },
          access: { kind: 'read', folders: [path] },
          answerSchema: VERDICT_JSON_SCHEMA,
          ...choice,
          timeoutMs,
          idleTimeoutMs,
          mark: newMark(),
        },
        { signal, onActivity: () => undefined },
      );
    return agent.abilities.isReviewReadOnly
      ? askIn(project.root)
      : inProjectCopy(project, { env }, askIn);
  });
  const answer = verdictOf(result);
  if (!answer) throw noVerdict(result.ending);

  const redact = redactorFor(project, env);
  const clean = (text: string): string => redact(printable(text));
  const verdict = { ...answer, summary: clean(answer.summary), issues: answer.issues.map(clean) };
  const reportPath = join(path, 'validation-report.md');
  writeVerdict({ path: reportPath, title: `Validation of ${name}` }, verdict);
  return { ...verdict, checks: [], costUsd: result.costUsd ?? 0, reportPath };
}
