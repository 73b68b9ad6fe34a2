import { mkdirSync, rmSync } from 'node:fs';
import type { AgentResult } from '@ci/agent';
import { statIfPresent } from '@ci/files/internal';
import { readStatusFile, type StatusReading } from '@ci/status';
import { workspaceFile } from '@ci/workspace/internal';
import { workPrompt } from '../prompts/work-prompt.js';
import { digestFile, digestText, filesUnder } from './digest.js';
import { reachOf } from './reach.js';
import { ABANDONED, recordWork } from './report.js';
import type { Run } from './run.js';
import { findSecretFiles } from './secret-files.js';
import type { TrackedStep } from './site.js';

/** Begins the label of the checkpoint that holds an agent's work. */
export const AFTER_AGENT = 'After attempt';

const LARGEST_HASHED_BYTES = 1024 * 1024;

/** What an attempt left in the workspace, as against the project. */
interface Traces extends StatusReading {
  madeHeadway: boolean;
}

/** Runs one fresh agent between two checkpoints, and records what it really did. */
export async function work(run: Run, step: TrackedStep): Promise<undefined> {
  const { workspace, settings, recorder } = run;
  const attempt = run.stateOf(step).attempts + 1;
  mkdirSync(step.workingDir, { recursive: true });
  const readTraces = watchTraces(run, step);
  await step.guard.noteUsersFiles();
  const checkpoint = await step.checkpoints.take(`Before attempt ${attempt} of ${step.id}`);
  // Nothing is awaited from here to the call, so no note can slip in unseen.
  run.steering.look();
  const prompt = workPrompt(run, step);
  recorder.record({ type: 'attempt.started', step: step.id, attempt, checkpoint });
  if ([...run.underWay].every((it) => run.stateOf(it).stage)) run.site.whileWaiting?.(run);

  const result = await run.callAgent(step, attempt, {
    prompt,
    access: {
      kind: 'edit',
      ...reachOf(run, step),
      commands: run.checksOf(step),
      rules: settings.allow,
      readOnlyFiles: [
        workspaceFile(workspace.path, 'journal'),
        workspaceFile(workspace.path, 'metadata'),
        `${workspaceFile(workspace.path, 'notes')}/**`,
      ],
      skipPermissions: settings.skipPermissions,
    },
  });
  await report(run, step, { from: checkpoint, result, traces: readTraces() });
  await step.guard.inspect(step);
}

/** Closes the step's attempt if its runner died. Its changes are kept, and it costs no attempt. */
export async function closeAbandonedWork(run: Run, step: TrackedStep): Promise<void> {
  if (run.stateOf(step).stage !== 'agent') return;
  await report(run, step, {
    from: await step.checkpoints.orOpening(run.stateOf(step).checkpoint),
    result: ABANDONED,
    traces: { madeHeadway: false },
  });
}

async function report(
  run: Run,
  step: TrackedStep,
  { from, result, traces }: { from: string; result: AgentResult; traces: Traces },
): Promise<void> {
  const attempt = run.stateOf(step).attempts + 1;
  const checkpoint = await step.checkpoints.take(`${AFTER_AGENT} ${attempt} of ${step.id}`);
  const files = (await step.checkpoints.changes({ from, to: checkpoint })).map(({ path }) => path);
  const { source } = run.job;
  const isWork = (path: string): boolean => source.kind === 'goal' || path !== source.file;
  const worked = traces.claim?.worked !== false && (files.some(isWork) || traces.madeHeadway);
  const secretFiles = await findSecretFiles(
    step.checkpoints,
    { from, to: checkpoint },
    { files, env: run.env },
  );
  recordWork(run, step, result, { ...traces, files, secretFiles, worked, checkpoint });
}

/** Marks how the status file, TODO.md and working/ stand, and gives a way to see what became of them. */
function watchTraces(run: Run, step: TrackedStep): () => Traces {
  const { statusFile } = step;
  const { claim: earlier, problem } = readStatusFile(statusFile);
  // Touching the file, or editing another field of it, must not revive an old claim.
  if (earlier?.complete || problem) rmSync(statusFile, { force: true, recursive: true });
  const progress = earlier?.progress ?? run.stateOf(step).progress;
  const statusBefore = stampOf(statusFile);
  const scratchBefore = digestScratch(step);

  return () => {
    const reading = stampOf(statusFile) === statusBefore ? {} : readStatusFile(statusFile);
    const rose = (reading.claim?.progress?.completed ?? 0) > (progress?.completed ?? 0);
    return { ...reading, madeHeadway: rose || digestScratch(step) !== scratchBefore };
  };
}

// The content is part of it, because some disks keep time only to the second.
function stampOf(path: string): string {
  const stats = statIfPresent(path);
  return `${stats?.ino} ${stats?.mtimeMs} ${digestFile(path)}`;
}

function digestScratch({ todoFile, workingDir }: TrackedStep): string {
  const files = [todoFile, ...filesUnder(workingDir)];
  const stamps = files.map((path) => {
    const { size = 0, mtimeMs } = statIfPresent(path) ?? {};
    return `${path} ${size > LARGEST_HASHED_BYTES ? mtimeMs : digestFile(path)}`;
  });
  return digestText(stamps.join('\n'));
}
