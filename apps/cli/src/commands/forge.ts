import { existsSync } from 'node:fs';
import { oneLine } from '@ci/files';
import { followPullRequest, openForge, type WatchRequest, watchIssues } from '@ci/forge';
import { goalOf, type HostsRuns } from '@ci/forge/internal';
import { previewGoal } from '@ci/plan-runner';
import { toMs } from '@ci/schema';
import { OUTCOMES } from '@ci/schema/internal';
import { type Project } from '@ci/workspace';
import { workspacePath } from '@ci/workspace/internal';
import { configOf, currentProject } from '../current-project.js';
import { EXIT_CODE_OF } from '../exit-codes.js';
import type { RunFlags } from '../flags/define.js';
import { toRunOptions } from '../flags/setting-flags.js';
import { interruptible } from '../interruptible.js';
import { printGoalPreview } from '../output/previews.js';
import { print, printJson, printWarnings } from '../output/print.js';
import { openWorkers, withListeners } from '../watch/execute-order.js';
import { startRun } from '../watch/start-run.js';
import { chooseView } from '../watch/views.js';

export interface PollFlags extends RunFlags {
  once?: boolean;
  interval?: string;
  maxRounds?: number;
}

export async function issueRun(issue: number, flags: RunFlags): Promise<void> {
  const project = currentProject();
  const order = {
    kind: 'goal',
    name: `issue-${issue}`,
    issue,
    options: { ...toRunOptions(flags), pr: true },
  } as const;
  if (!flags.dryRun) return startRun(project, order, flags);
  const forge = await openForge({ project, env: process.env });
  const prompt = existsSync(workspacePath(project, order.name))
    ? undefined
    : goalOf(await forge.readIssue(issue));
  const preview = await previewGoal({ ...order, prompt, project, env: process.env });
  return flags.json ? printJson(preview) : printGoalPreview(order.name, preview);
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
    const ended = await watchIssues({ ...forgeRequestOf(project, flags), label, jobs, signal });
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
  const result = await interruptible((signal) =>
    followPullRequest({ ...forgeRequestOf(project, flags), name, signal }),
  );
  const { number, state, url } = result.pullRequest;
  process.exitCode = EXIT_CODE_OF[result.outcome];
  if (flags.json)
    printJson({ type: 'follow.finished', time: new Date().toISOString(), name, ...result });
  else if (!flags.quiet) print([`#${number} is ${state}: ${oneLine(url)}`]);
}

function forgeRequestOf(
  project: Project,
  flags: PollFlags,
): Omit<WatchRequest, 'label'> & HostsRuns {
  const { once, interval, maxRounds } = flags;
  return {
    project,
    env: process.env,
    options: toRunOptions(flags),
    once,
    maxRounds,
    openWorkers,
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
        closing: [],
      });
      const onEvent: typeof host.onEvent = (event, state) => {
        view.show(event, state);
        host.onEvent?.(event, state);
      };
      return withListeners(name, { project, config, warn: view.warn }, { ...host, onEvent }, start);
    },
  };
}
