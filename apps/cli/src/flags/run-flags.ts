import { type Command, Option } from 'commander';
import { addIterationFlags, addStagnationFlag, type RunKind } from './define.js';
import {
  agentsFor,
  durationFor,
  listFor,
  parseCheckJobs,
  parseCheckRetries,
  parseCost,
  parseIsolation,
  parseMaxAttempts,
  parseMaxRepeats,
  parseParallel,
  textFor,
} from './parse.js';

/** `resume` takes the flags of every kind. */
export function addRunFlags(command: Command, ...kinds: RunKind[]): Command {
  const isGoal = kinds.includes('goal');
  const hasFiles = isGoal || kinds.includes('plan');
  command.optionsGroup('The work and its proof:');
  for (const kind of kinds) OWN_FLAGS[kind](command);
  // The engine says why a pipeline cannot have these.
  for (const flag of hasFiles ? [] : ['--queue', '--remote', '--lease'])
    command.addOption(new Option(`${flag} <value>`).hideHelp());
  if (hasFiles)
    command
      .option('--auto', 'use what "detect" finds, for whatever is not set')
      .option('--no-auto', 'use only what is set, and do not ask');
  command
    .option('--check <command>', 'a command that must pass (repeatable)', listFor('--check'))
    .option('--no-check', 'forget the checks');
  if (hasFiles)
    command
      .option(
        '--hidden-check <command>',
        'a check that the agent is not shown (repeatable)',
        listFor('--hidden-check'),
      )
      .option('--no-hidden-check', 'forget the hidden checks')
      .option('--baseline', 'run the checks once before the first agent (default)')
      .option('--no-baseline', 'skip that');
  command
    .option(
      '--check-retries <number>',
      'run a failed check again; one that then passes is flaky (default: 0)',
      parseCheckRetries,
    )
    .option(
      '--check-jobs <number>',
      'run this many checks at once, each in a folder of its own (default: as --parallel)',
      parseCheckJobs,
    )
    .option(
      '--verify',
      `have a read-only reviewer confirm the work${kinds.join() === 'goal' ? ' (default)' : ''}`,
    )
    .option('--no-verify', 'skip the review')
    .option('--accept-changes', 'accept checks or protected files that changed while an agent ran')
    .option('--detach', 'run in the background, and outlive the terminal')
    .option('--dry-run', 'say what would run, and write nothing');
  if (hasFiles) addFileFlags(command);
  command
    .optionsGroup('The agent:')
    .option(
      '--agent <names>',
      'who works, in order of preference, such as codex,claude:opus (default: claude)',
      agentsFor('--agent'),
    )
    .option('--reviewer <names>', 'who reviews (default: as --agent)', agentsFor('--reviewer'))
    .option(
      '--escalate <names>',
      'who takes a step over once two attempts have been rejected',
      agentsFor('--escalate'),
    )
    .option(
      '--allow <rule>',
      'a permission rule, such as "Bash(npm install:*)" (repeatable)',
      listFor('--allow'),
    )
    .option('--no-allow', 'forget the permission rules');
  if (hasFiles)
    command
      .option('--sandbox', 'let the agent run any command, and confine its commands and the checks')
      .option('--no-sandbox', 'run commands unconfined, whatever the config says')
      .option(
        '--allow-host <host>',
        'a host that the sandbox can reach (repeatable)',
        listFor('--allow-host'),
      )
      .option('--no-allow-host', 'forget the hosts');
  command
    .option(
      '--model <model>',
      'the model of the first agent, as worker and as reviewer',
      textFor('--model'),
    )
    .option('--dangerously-skip-permissions', 'let the agent run anything, unasked')
    .optionsGroup('Pace and limits:');
  if (isGoal) addIterationFlags(command).option('--no-delay', 'no pause between iterations');
  return addLimitFlags(hasFiles ? addStagnationFlag(command) : command, isGoal);
}

