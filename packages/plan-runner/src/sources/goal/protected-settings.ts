import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { normalizeTask } from '@ci/backlog/internal';
import { readText, writeAtomic } from '@ci/files';
import { formatStamp } from '@ci/schema';
import type { Workspace } from '@ci/workspace';
import type { ProtectedSettings } from '../../model/job.js';
import type { Goal } from './compile-goal.js';

const INSTRUCTIONS = 'INSTRUCTIONS.md';

/** A goal protects its config and its instructions. */
export function protectedGoalSettings(
  config: ProtectedSettings,
  goal: Goal,
  workspace: Workspace,
): ProtectedSettings {
  const readInstructions = (): string => readText(workspace.getInstructionsPath()) ?? '';

  return {
    replaced: [...config.replaced, ...(goal.isNewTask ? [INSTRUCTIONS] : [])],

    async read(state) {
      const settings = await config.read(state);
      return { ...settings, [INSTRUCTIONS]: JSON.stringify(normalizeTask(readInstructions())) };
    },

    async save() {
      await config.save();
      const earlier = readInstructions();
      if (!goal.isNewTask || earlier === goal.task) return;
      if (earlier.trim() !== '') keepOldGoal(workspace);
      await workspace.writeInstructions(goal.task);
    },
  };
}

/**
 * Moves the previous goal's text and notes to dated files, where they cannot mislead the next
 * goal's agent.
 */
function keepOldGoal(workspace: Workspace): void {
  const dated = (name: string): string =>
    join(workspace.path, `${name}-${formatStamp(Date.now())}.md`);
  copyFileSync(workspace.getInstructionsPath(), dated('INSTRUCTIONS'));
  if (!existsSync(workspace.getTodoPath())) return;
  copyFileSync(workspace.getTodoPath(), dated('TODO'));
  writeAtomic(workspace.getTodoPath(), `# TODO - ${workspace.name}\n`);
}
