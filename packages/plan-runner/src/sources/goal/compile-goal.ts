import { join } from 'node:path';
import { normalizeTask } from '@ci/backlog/internal';
import { digestText, oneLine } from '@ci/files';
import type { Step } from '@ci/schema/internal';
import { readStatusFile } from '@ci/status';
import { workspaceFile } from '@ci/workspace/internal';
import { basePolicy, type Start } from '../resolve-start.js';
import { findReasonToSearchOn } from './choose-measure.js';

/** A goal with its workspace, config and options merged. */
export interface Goal extends Start {
  task: string;
  /** Whether `task` is a prompt that INSTRUCTIONS.md does not hold yet. */
  isNewTask: boolean;
  /**
   * A digest of the prompt that began the run. That prompt still resumes the run after the
   * instructions have been edited.
   */
  promptDigest?: string;
}

const WORDS = { subject: 'goal', ends: 'run', unit: 'iteration', Unit: 'Iteration' };

/** A goal as the engine's one step. */
export function compileGoal(name: string, goal: Goal): Step {
  const { path, task, isNewTask, metadata, settings, run } = goal;
  const statusFile = workspaceFile(path, 'status');
  const workingDir = workspaceFile(path, 'working');
  const { measure } = settings;
  const claimed = readStatusFile(statusFile).claim?.complete === true;
  const digest = digestText(normalizeTask(task));
  const isEdited = run?.steps.some((step) => step.key === 'goal' && step.digest !== digest);
  return {
    id: 'goal',
    key: 'goal',
    title: titleOf(task),
    dependsOn: [],
    checks: [...settings.checks, ...Object.keys(settings.hiddenChecks)],
    digest,
    measure,
    imported: {
      attempts: metadata.executionIterations,
      done: metadata.status === 'completed' && claimed && !isNewTask && !measure,
    },
    task,
    policy: {
      ...basePolicy(settings),
      doneWhen: 'claim',
      evidence: settings.evidence,
      waitsForBaseline: true,
      hasUntrustedTitle: true,
      words: { attempt: 'iteration', task: 'INSTRUCTIONS.md' },
    },
    briefing: {
      template: 'goal',
      view: {
        ...WORDS,
        measure: measure && {
          command: measure.command,
          target: measure.target?.toString(),
          Better: measure.direction === 'minimize' ? 'Lower' : 'Higher',
        },
      },
    },
    redo: isEdited ? 'the instructions changed' : findReasonToSearchOn(settings, run),
    folder: workingDir,
    statusFile,
    todoFile: workspaceFile(path, 'todo'),
    workingDir,
    verdictFile: {
      path: join(path, settings.verification.reportFilename),
      title: `Verification of ${name}`,
    },
  };
}

/**
 * A goal's title: the first line that says more than `# Task`. It is cut between words, since half
 * of a secret would not be redacted.
 */
function titleOf(task: string): string {
  const line = oneLine(
    /[^\s#].{0,200}/.exec(task.replace(/^\s*#+ *\S+ *\r?\n(?=\s*\S)/, ''))?.[0] ?? '',
  );
  return line.length > 100 ? `${line.slice(0, 100).replace(/ ?\S*$/, '')}…` : line;
}
