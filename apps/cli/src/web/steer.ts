import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { control } from '@ci/recovery';
import { IterateError, isRecord } from '@ci/schema/internal';
import {
  openWorkspace,
  type Project,
  pauseRun,
  supervisorPath,
  tellRun,
} from '@ci/workspace/internal';

/** Does what the page asks of a workspace or a supervisor. */
export async function steer(project: Project, asked: unknown): Promise<unknown> {
  const { workspace, supervisor, action, text: words, now } = isRecord(asked) ? asked : {};
  if (typeof supervisor === 'string') {
    const folder = supervisorPath(project, supervisor);
    if (action === 'stop') return control(folder, { command: 'stop' });
    if (action === 'tell' && typeof words === 'string')
      return control(folder, { command: 'send', text: words });
  } else if (typeof workspace === 'string') {
    const opened = await openWorkspace(project, workspace);
    if (action === 'pause') return pauseRun(opened);
    if (action === 'stop') return runCommand(project, [action], workspace);
    if (action === 'resume') return runCommand(project, ['resume', '--detach'], workspace);
    if (action === 'tell' && typeof words === 'string')
      return tellRun(opened, words, { now: now === true });
  }
  throw new IterateError('USAGE', 'There is no such action', {
    hint: 'Name a workspace or a supervisor, and tell, pause, resume or stop.',
  });
}

/** Through the CLI itself, so that a resumed run outlives the dashboard, and is refused as it would be in a terminal. */
async function runCommand({ root }: Project, words: string[], name: string): Promise<void> {
  const child = spawn(process.execPath, [process.argv[1] ?? '', ...words, '--json', '--', name], {
    cwd: root,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
  if (child.exitCode === 0) return;
  const said = JSON.parse(output || '{}') as {
    error?: { message: string; hint: string };
    reason?: string;
    hint?: string;
  };
  throw new IterateError('REFUSED', said.error?.message ?? said.reason ?? `${words[0]} failed`, {
    hint: said.error?.hint ?? said.hint ?? '',
  });
}
