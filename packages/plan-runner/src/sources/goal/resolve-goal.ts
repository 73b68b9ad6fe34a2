import { normalizeTask } from '@ci/backlog/internal';
import { digestText, readText, refuseIfTooLong } from '@ci/files';
import { IterateError } from '@ci/schema';
import { isDone, type RunState } from '@ci/status/internal';
import { workspaceFile } from '@ci/workspace/internal';
import type { Compiled } from '../../model/compiled.js';
import { vetAgents } from '../agents/vet-agents.js';
import { hintAtChecks } from '../auto.js';
import { type Start, type StartRequest } from '../resolve-start.js';
import { describeGoal } from './choose-measure.js';
import { compileGoal, type Goal } from './compile-goal.js';
import { protectedInstructions } from './protected-settings.js';

/** Which goal to run, and how. */
export interface GoalRequest extends StartRequest {
  /** The goal. It creates the workspace if that is missing, and becomes its INSTRUCTIONS.md. */
  prompt?: string;
}

/** Turns a goal into the engine's one step, and throws if it cannot run. It writes nothing. */
export function resolveGoal(request: GoalRequest, start: Start): Compiled {
  const { name, options = {} } = request;
  const { path, config, run } = start;
  const hasTask = readText(workspaceFile(path, 'instructions'))?.trim();
  const prompt = request.prompt ?? (hasTask ? undefined : describeGoal(options));
  const verify = start.sourced.verify.value ?? config.verification.autoVerify;
  const settings = { ...start.settings, verify };
  const kind = run?.start?.source.kind ?? 'goal';
  if (kind !== 'goal' && (run?.begun || prompt === undefined)) {
    throw new IterateError('DIFFERENT_KIND', `Workspace '${name}' runs a ${kind}, not a goal`, {
      hint: `Carry it on with "claude-iterate resume ${name}", or name a workspace of a goal.`,
    });
  }

  const goal = { ...start, settings, ...chooseTask(name, path, prompt, run) };
  const step = compileGoal(name, goal);
  const warnings = vetAgents([step], goal);
  if (step.checks.length === 0 && !settings.verify) {
    warnings.push(
      "There is no check and no review, so the result will rest on the agent's word. Add --check.",
    );
  }
  warnings.push(...hintAtChecks(request, [step]));
  if (options.verify && run && isDone(run) && !run.steps.every((step) => step.verdict)) {
    warnings.push(
      '--verify does not reopen a run that is done. Reset it to have its work reviewed.',
    );
  }
  return {
    source: { kind: 'goal' },
    steps: [step],
    settings,
    warnings,
    task: goal.task,
    promptDigest: goal.promptDigest,
    ownFiles: [],
    sourceFiles: [],
    protects: protectedInstructions(goal),
    describe: (common) => common,
  };
}

function chooseTask(
  name: string,
  path: string,
  prompt: string | undefined,
  run: RunState | undefined,
): Pick<Goal, 'task' | 'isNewTask' | 'promptDigest'> {
  const file = workspaceFile(path, 'instructions');
  const written = readText(file) ?? '';
  const asWritten = { task: written, isNewTask: false, promptDigest: run?.start?.promptDigest };
  if (prompt === undefined) {
    if (written.trim() !== '') return asWritten;
    throw new IterateError('NO_INSTRUCTIONS', `Workspace '${name}' has no instructions`, {
      hint: `Write them with "claude-iterate setup ${name}", or give them with: claude-iterate run ${name} --prompt "…"`,
    });
  }

  refuseIfTooLong(Buffer.byteLength(prompt), 'The prompt');
  if (prompt.trim() === '') {
    throw new IterateError('NO_INSTRUCTIONS', 'The prompt is empty', {
      hint: 'Say what is to be done, as in --prompt "Make the tests pass".',
    });
  }
  const promptDigest = digestText(normalizeTask(prompt));
  const isSame =
    normalizeTask(prompt) === normalizeTask(written) || promptDigest === asWritten.promptDigest;
  if (written.trim() !== '' && isSame) return { ...asWritten, promptDigest };
  const wasReset = run?.start !== undefined && !run.begun;
  if (written.trim() === '' || wasReset) return { task: prompt, isNewTask: true, promptDigest };

  const startOver = run ? `, or start over with: claude-iterate reset ${name}` : '';
  throw new IterateError('DIFFERENT_PROMPT', `Workspace '${name}' already has a different prompt`, {
    hint: `Leave out --prompt to carry on. For a new goal, use another name, edit ${file}${startOver}`,
  });
}