const OWN_FLAGS: Record<RunKind, (command: Command) => Command> = {
  goal: (command) =>
    command.option('--prompt <text>', 'the goal; "run" creates the workspace for it'),
  plan: (command) =>
    command
      .option(
        '--parallel <number>',
        'run this many phases at once; implies --branch (default: 1)',
        parseParallel,
      )
      .option(
        '--from <id>',
        'run this phase and those after it, finished or not',
        textFor('--from'),
      )
      .option('--redo <id>', 'run this one phase again', textFor('--redo'))
      .option('--independent', 'a phase that states no dependency has none')
      .option('--no-independent', 'it waits for the one before it (default)')
      .option('--tick', 'mark each proven phase as done in the file')
      .option('--no-tick', 'leave the file as it is (default)')
      .option(
        '--progress <file>',
        'keep PROGRESS.md here, not in the workspace',
        textFor('--progress'),
      ),
  pipeline: (command) =>
    addRootFlag(command)
      .option('--input <text>', 'what {{ input }} stands for')
      .option(
        '--pipeline-id <id>',
        'the run to carry on, or the id of a new one',
        textFor('--pipeline-id'),
      )
      .option(
        '--from-step <id>',
        'run this step and those that depend on it, finished or not',
        textFor('--from-step'),
      )
      .option(
        '--isolation <kind>',
        'bubblewrap demands real read-only mounts, copy does without (default: auto)',
        parseIsolation,
      ),
};

export function addRootFlag(command: Command): Command {
  return command.option(
    '--workspace <dir>',
    "where steps' folders go (default: /tmp/muzzle)",
    textFor('--workspace'),
  );
}

function addFileFlags(command: Command): Command {
  return command
    .optionsGroup('Your files:')
    .option(
      '--protect <glob>',
      'files that must stay as they are (repeatable)',
      listFor('--protect'),
    )
    .option('--no-protect', 'forget the protected files')
    .option(
      '--freeze <glob>',
      'like --protect, but new files may be added (repeatable)',
      listFor('--freeze'),
    )
    .option('--no-freeze', 'forget the frozen files')
    .option('--branch', 'work in worktrees, and commit to the branch claude-iterate/<name>')
    .option('--no-branch', 'work in place, whatever the config says')
    .option('--pr', 'push that branch, and open or update its pull request; implies --branch')
    .option('--no-pr', 'push nothing, whatever the config says')
    .option(
      '--queue <url>',
      'have workers do the work, through this Redis; implies --branch',
      textFor('--queue'),
    )
    .option('--no-queue', 'work on this machine')
    .option(
      '--remote <url>',
      'the git remote that the workers share; unfinished work is pushed there',
      textFor('--remote'),
    )
    .option(
      '--lease <duration>',
      'how long a silent worker keeps its job (default: 60s)',
      durationFor('--lease'),
    )
    .option('--setup <command>', 'prepare each new worktree, as with "npm ci"', textFor('--setup'))
    .option('--no-setup', 'forget the setup command');
}

function addLimitFlags(command: Command, isGoal: boolean): Command {
  return command
    .option(
      '--max-attempts <number>',
      `cap each step's attempts${isGoal ? ", or a goal's crashes in a row" : ''} (default: 3)`,
      parseMaxAttempts,
    )
    .option(
      '--max-repeats <number>',
      'stop after this many claims in a row that fail in the same way (default: 0, never)',
      parseMaxRepeats,
    )
    .option(
      '--retry-delay <duration>',
      'the first pause after a crash (default: 5s)',
      durationFor('--retry-delay', { orZero: true }),
    )
    .option(
      '--timeout <duration>',
      'for one agent or check (default: 60m)',
      durationFor('--timeout'),
    )
    .option(
      '--idle-timeout <duration>',
      'for silence from the agent (default: 10m)',
      durationFor('--idle-timeout'),
    )
    .option('--max-cost <usd>', 'cap the estimated cost since the last reset', parseCost)
    .option('--max-time <duration>', 'cap the time from this start', durationFor('--max-time'))
    .option(
      '--max-wait <duration>',
      'cap one wait for a usage limit or outage (default: 6h)',
      durationFor('--max-wait', { orZero: true }),
    )
    .option('--keep-awake', 'keep the machine from sleeping during the run (default)')
    .option('--no-keep-awake', 'let the machine sleep');
}
