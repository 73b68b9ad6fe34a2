import { setTimeout as sleep } from 'node:timers/promises';
import type { EventOf } from '@ci/schema';
import { readActivity } from '@ci/status/internal';
import type { Project } from '@ci/workspace';
import { readSnapshot, workspaceFile, workspacePath } from '@ci/workspace/internal';
import { EXIT_CODE_OF } from '../exit-codes.js';
import { chooseColors, print } from '../output/print.js';
import { nextLines, summaryLines } from '../output/summary.js';

const PATIENCE_MS = 20_000;
const POLL_MS = 100;

/**
 * Stays with a detached run until its agent has answered, because a bad sign-in shows only at the
 * first call. If the run ends first, its summary and its exit code become this command's.
 */
export async function awaitFirstAnswer(
  project: Project,
  { name, time }: EventOf<'run.started'>,
): Promise<void> {
  const path = workspacePath(project, name);
  const colors = chooseColors(project.config.colors);
  print([colors.dim("  Waiting for the agent's first answer. Ctrl+C leaves the run going.")]);

  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const { run } = readSnapshot({ name, path });
    if (run?.end) {
      const ended = { name, path, run, end: run.end };
      process.exitCode = EXIT_CODE_OF[run.end.outcome];
      return print(['', ...summaryLines(ended, colors), ...nextLines(ended, colors)]);
    }
    // Words alone are no answer, since a client reports a refused key in words too.
    const activity = readActivity(workspaceFile(path, 'activity'));
    if (activity.some((it) => it.kind === 'tool' && it.time >= time))
      return print([`${colors.green('✓')} The agent is at work.`]);
  }
  print([colors.yellow('! No agent has answered yet. Watch the log until one has.')]);
}
