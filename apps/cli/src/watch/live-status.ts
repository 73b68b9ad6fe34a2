import { oneLine } from '@ci/files';
import { clip, formatDuration, formatUsd, type Progress, type RunEvent } from '@ci/schema';
import type { RunState } from '@ci/status';
import truncate from 'cli-truncate';
import { createLogUpdate } from 'log-update';
import { type Colors, type Lines, print, printWarnings } from '../output/print.js';
import type { View } from './views.js';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const BAR_WIDTH = 16;

interface Moment {
  iteration: number;
  doing: string;
  /** When a pause ends. */
  until?: number;
  progress?: Progress;
}

/** Prints each event's lines above a status that is redrawn in place. */
export function withLiveStatus(
  linesFor: (event: RunEvent, state: RunState) => Lines,
  colors: Colors,
): View {
  // The cursor stays visible, so there is nothing to restore however the process ends.
  const status = createLogUpdate(process.stdout, { showCursor: true });
  // A terminal that has hung up fails every write. SIGHUP ends the run.
  process.stdout.on('error', () => undefined);
  const began = Date.now();
  let moment: Moment = { iteration: 0, doing: 'Starting' };
  let latest: RunState | undefined;
  let isStopping = false;
  const timer = setInterval(draw, FRAME_MS).unref();

  function draw(): void {
    if (!latest) return;
    const doing = isStopping
      ? 'Stopping. Press Ctrl+C again to end it at once.'
      : describeDoing(moment);
    const lines = [headline(moment, latest, Date.now() - began, colors), colors.dim(`  ${doing}`)];
    status(lines.map((line) => truncate(line, (process.stdout.columns || 80) - 1)).join('\n'));
  }

  function close(): void {
    clearInterval(timer);
    if (latest) status.clear();
    latest = undefined;
  }

  return {
    show(event, state) {
      moment = advance(moment, event, state);
      latest = state;
      const lines = linesFor(event, state);
      if (lines.length === 0) return;
      status.clear();
      print(lines);
      if (event.type === 'run.finished') close();
      else draw();
    },
    warn(message) {
      if (latest) status.clear();
      printWarnings([message]);
    },
    stopping() {
      isStopping = true;
    },
    close,
  };
}

function advance(
  moment: Moment,
  event: RunEvent,
  { steps: [step], waitingUntil }: RunState,
): Moment {
  switch (event.type) {
    case 'run.started':
      return { ...moment, iteration: step?.attempts ?? 0, progress: step?.progress };
    case 'attempt.started':
      return {
        ...moment,
        iteration: event.attempt,
        doing: 'The agent is working',
        until: undefined,
      };
    case 'activity':
      return event.kind === 'tool' ? { ...moment, doing: event.text } : moment;
    case 'check.started':
      return { ...moment, doing: `Checking: ${event.command}` };
    case 'agent.finished':
      return { ...moment, progress: event.claim?.progress ?? moment.progress };
    case 'run.paused':
      return { ...moment, doing: 'Paused. "claude-iterate resume" carries on.', until: undefined };
    case 'run.resumed':
      return {
        ...moment,
        doing: 'Trying again',
        until: waitingUntil ? Date.parse(waitingUntil) : undefined,
      };
    case 'review.started':
      return { ...moment, doing: 'The reviewer is reading the work', until: undefined };
    case 'attempt.finished': {
      const { decision } = event;
      if (!('until' in decision)) return moment;
      const doing = decision.kind === 'continue' ? 'Next iteration' : 'Trying again';
      return { ...moment, doing, until: Date.parse(decision.until) };
    }
    default:
      return moment;
  }
}

function headline(
  { iteration, progress }: Moment,
  state: RunState,
  elapsedMs: number,
  colors: Colors,
): string {
  const { completed = 0, total = 0 } = progress ?? {};
  // Until the agent has counted its items, the bar shows how much of the iterations is used.
  const share = total > 0 ? completed / total : iteration / (state.start?.maxIterations ?? 1);
  const filled = Math.ceil(Math.min(share, 1) * BAR_WIDTH);
  const bar = colors.cyan('█'.repeat(filled)) + colors.dim('░'.repeat(BAR_WIDTH - filled));
  return [
    `${colors.cyan(SPINNER.charAt((elapsedMs / FRAME_MS) % SPINNER.length))} Iteration ${iteration}/${state.start?.maxIterations}`,
    total > 0 ? `${bar} ${completed}/${total}` : bar,
    formatDuration(Math.floor(elapsedMs / 1000) * 1000),
    `${formatUsd(state.costUsd)} est.`,
  ].join('  ');
}

function describeDoing({ doing, until }: Moment): string {
  if (until === undefined) return clip(oneLine(doing), 300);
  return `${doing} in ${formatDuration(Math.ceil((until - Date.now()) / 1000) * 1000)}`;
}
