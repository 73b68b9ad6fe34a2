import { oneLine } from '@ci/files';
import { clip, formatDuration, formatUsd } from '@ci/schema';
import { RUN_KINDS } from '@ci/schema/internal';
import {
  hasManySteps,
  isSettled,
  nameOf,
  type RunState,
  type StepState,
  sourceOfRun,
} from '@ci/status/internal';
import type { Colors } from '../output/print.js';
import { choosePhases, describeWait, MARKS } from '../output/step-lines.js';
import { describeActivity, type StepActivity } from './step-activity.js';

export const FRAME_MS = 100;

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const BAR_WIDTH = 16;
const MAX_NAME_LENGTH = 36;

/** Everything that is needed to draw one frame of the live status. */
interface FrameData {
  run: RunState;
  /** What each step is doing, by the step's id. */
  activities: Map<string, StepActivity>;
  elapsedMs: number;
  isStopping: boolean;
  /** The number of lines that the frame may take. */
  rows: number;
  colors: Colors;
}

export function drawFrame(frame: FrameData): string[] {
  return hasManySteps(frame.run) ? planFrame(frame) : goalFrame(frame);
}

function goalFrame(frame: FrameData): string[] {
  const { run, colors } = frame;
  const { id = '', attempts = 0, stage, progress } = run.steps[0] ?? {};
  const iteration = attempts + (stage === 'agent' ? 1 : 0);
  const maxIterations = run.start?.maxIterations ?? 1;
  const { completed = 0, total = 0 } = progress ?? {};
  // Until the agent reports a total, the bar shows the share of the iterations that has been used.
  const bar =
    total > 0
      ? `${drawBar(completed / total, colors)} ${completed}/${total}`
      : drawBar(iteration / maxIterations, colors);
  return [
    headline(`Iteration ${iteration}/${maxIterations}  ${bar}`, frame),
    colors.dim(`  ${describeStopOrPause(frame) ?? describeWork(id, frame)}`),
  ];
}

function planFrame(frame: FrameData): string[] {
  const { run, rows, colors } = frame;
  const done = run.steps.filter(isSettled).length;
  const { shown, rest } = choosePhases(run.steps, Math.max(rows - 2, 2));
  const names = shown.map((step) => clip(oneLine(nameOf(step)), MAX_NAME_LENGTH));
  const width = Math.max(...names.map((name) => name.length));
  const waitLeft = Date.parse(run.waitingUntil ?? '') - Date.now();
  const wait =
    waitLeft > 0
      ? describeActivity({ text: 'The next agent starts', until: Date.now() + waitLeft })
      : undefined;
  return [
    headline(
      `${done}/${run.steps.length} ${RUN_KINDS[sourceOfRun(run).kind].step}s  ${drawBar(done / run.steps.length, colors)}`,
      frame,
    ),
    ...shown.map((step, index) => {
      const [mark, color] = MARKS[step.status];
      const icon = step.status === 'running' ? spinner(frame) : colors[color](mark);
      return `  ${icon} ${names[index]?.padEnd(width)}  ${colors.dim(describePhase(step, frame))}`;
    }),
    ...[rest, describeStopOrPause(frame) ?? wait].flatMap((line) =>
      line ? colors.dim(`  ${line}`) : [],
    ),
  ];
}

function describePhase(step: StepState, frame: FrameData): string {
  const { run, activities } = frame;
  if (step.status === 'pending' && !activities.has(step.id)) return describeWait(step, run);
  if (step.status === 'running' || step.status === 'pending') return describeWork(step.id, frame);
  return step.status === 'completed' ? 'done' : step.status;
}

function describeWork(id: string, { run, activities }: FrameData): string {
  const { job, caller } = run.steps.find((it) => it.id === id) ?? {};
  const worker = job?.reached && caller?.worker;
  return `${worker ? `${oneLine(worker)}: ` : ''}${describeActivity(activities.get(id))}`;
}

function describeStopOrPause({ run, isStopping }: FrameData): string | undefined {
  if (isStopping) return 'Stopping. Press Ctrl+C again to end it at once.';
  return run.isPaused ? 'Paused. "claude-iterate resume" carries on.' : undefined;
}

function headline(progress: string, frame: FrameData): string {
  const elapsed = formatDuration(Math.floor(frame.elapsedMs / 1000) * 1000);
  return `${spinner(frame)} ${progress}  ${elapsed}  ${formatUsd(frame.run.costUsd)} est.`;
}

function spinner({ elapsedMs, colors }: FrameData): string {
  return colors.cyan(SPINNER.charAt((elapsedMs / FRAME_MS) % SPINNER.length));
}

function drawBar(share: number, { cyan, dim }: Colors): string {
  const filled = Math.ceil(Math.min(share, 1) * BAR_WIDTH);
  return cyan('█'.repeat(filled)) + dim('░'.repeat(BAR_WIDTH - filled));
}
