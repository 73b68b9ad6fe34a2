import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Branch, openRepository } from '@ci/git/internal';
import { findSandboxProblem } from '@ci/sandbox/internal';
import { IterateError, labelOfAgent } from '@ci/schema';
import type { Agents, Step } from '@ci/schema/internal';
import { allViolations } from '@ci/status/internal';
import picomatch from 'picomatch';
import { findMissingPrograms } from '../detect/missing-programs.js';
import { warnOfLackingSetup } from '../integrate/lacking-setup.js';
import { Uncommitted } from '../integrate/uncommitted.js';
import type { Job, Settings } from '../model/job.js';
import type { Start, StartRequest } from '../sources/resolve-start.js';

/** A step as a start would find it. */
export interface PreviewStep {
  id: string;
  title: string;
  dependsOn: string[];
  checks: string[];
  /** The agents that would work on the step, if they differ from the run's agents. */
  agents?: string[];
}

/** What a run would do. */
export interface Preview<Step = PreviewStep> {
  steps: Step[];
  /**
   * The agents that would work, review and take over, each as `NAME` or `NAME:MODEL`. Absent if all
   * are plain `claude`.
   */
  agents?: { work: string[]; review: string[]; escalate: string[] };
  protect: string[];
  verify: boolean;
  /** The run's branch, or null if the run would work in place. */
  branch: string | null;
  /** Set if that branch would be pushed, and get a pull request. */
  pr?: true;
  setup: string | null;
  hiddenChecks?: string[];
  freeze?: string[];
  allow?: string[];
  /** The hosts that can be reached, if commands would run in a sandbox. */
  sandbox?: { hosts: string[] };
  /** The caps on cost and time, where they are set. */
  maxCostUsd?: number;
  maxTimeMs?: number;
  warnings: string[];
}

export interface PreviewRequest extends StartRequest {
  /** The environment for git and the shell. Without it, neither the repository nor `PATH` is inspected. */
  env?: NodeJS.ProcessEnv;
}

/** The part of a preview that is the same for a goal, a plan and a pipeline. */
export async function previewStart(
  { project, options, env }: PreviewRequest,
  { settings, run, warnings }: Start,
  steps: Pick<Step, 'checks'>[],
  files: Pick<Job, 'ownFiles' | 'sourceFiles'>,
): Promise<Omit<Preview, 'steps'>> {
  const { protect, verify, branch = null, setup, freeze, allow, sandbox } = settings;
  const ifAny = (list: string[]): string[] | undefined => (list.length > 0 ? list : undefined);
  const problem = sandbox && env && (await findSandboxProblem(env));
  const altered = (run && !options?.acceptChanges ? allViolations(run) : []).map(
    ({ name }) =>
      `${name} changed while an agent was running. Unless it has been put back, the run needs --accept-changes.`,
  );
  const unmatched = protect
    .filter(
      (pattern) =>
        ![pattern, picomatch.scan(pattern).base].some((it) => existsSync(join(project.root, it))),
    )
    .map((pattern) => `--protect '${pattern}' matches no file`);
  const commands = [setup ?? '', ...steps.flatMap(({ checks }) => checks)].map(
    (it) => settings.hiddenChecks[it] ?? it,
  );
  // Workers run the commands on their own machines.
  const missing =
    env && !options?.queue ? await findMissingPrograms(commands, { cwd: project.root, env }) : [];
  const ofRepository =
    branch && env
      ? await openRepository(project.root, env)
          .then(async (repository) => {
            await new Branch(repository, branch).readTip();
            const uncommitted = await Uncommitted.read(repository, { project, ...files });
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
  return {
    agents: isDefault
      ? undefined
      : {
          work: work.map(labelOfAgent),
          review: review.map(labelOfAgent),
          escalate: escalate.map(labelOfAgent),
        },
    protect,
    verify,
    branch,
    pr: settings.pr || undefined,
    setup: setup || null,
    hiddenChecks: ifAny(Object.values(settings.hiddenChecks)),
    freeze: ifAny(freeze),
    allow: ifAny(allow),
    sandbox,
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
  };
}

export function visibleAmong(checks: string[], { hiddenChecks }: Settings): string[] {
  return checks.filter((check) => !Object.hasOwn(hiddenChecks, check));
}

export function ownAgentsOf({ work }: Agents, { agents }: Settings): string[] | undefined {
  const labels = work.map(labelOfAgent);
  return labels.join() === agents.work.map(labelOfAgent).join() ? undefined : labels;
}
