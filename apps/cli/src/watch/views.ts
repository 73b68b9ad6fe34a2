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
import { nextLines, summaryLines } from '../output/summary.js';
import { paint } from './paint.js';

/** Shows a run as it happens. */
export interface View {
  show(event: RunEvent, state: RunState): void;
  /** Something went wrong beside the run, such as a notification. */
  warn: (message: string) => void;
  /** The user has asked it to stop. */
  stopping?(): void;
  close?(): void;
}

interface ViewOptions {
  name: string;
  path: string;
  flags: OutputFlags;
  config: Config;
  /** With it, the summary shows hidden checks as they are. */
  project?: Project;
  /** Replaces the closing advice and next command. */
  closing?: Lines;
  /** Set where one command hosts several runs. Each line then begins with the run's name, and each event has it. */
  isShared?: boolean;
  /** Adds a remark under an event. */
  remark?: (event: RunEvent) => string | undefined;
}

/** JSON, silence, plain lines for a pipe, or those lines over a live status for a terminal. */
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
      const subject = {
        ...options,
        run: project ? revealHiddenChecks(run, project, path) : run,
        end: event,
      };
      return [
        '',
        ...summaryLines(subject, colors),
        ...(options.closing ?? nextLines(subject, colors)),
      ];
    }
    const line = describeEvent(event, run);
    const remark = options.remark?.(event);
    return [
      ...(line ? paint(line, level === 'verbose', colors) : []),
      ...(remark ? [colors.cyan(`    ${remark}`)] : []),
    ];
  };

  // Its libraries take as long to load as Node does to start.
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
