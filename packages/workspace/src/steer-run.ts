import { IterateError, listSome } from '@ci/schema';
import { type StepState, sourceOfRun } from '@ci/status/internal';
import { readSnapshot } from './snapshot.js';
import { FEEDBACK, leaveNote, newNoteId, request, withdraw } from './steering.js';
import type { Workspace } from './workspace.js';

/** Whom a note is for, and when. */
export interface TellOptions {
  /** The id of the one step that is to get the note. */
  step?: string;
  /** Whether the agents that are at work are restarted with it. */
  now?: boolean;
  /** Whether the note is about a plan's result, so that no phase gets it, and it becomes a step of its own. */
  isFeedback?: boolean;
}

/**
 * Leaves a note for the steps that are blocked and for every later agent, or else for one step. Returns its id.
 * @throws IterateError if there is no such step, or no agent that could read the note.
 */
export function tellRun(workspace: Workspace, text: string, options: TellOptions = {}): string {
  const { step, now, isFeedback } = options;
  const { run, pid } = readSnapshot(workspace);
  const steps = run?.steps ?? [];
  const named = step === undefined ? undefined : findStep(steps, step, workspace.name);
  if (named ? named.isCommand : steps.length > 0 && steps.every((it) => it.isCommand))
    throw new IterateError(
      'NO_AGENT',
      `No note was left: ${named ? `the step ${named.id} runs a command` : `'${workspace.name}' runs only commands`}, so no agent would read it`,
      { hint: 'To change what a command does, edit the pipeline, and give --from-step.' },
    );
  const addressee =
    named?.key ?? (isFeedback && sourceOfRun(run).kind === 'plan' ? FEEDBACK : undefined);
  const id = newNoteId({ addressee, isUrgent: now && pid !== undefined });
  leaveNote(workspace, text, id);
  return id;
}

function findStep(steps: StepState[], given: string, name: string): StepState {
  const wanted = given.trim().toLowerCase();
  const step =
    steps.find(({ id }) => id === given) ??
    steps.find(({ id, label }) => [id, label].some((it) => it?.toLowerCase() === wanted));
  if (step) return step;
  const ids = steps.map(({ id }) => id);
  throw new IterateError('INVALID_OPTION', `'${name}' has no step '${given}'`, {
    hint:
      ids.length > 0
        ? `Give --step one of: ${listSome(ids, 30)}`
        : 'It has not begun. Leave out --step, or start it first.',
  });
}

/**
 * Pauses a live run once its running agents have finished.
 * @throws IterateError if the workspace is not running.
 */
export function pauseRun(workspace: Workspace): void {
  const { name, pid } = readSnapshot(workspace);
  if (pid === undefined) {
    throw new IterateError('NOT_RUNNING', `Workspace '${name}' is not running`, {
      hint: `See how it stands: claude-iterate show ${name}`,
    });
  }
  request(workspace, 'pause');
}

/** Lets a paused run carry on. To resume a run that has ended, run it again instead. */
export function unpauseRun(workspace: Workspace): void {
  withdraw(workspace, 'pause');
}
