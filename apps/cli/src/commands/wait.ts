import { setTimeout as sleep } from 'node:timers/promises';
import { lockHolder } from '@ci/files';
import { IterateError, toMs } from '@ci/schema';
import { workspaceFile, workspacePath } from '@ci/workspace/internal';
import { currentProject } from '../current-project.js';
import { EXIT_CODE_OF } from '../exit-codes.js';
import type { OutputFlags } from '../flags/define.js';
import { chooseColors, print, printJson } from '../output/print.js';
import { readStanding, standingJson, standingLines } from '../output/standing.js';

const POLL_MS = 50;

/** The run's lock is watched, and not its journal, since a runner that dies writes no last event. */
export async function wait(
  name: string,
  { timeout, json }: OutputFlags & { timeout?: string },
): Promise<void> {
  const project = currentProject();
  const lock = workspaceFile(workspacePath(project, name), 'runLock');
  const deadline = Date.now() + (timeout === undefined ? Number.POSITIVE_INFINITY : toMs(timeout));
  const isLive = (): boolean => lockHolder(lock) !== undefined;
  while (isLive() && Date.now() < deadline) await sleep(POLL_MS);
  const hasTimedOut = isLive();

  const standing = readStanding(project, name);
  const { run } = standing;
  if (!run?.begun && !hasTimedOut)
    throw new IterateError('NOT_RUNNING', `Workspace '${name}' has no run to wait for`, {
      hint: `See how to start it: claude-iterate show ${name}`,
    });
  process.exitCode = EXIT_CODE_OF[hasTimedOut ? 'limit' : (run?.end?.outcome ?? 'error')];
  if (json) return printJson(standingJson(standing));
  print([
    hasTimedOut && `${name} has not ended within ${timeout}, and goes on.`,
    ...standingLines(standing, chooseColors(project.config.colors)),
  ]);
}
