import { type Config, IterateError, type RunOptions, type Source } from '@ci/schema/internal';
import type { RunState } from '@ci/status/internal';
import type { Settings } from '../model/job.js';

interface Facts {
  name: string;
  kind: Source['kind'];
  /** With the options merged in. */
  config: Config;
  options: RunOptions;
  run?: RunState;
}

const NOT_FOR_PIPELINES: { [Key in keyof RunOptions]?: string } = {
  branch: '--branch',
  pr: '--pr',
  setup: '--setup',
  protect: '--protect',
  parallel: '--parallel',
  independent: '--independent',
  tick: '--tick',
  auto: '--auto',
  freeze: '--freeze',
  hiddenChecks: '--hidden-check',
  baseline: '--baseline',
  sandbox: '--sandbox',
  allowHosts: '--allow-host',
};

/** Whether a start works in place or on a branch. A run that has begun stays as it is. Pure. */
export function choosePlace({
  name,
  kind,
  config,
  options,
  run,
}: Facts): Pick<Settings, 'branch' | 'pr' | 'parallel' | 'setup'> & { warnings: string[] } {
  if (kind === 'pipeline') {
    const [, stray] =
      Object.entries(NOT_FOR_PIPELINES).find(
        ([key]) => options[key as keyof RunOptions] !== undefined,
      ) ?? [];
    if (stray)
      throw invalid(
        `${stray} is not for pipelines`,
        'Their file says what is mounted and checked, and how many steps run at once.',
      );
    const unused = [
      config.sandbox && 'sandbox',
      config.hiddenChecks?.length && 'hiddenChecks',
      config.pr && 'pr',
    ];
    const warnings = unused.flatMap((key) =>
      key ? `The setting ${key} is not for pipelines.` : [],
    );
    return { pr: false, parallel: 1, setup: '', warnings };
  }
  const parallel = kind === 'plan' ? config.parallel : 1;
  const isAskedParallel = parallel > 1 && options.parallel !== undefined;
  if (isAskedParallel && options.branch === false)
    throw invalid(
      'Phases cannot run side by side in place',
      'Leave out --no-branch or --parallel.',
    );

  if (options.pr && options.branch === false)
    throw invalid('A pull request needs a branch', 'Leave out --no-branch or --pr.');

  const asked = isAskedParallel || options.pr || options.branch;
  const begun = run?.begun ? run.start?.branch !== undefined : undefined;
  if (begun !== undefined && asked !== undefined && asked !== begun) {
    const flags = begun
      ? '--no-branch'
      : isAskedParallel
        ? '--parallel and --branch'
        : options.pr
          ? '--pr'
          : '--branch';
    throw new IterateError(
      'DIFFERENT_PLACE',
      `This run works ${begun ? 'on a branch' : 'in place'}, and cannot change that midway`,
      {
        hint: `Leave out ${flags} to carry on, or start over with: claude-iterate reset ${name}`,
      },
    );
  }

  if (begun ?? asked ?? (config.branch || config.pr || parallel > 1))
    return {
      branch: `claude-iterate/${name}`,
      pr: config.pr ?? false,
      parallel,
      setup: config.setup.trim(),
      warnings: [],
    };
  if (options.setup)
    throw invalid(
      '--setup prepares worktrees, and work in place has none',
      'Add --branch, or leave it out.',
    );
  const warnings =
    begun === false && parallel > 1 ? ['This run began in place, so its phases take turns.'] : [];
  return { pr: false, parallel: 1, setup: '', warnings };
}

function invalid(message: string, hint: string): IterateError {
  return new IterateError('INVALID_OPTION', message, { hint });
}
