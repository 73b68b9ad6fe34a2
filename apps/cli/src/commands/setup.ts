import { isatty } from 'node:tty';
import { oneLine } from '@ci/files';
import { interview } from '@ci/plan-runner';
import { IterateError } from '@ci/schema';
import { openWorkspace } from '@ci/workspace';
import { configOf, currentProject } from '../current-project.js';
import { openNotifier } from '../notify/open-notifier.js';
import { printDone } from '../output/print.js';
import { envOf } from '../workspace-env.js';

/** Runs `setup` or `edit`. They differ only in that `edit` needs instructions to start from. */
export async function setup(name: string, command: 'setup' | 'edit'): Promise<void> {
  const project = currentProject();
  const workspace = await openWorkspace(project, name);
  const file = oneLine(workspace.getInstructionsPath());
  if (!isatty(0) || !isatty(1)) {
    throw new IterateError(
      'USAGE',
      `${command} needs a terminal, for its conversation with Claude Code`,
      {
        hint: `Without one, use "init <name> --instructions FILE" or "run ${name} --prompt TEXT", or write ${file}`,
      },
    );
  }
  if (command === 'edit' && !(await workspace.hasInstructions())) {
    throw new IterateError('USAGE', `Workspace '${name}' has no instructions to edit`, {
      hint: `Write them first: claude-iterate setup ${name}`,
    });
  }

  // Claude Code gets Ctrl+C from the terminal too and handles it, so this process ignores it.
  const stop = new AbortController();
  process.on('SIGINT', () => undefined);
  for (const signal of ['SIGTERM', 'SIGHUP']) process.once(signal, () => stop.abort());
  const { instructions, exitCode } = await interview({
    project,
    workspace,
    env: await envOf(project, name),
    signal: stop.signal,
  });

  if (stop.signal.aborted)
    throw new IterateError('INTERRUPTED', 'Interrupted', {
      hint: `What was written so far is in ${file}`,
    });
  if (instructions === 'missing' || (instructions === 'unchanged' && exitCode !== 0)) {
    const why =
      exitCode === 0
        ? 'The conversation ended'
        : `Claude Code ended with ${exitCode === null ? 'a signal' : `exit ${exitCode}`}`;
    throw new IterateError('NO_INSTRUCTIONS', `${why}, and no instructions were written`, {
      hint: `Run "claude-iterate ${command} ${name}" again, or write ${file} yourself.`,
    });
  }

  const config = await configOf(project, name);
  printDone({ config }, `Instructions ${instructions}: ${file}`, [
    '',
    'Next steps:',
    `  1. Have them judged: claude-iterate validate ${name}`,
    `  2. Run the task: claude-iterate run ${name}`,
  ]);
  if (instructions !== 'written') return;
  const notifier = openNotifier(config);
  notifier.send({
    event: 'setup_complete',
    workspace: name,
    title: `${name}: instructions written`,
    message: `Start it with: claude-iterate run ${name}`,
  });
  await notifier.close();
}
