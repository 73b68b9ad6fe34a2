import { basename, resolve } from 'node:path';
import { isatty } from 'node:tty';
import { keepAwake } from '@ci/agent/internal';
import { oneLine } from '@ci/files';
import { type Ending, type SupervisorEvent, supervise, type Terminal } from '@ci/recovery';
import { ptyTerminal } from '@ci/recovery/pty';
import { bridgeTerminal } from '@ci/recovery/tcp';
import { type Config, IterateError, shellJoin, toMs } from '@ci/schema';
import { claudeOf } from '@ci/schema/internal';
import { type Project } from '@ci/workspace';
import { hideWorkspaces, supervisorPath } from '@ci/workspace/internal';
import { currentProject } from '../current-project.js';
import { EXIT_CODE_OF } from '../exit-codes.js';
import { SIGNALS } from '../interruptible.js';
import { openNotifier } from '../notify/open-notifier.js';
import { printError, printWarnings } from '../output/print.js';
import { notificationFor, printEvent } from '../supervise/event-output.js';
import { readConfig } from '../supervise/read-config.js';

interface SharedFlags {
  tasks?: string;
  check?: string[];
  config?: string;
  name?: string;
  quiet?: boolean;
  json?: boolean;
  keepAwake?: boolean;
}

interface SuperviseFlags extends SharedFlags {
  prompt?: string;
  headless?: boolean;
}

export interface AttachFlags extends SharedFlags {
  log: string;
  port: number;
  cols?: number;
  rows?: number;
}

const DEFAULT_NAME = 'default';

export async function superviseHosted(clientArgs: string[], flags: SuperviseFlags): Promise<void> {
  refuseUnknownSubcommand(clientArgs);
  const project = currentProject();
  const config = await readConfig(project, flags.config);
  const { command, args, env } = claudeOf(config);
  const isAttended = !flags.json && !flags.headless && isatty(0) && isatty(1);
  const terminal = ptyTerminal({
    command: command.includes('/') ? resolve(project.root, command) : command,
    args,
    clientArgs,
    cwd: process.cwd(),
    env: { ...process.env, ...env },
    prompt: flags.prompt,
    job: flags.tasks && resolve(flags.tasks),
    tty: isAttended ? { input: process.stdin, output: process.stdout } : undefined,
    folder: supervisorPath(project, flags.name ?? DEFAULT_NAME),
  });

  function showWhileAttended(event: SupervisorEvent): void {
    if (event.type === 'alert') terminal.ring();
    // Suspend the whole process group, as Ctrl+Z would if there were no supervisor.
    if (event.type === 'state.changed' && event.cause === 'suspended')
      terminal.suspend(() => process.kill(0, 'SIGTSTP'));
  }
  const show = isAttended ? showWhileAttended : undefined;
  const request = terminal.prompt;
  const ending = await hostSupervisor({ project, config, terminal, flags, show, request });

  const { exit } = terminal;
  if (!isAttended || !exit) return;
  process.exitCode = exit.signal ? 128 + exit.signal : exit.code;
  if (ending.outcome === 'failed') printError([`✗ ${oneLine(ending.reason)}`]);
}

export async function superviseAttached(flags: AttachFlags): Promise<void> {
  const project = currentProject();
  const config = await readConfig(project, flags.config);
  const terminal = bridgeTerminal({ ...flags, log: resolve(flags.log) });
  await hostSupervisor({ project, config, terminal, flags });
}

interface HostOptions {
  project: Project;
  config: Config;
  terminal: Terminal;
  flags: SharedFlags;
  /** By default, events are printed. */
  show?: (event: SupervisorEvent) => void;
  request?: string;
}

/** Runs a supervisor, and connects it to this process's signals, exit code and notifications. */
async function hostSupervisor({
  project,
  config,
  terminal,
  flags,
  show = (event): void => printEvent(event, config, flags),
  request,
}: HostOptions): Promise<Ending> {
  const { name = DEFAULT_NAME, tasks } = flags;
  const deferredWarnings: string[] = [];
  const notifier = openNotifier(
    config,
    terminal.isAttended ? (it) => deferredWarnings.push(it) : undefined,
  );
  const stop = new AbortController();
  for (const signal of SIGNALS) process.on(signal, () => stop.abort());
  hideWorkspaces(project);
  const allowSleep =
    flags.keepAwake !== false && config.keepAwake ? keepAwake(process.env) : undefined;

  const ending = await supervise({
    terminal,
    request,
    tasks: { root: project.root, cwd: process.cwd(), file: tasks && resolve(tasks) },
    checks: { commands: flags.check ?? [], cwd: project.root, timeoutMs: toMs(config.timeout) },
    settings: config.supervise,
    folder: supervisorPath(project, name),
    env: process.env,
    cwd: project.root,
    signal: stop.signal,
    onEvent(event) {
      show(event);
      // A user who has just quit Claude Code needs no notification that it has ended.
      const isLeaving =
        terminal.isAttended && event.type === 'run.finished' && event.outcome === 'completed';
      const notification = notificationFor(
        name === DEFAULT_NAME ? basename(project.root) : name,
        event,
      );
      if (notification && !isLeaving) notifier.send(notification);
    },
  }).finally(allowSleep);
  await notifier.close();
  printWarnings(deferredWarnings);
  process.exitCode = EXIT_CODE_OF[ending.outcome];
  return ending;
}

/** A mistyped subcommand must not become a prompt. */
function refuseUnknownSubcommand(args: string[]): void {
  const dashes = process.argv.indexOf('--');
  if (args.length <= (dashes < 0 ? 0 : process.argv.length - dashes - 1)) return;
  const [word = ''] = args;
  throw new IterateError('USAGE', `Unknown command '${word}'`, {
    hint: /\.md$/i.test(word)
      ? `Did you mean: ${shellJoin(['claude-iterate', 'supervise', '--tasks', word])}`
      : 'Arguments for Claude Code go after --. See: claude-iterate supervise --help',
  });
}
