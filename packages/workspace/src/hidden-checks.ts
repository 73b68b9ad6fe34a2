import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digestText, makeFolder, PRIVATE, readJson, writeJson } from '@ci/files';
import { type CheckResult, FORMAT_VERSION, refuseIfNewer } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import type { ProjectPlace } from './project.js';

/** A workspace's hidden checks, and what each last printed. They are kept outside the project, where no agent looks. */
export interface HiddenChecks {
  commands: string[];
  /**
   * Whether the commands were given as an option. If so, later starts keep them, whatever the
   * config says.
   */
  wereGiven: boolean;
  /** The latest output of each check, by command. */
  outputs: Record<string, string>;
}

/**
 * The label that replaces a hidden check's command in the journal, and everywhere else in the
 * project.
 */
export function hiddenCheckLabel(index: number): string {
  return `held-out check ${index + 1}`;
}

export function readHiddenChecks(
  project: ProjectPlace,
  workspacePath: string,
): HiddenChecks | undefined {
  const file = fileOf(project, workspacePath);
  const stored = readJson(file);
  refuseIfNewer(stored, file);
  return stored as HiddenChecks | undefined;
}

/** Stores a workspace's hidden checks, or deletes them if `checks` is undefined. */
export function writeHiddenChecks(
  project: ProjectPlace,
  workspacePath: string,
  checks: HiddenChecks | undefined,
): void {
  const file = fileOf(project, workspacePath);
  if (!checks) return rmSync(file, { force: true });
  makeFolder(dirname(file), 0o700);
  writeJson(file, { v: FORMAT_VERSION, ...checks }, PRIVATE);
}

/** A run's state as the user sees it, with the commands and output of its hidden checks. */
export function revealHiddenChecks(
  run: RunState,
  project: ProjectPlace,
  workspacePath: string,
): RunState {
  const stored = run.start?.hiddenChecks ? readHiddenChecks(project, workspacePath) : undefined;
  if (!stored) return run;
  const commands = new Map(stored.commands.map((it, index) => [hiddenCheckLabel(index), it]));
  const reveal = (label: string): string => commands.get(label) ?? label;
  const revealResult = (result: CheckResult): CheckResult => {
    const command = reveal(result.command);
    return result.isHidden ? { ...result, command, output: stored.outputs[command] ?? '' } : result;
  };
  return {
    ...run,
    flakyChecks: run.flakyChecks?.map(reveal),
    steps: run.steps.map((step) => ({
      ...step,
      checks: step.checks.map(reveal),
      results: step.results.map(revealResult),
    })),
  };
}

function fileOf({ configFiles: [userFile] }: ProjectPlace, workspacePath: string): string {
  return join(dirname(userFile), 'hidden-checks', `${digestText(workspacePath)}.json`);
}
