import { digestText } from '@ci/files';
import type { RunOptions } from '@ci/schema';
import type { Measure } from '@ci/schema/internal';
import type { RunState } from '@ci/status/internal';
import { invalidOption } from '../../model/invalid-option.js';
import type { SettingSource, Settings, SourcedSettings } from '../../model/settings.js';

const DIRECTIONS = ['minimize', 'maximize'] as const;
const WEAKEST_FIRST: SettingSource[] = [
  'default',
  'detected',
  'user',
  'project',
  'workspace',
  'option',
];

/**
 * The measure that the settings name, if any. Of `minimize` and `maximize`, the one from the stronger source counts.
 * @throws IterateError if the settings contradict each other.
 */
export function chooseMeasure(sourced: SourcedSettings): Measure | undefined {
  const rank = (key: keyof RunOptions): number => WEAKEST_FIRST.indexOf(sourced[key].source);
  const isGiven = (key: keyof RunOptions): boolean => sourced[key].source === 'option';
  const [direction, other] = DIRECTIONS.filter((it) => sourced[it].value?.trim()).sort(
    (a, b) => rank(b) - rank(a),
  );
  const { value: target = false } = sourced.target;
  if (!direction) {
    if (target === false || !isGiven('target')) return undefined;
    throw invalidOption(
      '--target needs a number to reach',
      'Add --minimize or --maximize, with a command that prints it.',
    );
  }
  if (other && rank(direction) === rank(other))
    throw invalidOption(
      'A run has one number, and both minimize and maximize are set',
      'Leave one out, or make it a --check.',
    );
  if (sourced.queue.value)
    throw invalidOption(
      `--${direction} measures on this machine, and cannot use workers`,
      'Leave out --queue.',
    );
  if (
    (isGiven('mutants') && sourced.mutants.value) ||
    (isGiven('evidence') && sourced.evidence.value === 'require')
  )
    throw invalidOption(
      `With --${direction}, the evidence is the measure`,
      'Leave out --mutants and --evidence.',
    );
  const command = sourced[direction].value ?? '';
  return {
    direction,
    command,
    digest: digestText(`${direction} ${command}`),
    target: target === false ? undefined : target,
  };
}

/** The goal of a run that is given only a measure. */
export function describeGoal({ minimize, maximize }: RunOptions = {}): string | undefined {
  const command = minimize || maximize;
  return !command
    ? undefined
    : `${minimize ? 'Lower' : 'Raise'} the number that \`${command}\` prints, and keep all behaviour`;
}

/** Why a goal that is done should make more tries at this start, if it should. */
export function findReasonToSearchOn(
  settings: Settings,
  run: RunState | undefined,
): string | undefined {
  const { measure, maxIterations = 0, maxCostUsd = 0 } = settings;
  const { start, steps: [step] = [] } = run ?? {};
  if (!measure || !start || !step) return undefined;
  if (measure.digest !== step.measure?.digest || measure.target !== step.measure.target)
    return 'the measure or its target changed';
  const isRaised =
    maxIterations > (start.maxIterations ?? maxIterations) ||
    maxCostUsd > (start.maxCostUsd ?? maxCostUsd);
  return isRaised && measure.target === undefined ? 'a cap was raised' : undefined;
}
