import type { RunEvent } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import truncate from 'cli-truncate';
import { createLogUpdate } from 'log-update';
import { type Colors, type Lines, print, printWarnings } from '../output/print.js';
import { drawFrame, FRAME_MS } from './frames.js';
import { activityAfter, type StepActivity } from './step-activity.js';
import type { View } from './views.js';

/** Rows that the status leaves to the lines above it. */
const RESERVED_ROWS = 6;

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
  const activities = new Map<string, StepActivity>();
  let latest: RunState | undefined;
  let isStopping = false;
  const timer = setInterval(draw, FRAME_MS).unref();

  function draw(): void {
    if (!latest) return;
    const rows = (process.stdout.rows || 24) - RESERVED_ROWS;
    const lines = drawFrame({
      run: latest,
      activities,
      elapsedMs: Date.now() - began,
      isStopping,
      rows,
      colors,
    });
    status(lines.map((line) => truncate(line, (process.stdout.columns || 80) - 1)).join('\n'));
  }

  function close(): void {
    clearInterval(timer);
    if (latest) status.clear();
    latest = undefined;
  }

  return {
    show(event, state) {
      const activity = activityAfter(event);
      if (activity && 'step' in event) activities.set(event.step ?? '', activity);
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
