import { oneLine } from '@ci/files';
import type { Config, RunEvent } from '@ci/schema';
import { describeEvent, type RunState } from '@ci/status/internal';
import { type Project } from '@ci/workspace';
import { revealHiddenChecks } from '@ci/workspace/internal';
import type { OutputFlags } from '../flags/define.js';
import { isTerminal, STDERR, STDOUT } from '../output/descriptor.js';
import {
  chooseColors,
  type Lines,
  print,
  printError,
  printJson,
  printWarnings,
} from '../output/print.js';
import { hintLines, nextLines, summaryLines } from '../output/summary.js';
import { formatEventLine } from './format-event-line.js';

/** Shows a run as it happens. */
export interface View {
  show(event: RunEvent, state: RunState): void;
  /** Shows a problem outside the run itself, such as a notification that could not be sent. */
  warn: (message: string) => void;
  /** Called when the user has asked the run to stop. */
  stopping?(): void;
  close?(): void;
}

interface ViewOptions {
  name: string;
  path: string;
  flags: OutputFlags;
  config: Config;
  /** If the project is given, the summary shows the real commands and output of hidden checks. */
  project?: Project;
  /** Replaces the closing advice and next command. */
  closing?: Lines;
  /**
   * Set when one command hosts several runs. Each line and each JSON event then carries the run's
   * name.
   */
  isShared?: boolean;
  /** Adds a remark under an event. */
  remark?: (event: RunEvent) => string | undefined;
}

/**
 * Chooses the view: JSON, quiet, plain lines for a pipe, or lines above a live status for a
 * terminal.
 */
export async function chooseView(options: ViewOptions): Promise<View> {
  const { flags, config } = options;
  const level = flags.verbose
    ? 'verbose'
    : flags.quiet
      ? 'quiet'
      : (flags.output ?? config.outputLevel);
  if (flags.json)
    return {
      warn,
      show: (event) => printJson(options.isShared ? { ...event, name: options.name } : event),
    };
  if (level === 'quiet') return quietView(options);

  const colors = chooseColors(config.colors);
  const linesFor = (event: RunEvent, run: RunState): Lines => {
    if (event.type === 'run.finished') {
      const { project, path } = options;
      const ended = {
        ...options,
        run: project ? revealHiddenChecks(run, project, path) : run,
        end: event,
      };
      // A command that hosts several runs goes on by itself, so it suggests no next command.
      const closing = options.isShared ? hintLines(ended) : nextLines(ended, colors);
      return ['', ...summaryLines(ended, colors), ...(options.closing ?? closing)];
    }
    const line = describeEvent(event, run);
    const remark = options.remark?.(event);
    return [
      ...(line ? formatEventLine(line, level === 'verbose', colors) : []),
      ...(remark ? [colors.cyan(`    ${remark}`)] : []),
    ];
  };

  // The live status is imported only when needed: its libraries take as long to load as Node takes
  // to start.
  if (isTerminal(STDOUT) && !options.isShared)
    return (await import('./live-status.js')).withLiveStatus(linesFor, colors);
  return {
    warn,
    show(event, state) {
      const lines = linesFor(event, state);
      if (lines.length > 0)
        print(
          options.isShared ? lines.map((it) => it && `${colors.dim(options.name)} ${it}`) : lines,
        );
    },
  };
}

function quietView({ name, path, config }: ViewOptions): View {
  const colors = chooseColors(config.colors, STDERR);
  return {
    warn,
    show(event, run) {
      if (event.type === 'warning') printWarnings([event.message]);
      if (event.type !== 'run.finished' || event.outcome === 'completed') return;
      const next = nextLines({ name, path, run, end: event }, colors).slice(1);
      printError([`${name}: ${event.outcome}. ${oneLine(event.reason)}`, ...next]);
    },
  };
}

function warn(message: string): void {
  printWarnings([message]);
}
