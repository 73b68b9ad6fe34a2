import { oneLine } from '@ci/files';
import { clip, formatDuration, formatUsd } from '@ci/schema';
import { unitOf } from '@ci/schema/internal';
import {
  hasManySteps,
  isSettled,
  nameOf,
  type RunState,
  type StepState,
} from '@ci/status/internal';
import type { Colors } from '../output/print.js';
import { choosePhases, describeWait, MARKS } from '../output/step-lines.js';
import { describeActivity, type StepActivity } from './step-activity.js';

export const FRAME_MS = 100;

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const BAR_WIDTH = 16;
const LONGEST_NAME = 36;

/** All that one frame of the live status is drawn from. */
export interface Scene {
  run: RunState;
  /** By the step's id. */
  activities: Map<string, StepActivity>;
  elapsedMs: number;
  isStopping: boolean;
  /** How many lines it may take. */
  rows: number;
  colors: Colors;
}

export function drawFrame(scene: Scene): string[] {
  return hasManySteps(scene.run) ? planFrame(scene) : goalFrame(scene);
}

function goalFrame(scene: Scene): string[] {
  const { run, colors } = scene;
  const { id = '', attempts = 0, stage, progress } = run.steps[0] ?? {};
  const iteration = attempts + (stage === 'agent' ? 1 : 0);
  const most = run.start?.maxIterations ?? 1;
  const { completed = 0, total = 0 } = progress ?? {};
  // Until the agent has counted its items, the bar shows how much of the iterations is used.
  const bar =
    total > 0
      ? `${drawBar(completed / total, colors)} ${completed}/${total}`
      : drawBar(iteration / most, colors);
  return [
    headline(`Iteration ${iteration}/${most}  ${bar}`, scene),
    colors.dim(`  ${describeHold(scene) ?? describeWork(id, scene)}`),
  ];
}

function planFrame(scene: Scene): string[] {
  const { run, rows, colors } = scene;
  const done = run.steps.filter(isSettled).length;
  const { shown, rest } = choosePhases(run.steps, Math.max(rows - 2, 2));
  const names = shown.map((step) => clip(oneLine(nameOf(step)), LONGEST_NAME));
  const width = Math.max(...names.map((name) => name.length));
  const waitLeft = Date.parse(run.waitingUntil ?? '') - Date.now();
  const wait =
    waitLeft > 0
      ? describeActivity({ text: 'The next agent starts', until: Date.now() + waitLeft })
      : undefined;
  return [
    headline(
      `${done}/${run.steps.length} ${unitOf(run.start?.source)}s  ${drawBar(done / run.steps.length, colors)}`,
      scene,
    ),
    ...shown.map((step, index) => {
      const [mark, color] = MARKS[step.status];
      const icon = step.status === 'running' ? spinner(scene) : colors[color](mark);
      return `  ${icon} ${names[index]?.padEnd(width)}  ${colors.dim(describePhase(step, scene))}`;
    }),
    ...[rest, describeHold(scene) ?? wait].flatMap((line) => (line ? colors.dim(`  ${line}`) : [])),
  ];
}

function describePhase(step: StepState, scene: Scene): string {
  const { run, activities } = scene;
  if (step.status === 'pending' && !activities.has(step.id)) return describeWait(step, run);
  if (step.status === 'running' || step.status === 'pending') return describeWork(step.id, scene);
  return step.status === 'completed' ? 'done' : step.status;
}

function describeWork(id: string, { run, activities }: Scene): string {
  const { job, caller } = run.steps.find((it) => it.id === id) ?? {};
  const worker = job?.reached && caller?.worker;
  return `${worker ? `${oneLine(worker)}: ` : ''}${describeActivity(activities.get(id))}`;
}

function describeHold({ run, isStopping }: Scene): string | undefined {
  if (isStopping) return 'Stopping. Press Ctrl+C again to end it at once.';
  return run.isPaused ? 'Paused. "claude-iterate resume" carries on.' : undefined;
}

function headline(progress: string, scene: Scene): string {
  const elapsed = formatDuration(Math.floor(scene.elapsedMs / 1000) * 1000);
  return `${spinner(scene)} ${progress}  ${elapsed}  ${formatUsd(scene.run.costUsd)} est.`;
}

function spinner({ elapsedMs, colors }: Scene): string {
  return colors.cyan(SPINNER.charAt((elapsedMs / FRAME_MS) % SPINNER.length));
}

function drawBar(share: number, { cyan, dim }: Colors): string {
  const filled = Math.ceil(Math.min(share, 1) * BAR_WIDTH);
  return cyan('█'.repeat(filled)) + dim('░'.repeat(BAR_WIDTH - filled));
}
