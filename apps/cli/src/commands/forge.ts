import { existsSync } from 'node:fs';
import { oneLine } from '@ci/files';
import { followPullRequest, goalOf, openForge, type WatchRequest, watchIssues } from '@ci/forge';
import { toMs } from '@ci/schema';
import { OUTCOMES } from '@ci/schema/internal';
import { type Project } from '@ci/workspace';
import { workspacePath } from '@ci/workspace/internal';
import { configOf, currentProject } from '../current-project.js';
import { EXIT_CODE_OF } from '../exit-codes.js';
import type { RunFlags } from '../flags/define.js';
import { toRunOptions } from '../flags/setting-flags.js';
import { interruptible } from '../interruptible.js';
import { print, printJson, printWarnings } from '../output/print.js';
import { withListeners } from '../watch/execute-order.js';
import { startRun } from '../watch/start-run.js';
import type { StateHost } from '../watch/state-host.js';
import { chooseView } from '../watch/views.js';

interface PollFlags extends RunFlags {
  once?: boolean;
  interval?: string;
  maxRounds?: number;
}

export async function issueRun(issue: number, flags: RunFlags): Promise<void> {
  const project = currentProject();
  const name = `issue-${issue}`;
  // A run in the foreground reads its issue itself, so that a failure to do so is notified.
  const needsGoal = (flags.dryRun || flags.detach) && !existsSync(workspacePath(project, name));
  const prompt = needsGoal
    ? goalOf(await (await openForge({ project, env: process.env })).readIssue(issue))
    : undefined;
  return startRun({ kind: 'goal', name, prompt, issue, options: { pr: true } }, flags, project);
}

export async function issueWatch(
  flags: PollFlags & { label: string; jobs?: number },
): Promise<void> {
  const { label, jobs, once, json } = flags;
  const project = currentProject();
  const results = await interruptible(async (signal) => {
    if (!once && !json && !flags.quiet)
      print([
        `Watching for issues with the label ${oneLine(label)}. Ctrl+C stops that, and loses nothing.`,
      ]);
    const ended = await watchIssues({
      ...(await forgeRequestOf(project, flags)),
      label,
      jobs,
      signal,
    });
    const worst = signal.aborted
      ? 'interrupted'
      : OUTCOMES.find((it) => ended.some(({ outcome }) => outcome === it));
    process.exitCode = EXIT_CODE_OF[worst ?? 'completed'];
    return ended;
  });
  if (json) printJson({ type: 'watch.finished', time: new Date().toISOString(), issues: results });
  else if (!flags.quiet)
    print([
      results.length > 0
        ? results.map((it) => `#${it.issue} ${it.outcome}`).join(', ')
        : 'No issue had anything to do.',
    ]);
}

export async function prFollow(name: string, flags: PollFlags): Promise<void> {
  const project = currentProject();
  if (!flags.once && !flags.json && !flags.quiet)
    print([`Following the pull request of ${oneLine(name)}, until it is merged or closed.`]);
  const result = await interruptible(async (signal) =>
    followPullRequest({ ...(await forgeRequestOf(project, flags)), name, signal }),
  );
  const { number, state, url } = result.pullRequest;
  process.exitCode = EXIT_CODE_OF[result.outcome];
  if (flags.json)
    printJson({ type: 'follow.finished', time: new Date().toISOString(), name, ...result });
  else if (!flags.quiet) print([`#${number} is ${state}: ${oneLine(url)}`]);
}

async function forgeRequestOf(
  project: Project,
  flags: PollFlags,
): Promise<Omit<WatchRequest, 'label'>> {
  const { once, interval, maxRounds } = flags;
  const options = toRunOptions(flags);
  return {
    project,
    env: process.env,
    options,
    once,
    maxRounds,
    // A run that is followed may have been on workers.
    workers: (await import('@ci/worker')).workers,
    intervalMs: interval === undefined ? undefined : toMs(interval),
    onNotice: (message) => printWarnings([message]),
    async around(name, host, start) {
      const config = await configOf(project, name);
      const view = await chooseView({
        name,
        path: workspacePath(project, name),
        flags,
        config,
        project,
        isShared: true,
      });
      const onEvent: StateHost['onEvent'] = (event, state) => {
        view.show(event, state);
        host.onEvent?.(event, state);
      };
      return withListeners(name, { project, config, warn: view.warn }, { ...host, onEvent }, start);
    },
  };
}
