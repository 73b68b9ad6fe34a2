import type { Flag, RunKind, Setting } from '@ci/schema/internal';
import { type Command, Option } from 'commander';
import { textFor } from './parse.js';
import { FLAGGED_SETTINGS, optionsOf } from './setting-flags.js';

/** In the order in which help lists them. */
export const HEADINGS: Record<Flag['group'], string> = {
  common: 'Most used:',
  steps: 'Which steps run, and how:',
  proof: 'The proof:',
  number: 'A number as the goal:',
  files: 'Your files:',
  agent: 'The agent:',
  limits: 'Pace and limits:',
  workers: 'Other machines:',
};

type RunFlag = Pick<Flag, 'group'> &
  Pick<Setting, 'kinds'> & { option: Option; isSetting?: boolean };

/** Adds the flags that runs of any of these kinds take. */
export function addRunFlags(command: Command, ...kinds: RunKind[]): Command {
  const flags = runFlags();
  for (const [group, heading] of Object.entries(HEADINGS)) {
    for (const { option, kinds: takers = kinds, isSetting } of flags.filter(
      (it) => it.group === group,
    )) {
      if (takers.some((kind) => kinds.includes(kind))) command.addOption(option.helpGroup(heading));
      // The engine refuses another kind's setting by name, and takes its `--no-` form.
      else if (isSetting) command.addOption(option.hideHelp());
    }
  }
  return command;
}

/** The flags of runs that are set in `parsed`, each with the kinds of run that take it. */
export function givenRunFlags(parsed: object): RunFlag[] {
  return runFlags().filter(({ option }) => {
    const value = (parsed as Record<string, unknown>)[option.attributeName()];
    return value !== undefined && option.negate === (value === false);
  });
}

export function rootOption(): Option {
  return textOption('--workspace <dir>', "where steps' folders go (default: /tmp/muzzle)");
}

function runFlags(): RunFlag[] {
  const settingFlags = FLAGGED_SETTINGS.flatMap((setting) =>
    optionsOf(setting).map((option) => ({
      group: setting.flag.group,
      kinds: setting.kinds,
      option,
      isSetting: true,
    })),
  );
  const prompt: RunFlag = {
    option: new Option('--prompt <text>', 'the goal; "run" creates the workspace for it'),
    group: 'common',
    kinds: ['goal'],
  };
  return [prompt, ...settingFlags, ...startFlags()];
}

/** The flags that say what one start is to do, and so are no settings. */
function startFlags(): RunFlag[] {
  const ofPlans = [
    textOption('--from <id>', 'run this phase and those after it, finished or not'),
    textOption('--redo <id>', 'run this one phase again'),
    textOption('--progress <file>', 'keep PROGRESS.md here, not in the workspace'),
  ];
  const ofPipelines = [
    textOption('--pipeline-id <id>', 'the run to carry on, or the id of a new one'),
    textOption('--from-step <id>', 'run this step and those that depend on it, finished or not'),
    rootOption(),
  ];
  return [
    {
      option: new Option('--input <text>', 'what {{ input }} stands for'),
      group: 'common',
      kinds: ['pipeline'],
    },
    { option: new Option('--dry-run', 'say what would run, and write nothing'), group: 'common' },
    {
      option: new Option('--detach', 'run in the background, and outlive the terminal'),
      group: 'common',
    },
    ...ofPlans.map((option): RunFlag => ({ option, group: 'steps', kinds: ['plan'] })),
    ...ofPipelines.map((option): RunFlag => ({ option, group: 'steps', kinds: ['pipeline'] })),
  ];
}

function textOption(usage: string, description: string): Option {
  const option = new Option(usage, description);
  return option.argParser(textFor(`--${option.name()}`));
}
