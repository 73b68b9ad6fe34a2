import { accessSync, constants, existsSync, rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { makeFolder, oneLine, readText, writeAtomic } from '@ci/files';
import { clip, formatTime, IterateError, type RunEvent } from '@ci/schema';
import { nameOf, type RunState, type StepState, sourceOfRun } from '@ci/status/internal';
import { workspaceFile } from '@ci/workspace/internal';

export const PROGRESS_HEADING = /^\s*# Progress for (.+)/;
export const SIGNATURE =
  '<!-- claude-iterate writes this from its journal. Edits are not read. -->';

const ICONS = { completed: '✅', in_progress: '🔄', pending: '⏳', failed: '❌', skipped: '⏭️' };

type Status = keyof typeof ICONS;

const STATUSES: Record<StepState['status'], Status> = {
  completed: 'completed',
  skipped: 'skipped',
  running: 'in_progress',
  pending: 'pending',
  interrupted: 'pending',
  limit: 'pending',
  error: 'failed',
  failed: 'failed',
  stalled: 'failed',
  blocked: 'failed',
};

/** Where a plan's progress is kept. `progress` is relative to the project. */
export function progressPath(root: string, workspacePath: string, progress?: string): string {
  return progress ? resolve(root, progress) : workspaceFile(workspacePath, 'progress');
}

/** Refuses a path for the progress file that cannot be written, or that holds something else. */
export function checkProgressPath(path: string): void {
  let folder = dirname(path);
  while (!existsSync(folder)) folder = dirname(folder);
  accessSync(`${folder}/.`, constants.W_OK);
  const text = readText(path) ?? '';
  if (text.trim() === '' || PROGRESS_HEADING.test(text)) return;
  throw new IterateError(
    'FILE_EXISTS',
    `${path} is not a progress file, and would be overwritten`,
    {
      hint: 'Give --progress another path, or move that file.',
    },
  );
}

// Each write formats every phase, so in a large plan the pause between writes grows with the number
// of phases.
const MS_PER_PHASE = 5;
const FEW_PHASES = 50;

const CHANGES_PROGRESS = new Set<RunEvent['type']>([
  'run.started',
  'attempt.started',
  'attempt.finished',
  'step.finished',
  'step.postponed',
  'run.finished',
]);

/** Gives a listener that keeps the file up to date during one start. */
export function progressWriter(
  path: string,
  workspacePath: string,
): (event: RunEvent, state: RunState) => void {
  let timer: NodeJS.Timeout | undefined;
  let latest: RunState | undefined;
  function write(): void {
    clearTimeout(timer);
    timer = undefined;
    try {
      const usual = workspaceFile(workspacePath, 'progress');
      if (path !== usual) rmSync(usual, { force: true });
      if (latest) writeProgress(path, latest);
    } catch {
      // The file is only for display. If the disk is full, the next write to the journal ends the run.
    }
  }
  return ({ type }, state) => {
    if (!CHANGES_PROGRESS.has(type)) return;
    const [isFirst, isLast] = [!latest, type === 'run.finished'];
    latest = state;
    if (isFirst || isLast || state.steps.length <= FEW_PHASES) write();
    else timer ??= setTimeout(write, MS_PER_PHASE * state.steps.length).unref();
  };
}

/** Writes the progress of a plan's run, in claudeloop's layout. */
export function writeProgress(path: string, state: RunState): void {
  // Only the folder of `--progress` is created. A workspace that was deleted during the run must
  // not come back.
  if (sourceOfRun(state).progress) makeFolder(dirname(path));
  writeAtomic(path, formatProgress(state), undefined, { durable: false });
}

function formatProgress({ start, steps }: RunState): string {
  const count = (status: Status): number =>
    steps.filter((it) => STATUSES[it.status] === status).length;
  const marks = new Map(steps.map((it) => [it.id, `${it.label} ${ICONS[STATUSES[it.status]]}`]));
  const lines = [
    `# Progress for ${sourceOfRun({ start }).file ?? ''}`,
    `Last updated: ${formatTime(Date.now())}`,
    '',
    '## Status Summary',
    `- Total phases: ${steps.length}`,
    `- Completed: ${count('completed')}`,
    `- In progress: ${count('in_progress')}`,
    `- Pending: ${count('pending')}`,
    `- Failed: ${count('failed')}`,
    ...(count('skipped') > 0 ? [`- Skipped: ${count('skipped')}`] : []),
    '',
    '## Phase Details',
    ...steps.flatMap((step) => ['', ...phaseLines(step, marks)]),
    '',
    SIGNATURE,
  ];
  return `${lines.join('\n')}\n`;
}

function phaseLines(step: StepState, marks: Map<string, string>): string[] {
  const { begunAt, doneAt, attempts, dependsOn, landed, reason, work } = step;
  const status = STATUSES[step.status];
  const isDone = status === 'completed';
  return [
    `### ${ICONS[status]} ${nameOf(step)}`,
    `Status: ${status}`,
    begunAt && `Started: ${formatTime(begunAt)}`,
    isDone && doneAt && `Completed: ${formatTime(doneAt)}`,
    attempts > 0 && `Attempts: ${attempts}`,
    dependsOn.length > 0 && `Depends on: ${dependsOn.map((id) => marks.get(id)).join(' ')}`,
    isDone && landed && `Commit: ${landed.commit.slice(0, 7)}`,
    isDone && work?.summary && `Summary: ${work.summary}`,
    status === 'failed' && reason && `Reason: ${clip(reason, 500)}`,
  ].flatMap((line) => (line ? oneLine(line) : []));
}
