import { type Config, IterateError, type RunOptions, type Source } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import type { Settings } from '../model/job.js';

interface PlaceRequest {
  name: string;
  kind: Source['kind'];
  /** The config, with the options merged in. */
  config: Config;
  options: RunOptions;
  run?: RunState;
}

const NOT_FOR_PIPELINES: { [Key in keyof RunOptions]?: string } = {
  branch: '--branch',
  pr: '--pr',
  queue: '--queue',
  remote: '--remote',
  lease: '--lease',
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

/** Workers have their own limits, so by default a plan keeps many of them busy. */
const PARALLEL_ON_WORKERS = 16;

/**
 * Chooses whether a start works in place or on a branch. A run that has begun keeps its choice.
 * Pure.
 */
export function choosePlace({
  name,
  kind,
  config,
  options,
  run,
}: PlaceRequest): Pick<Settings, 'branch' | 'pr' | 'parallel' | 'setup'> & { warnings: string[] } {
  if (kind === 'pipeline') {
    const [, unsupportedFlag] =
      Object.entries(NOT_FOR_PIPELINES).find(
        ([key]) => options[key as keyof RunOptions] !== undefined,
      ) ?? [];
    if (unsupportedFlag)
      throw invalid(
        `${unsupportedFlag} is not for pipelines`,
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
  checkWorkerOptions(options, config);
  const isUnset = options.parallel === undefined && config.parallel === 1;
  const parallel =
    kind !== 'plan' ? 1 : options.queue && isUnset ? PARALLEL_ON_WORKERS : config.parallel;
  const isAskedParallel = parallel > 1 && options.parallel !== undefined;
  if (isAskedParallel && options.branch === false)
    throw invalid(
      'Phases cannot run side by side in place',
      'Leave out --no-branch or --parallel.',
    );

  if (options.pr && options.branch === false)
    throw invalid('A pull request needs a branch', 'Leave out --no-branch or --pr.');

  const asked = isAskedParallel || options.pr || Boolean(options.queue) || options.branch;
  const begun = run?.begun ? run.start?.branch !== undefined : undefined;
  if (begun !== undefined && asked !== undefined && asked !== begun) {
    const flags = begun
      ? '--no-branch'
      : isAskedParallel
        ? '--parallel and --branch'
        : options.pr
          ? '--pr'
          : options.queue
            ? '--queue'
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

function checkWorkerOptions({ queue, remote, lease, branch }: RunOptions, config: Config): void {
  if (queue === undefined && (remote ?? lease) !== undefined)
    throw invalid(
      '--remote and --lease are for work on workers',
      'Add --queue, or leave them out.',
    );
  if (!queue) return;
  if (!remote)
    throw invalid(
      '--queue needs --remote, the git remote that the workers share',
      'Unfinished work is pushed there, under hidden refs, so name a private one.',
    );
  if (branch === false)
    throw invalid('Work on workers needs a branch', 'Leave out --no-branch or --queue.');
  if (config.commit?.hooks)
    throw invalid(
      'commit.hooks runs the hooks of this checkout, which workers lack',
      'Turn it off, and give what the hooks run as --check.',
    );
}

function invalid(message: string, hint: string): IterateError {
  return new IterateError('INVALID_OPTION', message, { hint });
}
