import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { normalizeTask } from '@ci/backlog/internal';
import { readText, writeAtomic } from '@ci/files';
import { formatStamp } from '@ci/schema';
import type { Workspace } from '@ci/workspace';
import { workspaceFile } from '@ci/workspace/internal';
import type { ProtectedSource } from '../../model/compiled.js';
import type { Goal } from './compile-goal.js';

const INSTRUCTIONS = 'INSTRUCTIONS.md';

/** A goal protects its instructions. */
export function protectedInstructions({ path, task, isNewTask }: Goal): ProtectedSource {
  const readInstructions = (): string => readText(workspaceFile(path, 'instructions')) ?? '';
  return {
    replaced: isNewTask ? [INSTRUCTIONS] : [],
    read: () => ({ [INSTRUCTIONS]: JSON.stringify(normalizeTask(readInstructions())) }),
    async save(workspace) {
      const earlier = readInstructions();
      if (!isNewTask || earlier === task) return;
      if (earlier.trim() !== '') keepOldGoal(workspace);
      await workspace.writeInstructions(task);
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
