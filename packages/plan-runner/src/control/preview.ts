import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Branch, openRepository } from '@ci/git/internal';
import { findSandboxProblem } from '@ci/sandbox/internal';
import { IterateError, labelOfAgent } from '@ci/schema';
import { type Agents, takes } from '@ci/schema/internal';
import { allViolations } from '@ci/status/internal';
import picomatch from 'picomatch';
import { findMissingPrograms } from '../detect/missing-programs.js';
import { warnOfLackingSetup } from '../integrate/lacking-setup.js';
import { Uncommitted } from '../integrate/uncommitted.js';
import type { Settings } from '../model/settings.js';
import type { AnyPreview, PreparedRun, Resolved } from './prepare-run.js';

/** Says what a prepared run would do. It writes nothing, and needs no agent. */
export async function preview(prepared: PreparedRun): Promise<AnyPreview> {
  const { project, order, env, start, compiled, warnings } = prepared as Resolved;
  const { settings, steps, ownFiles, sourceFiles } = compiled;
  const { protect, verify, branch = null, setup, freeze, allow, sandbox, measure } = settings;
  const ifAny = (list: string[]): string[] | undefined => (list.length > 0 ? list : undefined);
  const problem = sandbox && env && (await findSandboxProblem(env));
  const altered = (start.run && !settings.acceptChanges ? allViolations(start.run) : []).map(
    ({ name }) =>
      `${name} changed while an agent was running. Unless it has been put back, the run needs --accept-changes.`,
  );
  const unmatched = protect
    .filter(
      (pattern) =>
        ![pattern, picomatch.scan(pattern).base].some((it) => existsSync(join(project.root, it))),
    )
    .map((pattern) => `--protect '${pattern}' matches no file`);
  const commands = [
    setup ?? '',
    measure?.command ?? '',
    ...steps.flatMap(({ checks }) => checks),
  ].map((it) => settings.hiddenChecks[it] ?? it);
  // Workers run the commands on their own machines, and a pipeline's steps in their own folders.
  const missing =
    env && !settings.queue && takes(order.kind, 'branch')
      ? await findMissingPrograms(commands, { cwd: project.root, env })
      : [];
  const ofRepository =
    branch && env
      ? await openRepository(project.root, env)
          .then(async (repository) => {
            await new Branch(repository, branch).readTip();
            const uncommitted = await Uncommitted.read(repository, {
              project,
              ownFiles,
              sourceFiles,
            });
            const ofSetup = await warnOfLackingSetup(repository, { project, settings }, steps);
            return [...uncommitted.warnings, ...ofSetup];
          })
          .catch((error: unknown) => {
            if (error instanceof IterateError) return [`${error.message}. ${error.hint}`];
            throw error;
          })
      : [];
  const { work, review, escalate } = settings.agents;
  const isDefault = [...work, ...review, ...escalate].every(
    (it) => !it.type || labelOfAgent(it) === 'claude',
  );
  return compiled.describe({
    kind: order.kind,
    name: order.name,
    steps: steps.map(({ id, title, dependsOn, checks, policy }) => ({
      id,
      title,
      dependsOn,
      checks: checks.filter((check) => !Object.hasOwn(settings.hiddenChecks, check)),
      agents: ownAgentsOf(policy.agents, settings),
    })),
    agents: isDefault
      ? undefined
      : {
          work: work.map(labelOfAgent),
          review: review.map(labelOfAgent),
          escalate: escalate.map(labelOfAgent),
        },
    measure: measure && {
      direction: measure.direction,
      command: measure.command,
      target: measure.target,
    },
    effort: work[0]?.effort,
    protect,
    verify,
    branch,
    pr: settings.pr || undefined,
    setup: setup || null,
    hiddenChecks: ifAny(Object.values(settings.hiddenChecks)),
    freeze: ifAny(freeze),
    evidence:
      takes(order.kind, 'evidence') && !measure
        ? {
            mode: settings.evidence,
            mutants: settings.mutants,
            tests: settings.tests,
            hasReviewer: settings.reviewsDoubts,
            freezesFailingTests: settings.freezesFailingTests,
          }
        : undefined,
    base: branch ? settings.base : undefined,
    allow: ifAny(allow),
    allowLand: ifAny(settings.allowLand),
    sandbox: sandbox && {
      hosts: sandbox.hosts,
      allowEnv: ifAny(settings.allowEnv),
      allowRead: ifAny(settings.allowRead),
    },
    maxCostUsd: settings.maxCostUsd,
    maxTimeMs: settings.maxTimeMs,
    warnings: [
      ...warnings,
      ...(problem ? [`${problem.message}. ${problem.hint}`] : []),
      ...altered,
      ...unmatched,
      ...missing.map(
        (program) =>
          `${program} cannot be found, and a check or the setup runs it. Unless the work is to provide it, install it or correct the command.`,
      ),
      ...ofRepository,
    ],
  });
}

function ownAgentsOf({ work }: Agents, { agents }: Settings): string[] | undefined {
  const labels = work.map(labelOfAgent);
  return labels.join() === agents.work.map(labelOfAgent).join() ? undefined : labels;
}
