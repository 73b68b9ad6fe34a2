import { mkdirSync, rmSync } from 'node:fs';
import type { AgentResult } from '@ci/agent';
import { oneLine, statIfPresent } from '@ci/files';
import { type Claim, clip, listSome } from '@ci/schema';
import { readStatusFile, type StatusReading } from '@ci/status';
import { workspaceFile } from '@ci/workspace';
import { workPrompt } from '../prompts/work-prompt.js';
import { digestFile, digestText, filesUnder } from './digest.js';
import { reachOf } from './reach.js';
import type { Run } from './run.js';
import type { PlacedStep } from './site.js';

/** Begins the label of the checkpoint that holds an agent's work. */
export const AFTER_AGENT = 'After attempt';

const MOST_FILES = 200;
const MOST_OBSTACLES = 10;
const LONGEST_SUMMARY = 500;
const LARGEST_HASHED_BYTES = 1024 * 1024;

/** What an attempt left in the workspace, as against the project. */
interface Traces extends StatusReading {
  madeHeadway: boolean;
}

/** Runs one fresh agent between two checkpoints, and records what it really did. */
export async function work(run: Run, step: PlacedStep): Promise<void> {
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
  if ([...run.underWay].every((it) => run.stateOf(it).stage)) run.site.whileWaiting(run);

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
export async function closeAbandonedWork(run: Run, step: PlacedStep): Promise<void> {
  if (run.stateOf(step).stage !== 'agent') return;
  await report(run, step, {
    from: await step.checkpoints.orOpening(run.stateOf(step).checkpoint),
    result: { ending: { kind: 'interrupted' }, costUsd: null, text: '', denials: [] },
    traces: { madeHeadway: false },
  });
}

async function report(
  run: Run,
  step: PlacedStep,
  { from, result, traces }: { from: string; result: AgentResult; traces: Traces },
): Promise<void> {
  const { recorder } = run;
  const attempt = run.stateOf(step).attempts + 1;
  const checkpoint = await step.checkpoints.take(`${AFTER_AGENT} ${attempt} of ${step.id}`);
  const files = (await step.checkpoints.changes({ from, to: checkpoint })).map(({ path }) => path);
  const { claim, problem, madeHeadway } = traces;
  const { source } = run.job;
  const isWork = (path: string): boolean => source.kind === 'goal' || path !== source.file;
  const brief = (text: string): string => clip(oneLine(recorder.clean(text)), LONGEST_SUMMARY);
  const denials = result.denials
    .slice(0, MOST_OBSTACLES)
    .map((it) => ({ ...it, call: brief(it.call) }));

  recorder.record({
    type: 'agent.finished',
    step: step.id,
    attempt,
    ending: result.ending,
    costUsd: result.costUsd,
    claim: claim && essentials(claim, brief),
    claimProblem: problem,
    summary: brief(claim?.summary ?? (result.ending.kind === 'finished' ? result.text : '')),
    denials,
    files: files.slice(0, MOST_FILES),
    fileCount: files.length,
    worked: claim?.worked !== false && (files.some(isWork) || madeHeadway),
    checkpoint,
  });
  if (problem) recorder.warn(`The agent's status file does not count: ${problem}`, step);
  if (denials.length > 0)
    recorder.warn(
      `Denied: ${listSome(
        denials.map((it) => it.call),
        3,
      )}`,
      step,
    );
}

function essentials(
  { complete, progress, worked, blockers }: Claim,
  brief: (text: string) => string,
): Claim {
  return {
    complete,
    worked,
    progress: progress && { completed: progress.completed, total: progress.total },
    blockers: blockers?.slice(0, MOST_OBSTACLES).map(brief).filter(Boolean),
  };
}

/** Marks how the status file, TODO.md and working/ stand, and gives a way to see what became of them. */
function watchTraces(run: Run, step: PlacedStep): () => Traces {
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

function digestScratch({ todoFile, workingDir }: PlacedStep): string {
  const files = [todoFile, ...filesUnder(workingDir)];
  const stamps = files.map((path) => {
    const { size = 0, mtimeMs } = statIfPresent(path) ?? {};
    return `${path} ${size > LARGEST_HASHED_BYTES ? mtimeMs : digestFile(path)}`;
  });
  return digestText(stamps.join('\n'));
}
