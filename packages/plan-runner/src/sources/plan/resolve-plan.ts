import { resolve } from 'node:path';
import type { Source } from '@ci/schema/internal';
import { workspaceFile } from '@ci/workspace/internal';
import { hintAtChecks } from '../auto.js';
import { differentFile, refuseOthersWorkspace } from '../others-workspace.js';
import { resolveStart, type Start, type StartRequest } from '../resolve-start.js';
import { projectPath, workspaceNameOf } from '../source-file.js';
import { findEarlierProgress } from './claudeloop.js';
import { compilePhases, labelsOf, type PhaseStep } from './compile-phases.js';
import { isDifferentPlan, matchPhases } from './match-phases.js';
import type { Plan } from './parse/parse-plan.js';
import { DEFAULT_PLAN, planReader } from './plan-file.js';
import { progressPath, refuseUnfitPlace } from './progress-file.js';

/** Paths are absolute, or relative to the project. */
export interface PlanRequest extends Omit<StartRequest, 'name'> {
  /** `PLAN.md` by default. */
  file?: string;
  /** The workspace. By default it is named after the file. */
  name?: string;
  /** The id of a phase. It and those after it in the file run, done or not, and those before it do not. */
  from?: string;
  /** Where to keep PROGRESS.md, instead of in the workspace. The run remembers it. */
  progress?: string;
}

/** A plan with its workspace, config and options merged. */
export interface ResolvedPlan extends Start {
  name: string;
  source: Extract<Source, { kind: 'plan' }>;
  steps: PhaseStep[];
  /** The user's own checks, which are for every phase. */
  checks: string[];
  progressFile: string;
  readPlan: () => Plan;
}

/** Works out what would run, and refuses what cannot. It writes nothing. */
export async function resolvePlan(request: PlanRequest): Promise<ResolvedPlan> {
  const { project, from } = request;
  const file = projectPath(project, request.file ?? DEFAULT_PLAN);
  const name = planNameOf(request);
  const readPlan = planReader(project, file);
  const plan = readPlan();
  const start = await resolveStart({ ...request, name }, { kind: 'plan', mayCreate: true });
  const { path, config, settings, run } = start;
  refuseOthersWorkspace({ project, name }, start, { kind: 'plan', file });
  const last = run?.begun && run.start?.source.kind === 'plan' ? run.start.source : undefined;

  const known = run?.steps ?? [];
  const matches = matchPhases(plan.phases, known);
  if (last && isDifferentPlan(plan.phases, known, matches))
    throw differentFile(
      name,
      `${file} is a different plan from the one that workspace '${name}' has begun`,
    );

  const progress =
    request.progress === undefined ? last?.progress : projectPath(project, request.progress);
  const source = { kind: 'plan', file, progress } as const;
  const progressFile = progressPath(project.root, path, progress);
  if (progress !== undefined) refuseUnfitPlace(resolve(project.root, progress));

  const earlier = run?.start ? undefined : findEarlierProgress(project.root, source, plan.phases);
  const checks = [...config.checks, ...Object.keys(settings.hiddenChecks)];
  const stepsDir = workspaceFile(path, 'steps');
  const { steps, warnings } = compilePhases({
    plan,
    known,
    matches,
    earlier,
    from,
    file,
    settings,
    checks,
    stepsDir,
  });
  return {
    ...start,
    name,
    source,
    steps,
    checks,
    progressFile,
    readPlan,
    warnings: [
      ...start.warnings,
      ...plan.warnings,
      ...warnings,
      ...(settings.verify ? [] : describeUnproven(steps)),
      ...hintAtChecks(
        request,
        steps.filter(({ status }) => status === 'pending'),
      ),
    ],
  };
}

export function planNameOf({ project, name, file = DEFAULT_PLAN }: PlanRequest): string {
  return name ?? workspaceNameOf(project, projectPath(project, file));
}

function describeUnproven(steps: PhaseStep[]): string[] {
  const unproven = steps.filter(
    ({ status, checks }) => status === 'pending' && checks.length === 0,
  );
  if (unproven.length === 0) return [];
  return [
    `There is no check and no review for ${labelsOf(unproven)}, so the result will rest on the agent's word. Add --check or --verify.`,
  ];
}
