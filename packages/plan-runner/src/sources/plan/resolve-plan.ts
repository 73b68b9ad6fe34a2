import { resolve } from 'node:path';
import { matchPhases } from '@ci/backlog/internal';
import { clip } from '@ci/schema';
import { listedSteps, sourceOfRun } from '@ci/status/internal';
import { workspaceFile } from '@ci/workspace/internal';
import type { Compiled } from '../../model/compiled.js';
import { invalidOption } from '../../model/invalid-option.js';
import { vetAgents } from '../agents/vet-agents.js';
import { hintAtChecks } from '../auto.js';
import { type Start, type StartRequest } from '../resolve-start.js';
import { projectPath } from '../source-file.js';
import { differentFileError, refuseMismatchedWorkspace } from '../workspace-mismatch.js';
import { findEarlierProgress } from './claudeloop.js';
import { commonToPhases, compilePhases, type PhaseStep } from './compile-phases.js';
import { describePlan, type PlanPreview } from './describe-plan.js';
import { describeStart } from './describe-start.js';
import { compileFollowUps } from './follow-ups.js';
import { openEach, openPlanFile } from './open-plan.js';
import { readPhaseAgents } from './phase-agents.js';
import { isDifferentPlan } from './phase-identity.js';
import { DEFAULT_PLAN } from './plan-file.js';
import { checkProgressPath, progressPath, progressWriter } from './progress-file.js';

/** Which plan to run, and how. Paths are absolute, or relative to the project. */
export interface PlanRequest extends Omit<StartRequest, 'name'> {
  /** A plan or a backlog. `PLAN.md` by default. */
  file?: string;
  /** Instead of a file: one independent step for each file that `glob` matches. `{{file}}` is filled into `prompt`, and into checks. */
  each?: { glob: string; prompt: string };
  /** The workspace's name. By default it is named after the file. */
  name?: string;
  /**
   * The id of a phase. That phase and those after it in the file run, done or not. Those before it
   * are skipped.
   */
  from?: string;
  /** The id of one phase that is to run, even if it is done. */
  redo?: string;
  /** Where to keep PROGRESS.md, instead of in the workspace. The run remembers it. */
  progress?: string;
}

const MAX_BOXES = 20;
const MAX_AGENT_WARNINGS = 3;

/** Turns a plan into steps, and throws if it cannot run. It writes nothing. */
export async function resolvePlan(
  request: PlanRequest & StartRequest,
  start: Start,
): Promise<Compiled<PlanPreview>> {
  const { project, name, each, from, redo } = request;
  if (each && request.file !== undefined)
    throw invalidOption(
      'The steps come from a plan or from --each, not both',
      'Leave one out. Put the glob in quotes, or the shell makes a list of it.',
    );
  if (start.settings.skipPassing && (!each || start.settings.checks.length === 0))
    throw invalidOption(
      `--skip-passing needs ${each ? 'a check' : '--each'}`,
      "For example: plan run --each 'src/*.js' --prompt 'Mend {{file}}' --check 'npx eslint {{file}}' --skip-passing",
    );
  const file = each?.glob ?? projectPath(project, request.file ?? DEFAULT_PLAN);
  const { path, run } = start;
  const settings = { ...start.settings, mode: 'iterative' } as const;
  const opened = each ? await openEach(each, request, start) : openPlanFile(file, request, start);
  const { plan, checks, planFile, protects } = opened;
  refuseMismatchedWorkspace({ project, name }, start, { kind: 'plan', file });
  const last = run?.begun ? sourceOfRun(run) : undefined;

  const known = listedSteps(run);
  const matches = matchPhases(plan.phases, known);
  if (last && !(each && last.isEach) && isDifferentPlan(plan.phases, known, matches))
    throw differentFileError(
      name,
      `${file} is a different plan from the one that workspace '${name}' has begun`,
    );

  const progress =
    request.progress === undefined ? last?.progress : projectPath(project, request.progress);
  const titles = plan.openBoxes.slice(0, MAX_BOXES).map((title) => clip(title, 200));
  const openBoxes = titles.length > 0 ? { titles, count: plan.openBoxes.length } : undefined;
  const source = { kind: 'plan', file, progress, isEach: each && true, openBoxes } as const;
  if (progress !== undefined) checkProgressPath(resolve(project.root, progress));

  const earlier =
    run?.start || each ? undefined : findEarlierProgress(project.root, source, plan.phases);
  const agentWarnings: string[] = [];
  const stepsDir = workspaceFile(path, 'steps');
  const phases = compilePhases({
    ...opened,
    agentsOf(phase) {
      const { agents, warning } = readPhaseAgents(phase, {
        project,
        file,
        sources: start.agentSources,
      });
      if (warning) agentWarnings.push(warning);
      return agents;
    },
    known,
    matches,
    earlier,
    from,
    redo,
    settings,
    hasCrashed: (run?.uncheckedSteps.length ?? 0) > 0,
    stepsDir,
  });
  const { steps: followUps, addStep } = compileFollowUps(run?.steps ?? [], {
    phases,
    sharedChecks: [...plan.checks, ...checks],
    common: commonToPhases({ ...opened, settings }),
    settings,
    stepsDir,
  });
  const done = new Set(
    run?.steps.flatMap(({ key, status }) => (status === 'completed' ? key : [])),
  );
  const steps = [
    ...phases,
    ...followUps.map((it): PhaseStep => (done.has(it.key) ? { ...it, status: 'completed' } : it)),
  ];
  const pending = steps.filter(({ status }) => status === 'pending');
  const progressFile = progressPath(project.root, path, progress);
  return {
    source,
    steps,
    addStep,
    checks,
    settings,
    planFile,
    protects,
    stepNoun: 'phase',
    ownFiles: [progressFile],
    sourceFiles: each ? [] : [resolve(project.root, file)],
    onEvent: progressWriter(progressFile, path),
    describe: (common) =>
      describePlan(common, { file, format: plan.format, steps, parallel: settings.parallel }),
    warnings: [
      ...plan.warnings,
      ...agentWarnings.slice(0, MAX_AGENT_WARNINGS),
      ...vetAgents(pending, start),
      ...describeStart({ plan, file, steps: phases, known, earlier, settings }),
      ...hintAtChecks(request, pending),
    ],
  };
}
