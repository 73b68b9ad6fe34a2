import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { digestText, readText, refuseIfTooLong } from '@ci/files';
import { IterateError } from '@ci/schema';
import { pipelineRuns, type StepState } from '@ci/status/internal';
import { workspaceFile } from '@ci/workspace/internal';
import { invalidOption } from '../model/invalid-option.js';
import type { Start } from '../sources/resolve-start.js';
import { NAME, NAME_HELP } from './read/paths.js';

export interface RunChoice {
  /**
   * What `{{ input }}` stands for. A run stores its input, so with `pipelineId` or `fromStep` this
   * may be left out.
   */
  input?: string;
  /** The run to carry on, or the id of a new one. By default an unfinished run with the same input is carried on. */
  pipelineId?: string;
  /** This step and those that depend on it run, done or not. */
  fromStep?: string;
}

export interface ChosenRun {
  pipelineId: string;
  input: string;
  inputDigest: string;
  /** The folder in the workspace that holds the run's input, artifacts and reports. */
  store: string;
  /** The run's steps as its last start left them. A new run has none. */
  known: StepState[];
}

export const INPUT_FILE = 'input.txt';

/** Chooses which of a workspace's runs a start resumes, or a new one. It writes nothing. */
export function chooseRun(
  { input, pipelineId, fromStep }: RunChoice,
  { path, run }: Start,
): ChosenRun {
  if (pipelineId !== undefined && !NAME.test(pipelineId))
    throw invalidOption(`'${pipelineId}' cannot be a pipeline id`, NAME_HELP);
  refuseIfTooLong(Buffer.byteLength(input ?? ''), 'The input');
  const inputDigest = digestText(input ?? '');
  const runs = pipelineRuns(run);
  const alike = runs.find(
    ({ source }) => source.inputDigest === inputDigest || (fromStep && input === undefined),
  );
  const isOpen =
    fromStep !== undefined || alike?.steps.some(({ status }) => status !== 'completed');
  const found = pipelineId
    ? runs.find(({ source }) => source.pipelineId === pipelineId)
    : isOpen
      ? alike
      : undefined;

  const id = found?.source.pipelineId ?? pipelineId ?? randomBytes(4).toString('hex');
  const store = join(workspaceFile(path, 'runs'), id);
  if (!found) return { pipelineId: id, input: input ?? '', inputDigest, store, known: [] };
  if (input !== undefined && found.source.inputDigest !== inputDigest) {
    throw new IterateError('DIFFERENT_PROMPT', `The run ${id} has a different input`, {
      hint: 'Leave out --input to carry it on, or leave out --pipeline-id for a new run.',
    });
  }
  const kept = input ?? readText(join(store, INPUT_FILE)) ?? '';
  return {
    pipelineId: id,
    input: kept,
    inputDigest: found.source.inputDigest,
    store,
    known: found.steps,
  };
}
