import { type Config, IterateError, type RunOptions } from '@ci/schema';
import { flagNameOf, type RunKind, type RunValues, takes } from '@ci/schema/internal';
import { fixedBaseOf, type RunState } from '@ci/status/internal';
import { invalidOption } from '../model/invalid-option.js';
import type { Settings, SourcedSettings } from '../model/settings.js';

interface PlaceRequest {
  name: string;
  kind: RunKind;
  values: RunValues;
  sourced: SourcedSettings;
  config: Config;
  run?: RunState;
}

/** Workers have their own limits, so by default a plan keeps many of them busy. */
const PARALLEL_ON_WORKERS = 16;

/** Chooses whether a start works in place or on a branch. A run that has begun keeps its choice. Pure. */
export function choosePlace({
  name,
  kind,
  values,
  sourced,
  config,
  run,
}: PlaceRequest): Pick<Settings, 'branch' | 'pr' | 'parallel' | 'ahead' | 'setup' | 'isApart'> {
  const { queue, pr } = values;
  const ahead = values.ahead && takes(kind, 'ahead');
  // A kind of run that cannot have a branch gives each step a folder of its own.
  if (!takes(kind, 'branch')) return { parallel: values.parallel, ahead, setup: '', isApart: true };
  checkWorkerOptions(sourced, config);
  const isOption = (key: keyof RunOptions): boolean => sourced[key].source === 'option';
  const usesManyWorkers = queue && takes(kind, 'parallel') && sourced.parallel.source === 'default';
  const parallel = usesManyWorkers ? PARALLEL_ON_WORKERS : values.parallel;

  const base = isOption('base') ? values.base : undefined;
  const fixed = fixedBaseOf(run);
  if (base && fixed && base !== fixed)
    throw invalidOption(
      `This run began from ${fixed}, and cannot change its base midway`,
      `Leave out --base to carry on, or start over with: claude-iterate reset ${name}`,
    );
  const needs = {
    parallel: parallel > 1,
    ahead,
    pr,
    queue,
    base: sourced.base.source === 'workspace' || base,
    minimize: values.minimize,
    maximize: values.maximize,
    branch: values.branch,
  };
  const needing = (
    ['parallel', 'ahead', 'pr', 'queue', 'base', 'minimize', 'maximize', 'branch'] as const
  ).filter((key) => needs[key]);
  const [flag] = needing.filter(isOption).map(flagNameOf);
  const isInPlaceAsked = isOption('branch') && !values.branch;
  if (flag && isInPlaceAsked)
    throw invalidOption(`${flag} needs a branch`, `Leave out --no-branch or ${flag}.`);

  const asked = flag || isInPlaceAsked ? !isInPlaceAsked : undefined;
  const begun = run?.begun ? run.start?.branch !== undefined : undefined;
  if (begun !== undefined && asked === !begun)
    throw new IterateError(
      'DIFFERENT_PLACE',
      `This run works ${begun ? 'on a branch' : 'in place'}, and cannot change that midway`,
      {
        hint: `Leave out ${flag ?? '--no-branch'} to carry on, or start over with: claude-iterate reset ${name}`,
      },
    );

  if (begun ?? asked ?? needing.length > 0)
    return {
      branch: `claude-iterate/${name}`,
      pr,
      parallel,
      ahead,
      setup: values.setup.trim(),
      isApart: true,
    };
  const stranded = (['minimize', 'maximize'] as const).find((key) => needs[key]);
  if (stranded)
    throw invalidOption(
      `This run works in place, so it cannot obey ${stranded} (${sourced[stranded].source} config)`,
      `To run it as a plain goal, add --no-${stranded}`,
    );
  if (pr)
    throw invalidOption(
      `This run works in place, so it cannot obey pr (${sourced.pr.source} config)`,
      'To run it without a pull request, add --no-pr',
    );
  if (isOption('setup') && values.setup)
    throw invalidOption(
      '--setup prepares worktrees, and work in place has none',
      'Add --branch, or leave it out.',
    );
  return { pr: false, parallel: 1, ahead: false, setup: '', isApart: false };
}

function checkWorkerOptions({ queue, remote, lease }: SourcedSettings, config: Config): void {
  if (queue.value === undefined && [remote.source, lease.source].includes('option'))
    throw invalidOption(
      '--remote and --lease are for work on workers',
      'Add --queue, or leave them out.',
    );
  if (queue.value && !remote.value)
    throw invalidOption(
      '--queue needs --remote, the git remote that the workers share',
      'Unfinished work is pushed there, under hidden refs, so name a private one.',
    );
  if (queue.value && config.commit?.hooks)
    throw invalidOption(
      'commit.hooks runs the hooks of this checkout, which workers lack',
      'Turn it off, and give what the hooks run as --check.',
    );
}
