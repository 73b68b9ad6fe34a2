import { prepareRun } from '@ci/plan-runner';
import { control } from '@ci/recovery';
import { describeDelivery } from '@ci/report/internal';
import { IterateError, isRecord } from '@ci/schema';
import {
  openWorkspace,
  type Project,
  pauseRun,
  tellRun,
  unpauseRun,
  type Workspace,
} from '@ci/workspace';
import { readSnapshot, supervisorPath } from '@ci/workspace/internal';
import { detachInCli } from '../watch/detach.js';
import { stopWithJobs } from '../watch/execute-order.js';

/** Performs the action that the page has requested on a workspace or a supervisor. For a note, it says what became of that. */
export async function steer(project: Project, asked: unknown): Promise<{ message?: string }> {
  const done = await perform(project, asked);
  return typeof done === 'string' ? { message: done } : {};
}

async function perform(project: Project, asked: unknown): Promise<unknown> {
  const {
    workspace,
    supervisor,
    action,
    text: words,
    now,
    step,
    isFeedback,
  } = isRecord(asked) ? asked : {};
  if (typeof supervisor === 'string') {
    const folder = supervisorPath(project, supervisor);
    if (action === 'stop') return control(folder, { command: 'stop' });
    if (action === 'tell' && typeof words === 'string')
      return control(folder, { command: 'send', text: words });
  } else if (typeof workspace === 'string') {
    const opened = await openWorkspace(project, workspace);
    if (action === 'pause') return pauseRun(opened);
    if (action === 'stop') return stopWithJobs(opened);
    if (action === 'resume') return resume(project, opened);
    if (action === 'tell' && typeof words === 'string') {
      const options = {
        now: now === true,
        isFeedback: isFeedback === true,
        step: typeof step === 'string' ? step : undefined,
      };
      return describeDelivery(readSnapshot(opened), tellRun(opened, words, options));
    }
  }
  throw new IterateError('USAGE', 'There is no such action', {
    hint: 'Name a workspace or a supervisor, and tell, pause, resume or stop.',
  });
}

/** A run that has ended is started in the background, so that it outlives the dashboard. */
async function resume(project: Project, workspace: Workspace): Promise<unknown> {
  if (readSnapshot(workspace).pid !== undefined) return unpauseRun(workspace);
  return detachInCli(await prepareRun({ project, name: workspace.name, env: process.env }));
}
