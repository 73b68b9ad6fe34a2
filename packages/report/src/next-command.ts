import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type EventOf, type RunOptions, shellJoin } from '@ci/schema';
import { flagNameOf, optionsToKeep, RUN_OPTION_ROWS } from '@ci/schema/internal';
import { hasManySteps, type RunState } from '@ci/status/internal';
import { workspaceFile } from '@ci/workspace/internal';

/** A run that has ended, and its workspace. */
export interface EndedRun {
  name: string;
  path: string;
  run: RunState;
  end: EventOf<'run.finished'>;
}

/** The command to type after a run has ended. */
export function nextCommand({ name, path, run, end }: EndedRun): string {
  const { source, options, branch } = run.start ?? {};
  if (end.outcome !== 'completed') {
    const words = hasManySteps(run)
      ? ['resume', name, ...toFlags(end.needs)]
      : ['run', name, ...toFlags({ ...optionsToKeep(options), ...end.needs })];
    return shellJoin(['claude-iterate', ...words]);
  }
  if (end.pullRequest) return `claude-iterate pr follow ${name}`;
  if (branch && run.branch?.tip !== run.branch?.base && end.changes?.count !== 0)
    return `git merge ${branch}`;
  if (source?.kind === 'pipeline' && !end.changes?.count) return 'claude-iterate pipeline list';
  const isOutsideGit = existsSync(join(workspaceFile(path, 'checkpoints'), 'git'));
  return isOutsideGit || !end.changes?.count ? 'claude-iterate list' : 'git status';
}

/** Options as the user would type them. */
function toFlags(options: RunOptions = {}): string[] {
  return RUN_OPTION_ROWS.flatMap(([key, { flag }]) => {
    const [value, name] = [options[key], flagNameOf(key)];
    if (value === undefined) return [];
    if (value === true) return name;
    if (value === false || value === '')
      return flag?.off === undefined ? [] : name.replace('--', '--no-');
    return [value].flat().flatMap((item) => [name, String(item)]);
  });
}
