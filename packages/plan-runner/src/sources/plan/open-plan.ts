import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Plan } from '@ci/backlog';
import { tickFile } from '@ci/backlog/internal';
import { listedSteps } from '@ci/status/internal';
import type { ProtectedSource } from '../../model/compiled.js';
import { invalidOption } from '../../model/invalid-option.js';
import type { PlanFile } from '../../model/job.js';
import { matcherOfAny } from '../../model/path-patterns.js';
import type { Start, StartRequest } from '../resolve-start.js';
import { type Each, listFiles, mentionsFile, planOf, protectedFileList } from './each-file.js';
import { planReader } from './plan-file.js';
import { protectedPhases, weakensPlan } from './protected-settings.js';

/** A plan, whether it was read from a file or made from a glob. */
export interface OpenedPlan {
  plan: Plan;
  /** The plan's path relative to the project. A plan that was made from a glob has none. */
  file?: string;
  /** The user's own checks, which are for every phase. */
  checks: string[];
  protects: ProtectedSource;
  planFile?: PlanFile;
}

export function openPlanFile(file: string, { project }: StartRequest, start: Start): OpenedPlan {
  const { settings, sourced } = start;
  const known = listedSteps(start.run);
  // An edit may renumber the readings, so a run that has begun goes by its own steps.
  const isKept = known.length > 0 && sourced.reading.source !== 'option';
  const readPlan = planReader(project, file, {
    ...settings,
    reading: isKept ? known : settings.reading,
  });
  const plan = readPlan();
  const hasMarks = plan.phases.some(({ tick }) => tick);
  const isTicked = settings.tick && hasMarks;
  if (settings.tick && !hasMarks && sourced.tick.source === 'option')
    throw invalidOption(
      `--tick has nothing to mark: the ${plan.format} format has no mark for a finished step`,
      'Leave out --tick.',
    );
  if (isTicked && matcherOfAny([...settings.protect, ...settings.freeze])(file))
    throw invalidOption(
      `--tick would change ${file}, which is protected`,
      'Leave out --tick, or narrow the pattern. An agent cannot finish by editing its plan in any case.',
    );
  // A file that cannot be ticked is refused before any work is paid for.
  if (isTicked) tickFile(readFileSync(resolve(project.root, file)), file, [], plan.phases);
  // If some finished steps have marks, then the user has unticked any that lacks one, and it is
  // left so.
  const done = known.filter(({ status }) => status === 'completed');
  const overdue = done.some(({ isMarkedDone }) => isMarkedDone) ? [] : done.map(({ key }) => key);

  return {
    plan,
    file,
    checks: [...settings.checks, ...Object.keys(settings.hiddenChecks)],
    protects: protectedPhases(file, readPlan),
    planFile: {
      path: file,
      isTicked,
      overdue,
      tick: (content, steps) => tickFile(content, file, steps, plan.phases),
      weakens: (before, after, step) =>
        weakensPlan(before, after, step, { file, reading: plan.phases }),
    },
  };
}

export async function openEach(
  each: Each,
  request: StartRequest,
  start: Start,
): Promise<OpenedPlan> {
  const { settings, path } = start;
  if (request.options?.tick)
    throw invalidOption('--tick marks steps in a plan, and --each has none', 'Leave out --tick.');
  if (Object.values(settings.hiddenChecks).some(mentionsFile))
    throw invalidOption(
      '{{file}} is not filled into a hidden check',
      'Give it with --check, or have it look at all the files.',
    );
  const list = await listFiles(each, request, start);
  return {
    plan: planOf(list, settings.checks),
    checks: [
      ...settings.checks.filter((it) => !mentionsFile(it)),
      ...Object.keys(settings.hiddenChecks),
    ],
    protects: protectedFileList(list, path),
  };
}
