import { isatty } from 'node:tty';
import { isInForeground } from '@ci/files/internal';
import { detect, type PreparedRun, preview, saveDetection } from '@ci/plan-runner';
import { takes } from '@ci/schema/internal';
import { readRunState } from '@ci/status/internal';
import { openProject, type Project } from '@ci/workspace';
import { workspaceFile, workspacePath } from '@ci/workspace/internal';
import { EXIT_CODE_OF } from '../exit-codes.js';
import { ask } from '../output/confirm.js';
import { STDERR } from '../output/descriptor.js';
import { describeSaved, detectionLines } from '../output/detection.js';
import { chooseColors, printError } from '../output/print.js';

const ANSWER_TIMEOUT_S = 30;

/**
 * On a first start with no check, asks the user whether to use the detected settings. If they
 * agree, saves the settings and returns the project with its new config.
 */
export async function offerDetection(
  project: Project,
  prepare: (project: Project) => Promise<PreparedRun>,
): Promise<Project> {
  if (!isatty(0) || !isatty(2)) return project;
  // Starting the run hits the same error, and reports it.
  const prepared = await prepare(project).catch(() => undefined);
  if (!prepared || !(await isFirstWithoutCheck(prepared))) return project;
  const { sandbox, skipPermissions } = prepared.order.options ?? {};
  const found = await detect({
    project,
    env: process.env,
    sandbox: sandbox !== false && !skipPermissions,
  });
  if (found.checks.length === 0 || !isInForeground()) return project;

  printError([
    'No check is set, so nothing would prove the work. This was found in the project:',
    '',
    ...detectionLines(found, chooseColors(project.config.colors, STDERR)),
    '',
  ]);
  const timeout = AbortSignal.timeout(ANSWER_TIMEOUT_S * 1000);
  const answer = await ask(
    `Use it, and save it in the project's config? (no after ${ANSWER_TIMEOUT_S}s) [Y/n] `,
    timeout,
  );
  if (answer === undefined && !timeout.aborted) {
    printError(['']);
    process.exit(EXIT_CODE_OF.interrupted);
  }
  if (!/^(y|yes|)$/i.test(answer ?? 'no')) return project;
  printError([describeSaved(await saveDetection(project, found), project.configFiles[1]), '']);
  return openProject({ cwd: process.cwd(), env: process.env });
}

async function isFirstWithoutCheck(prepared: PreparedRun): Promise<boolean> {
  const {
    project,
    order,
    settings: { checks, auto },
  } = prepared;
  const isDecided = [checks.source, auto.source].includes('option') || auto.value;
  if (isDecided || !takes(order.kind, 'auto')) return false;
  if (readRunState(workspaceFile(workspacePath(project, order.name), 'journal'))?.start)
    return false;
  const { steps, hiddenChecks } = await preview(prepared);
  return !hiddenChecks && steps.every((it) => it.checks.length === 0);
}
