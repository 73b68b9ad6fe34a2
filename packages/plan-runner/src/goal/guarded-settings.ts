import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText, writeAtomic } from '@ci/files';
import { type ConfigLayer, formatStamp, type RunOptions } from '@ci/schema';
import { readProject, type Workspace, workspaceConfig } from '@ci/workspace';
import type { GuardedSettings } from '../engine/job.js';
import { essenceOf, type Goal, type GoalRequest } from './resolve-goal.js';

/** The options that a workspace keeps in its own config, so that later starts need not repeat them. */
const REMEMBERED = ['checks', 'protect', 'allow'] as const;

const INSTRUCTIONS = 'INSTRUCTIONS.md';

export function guardedSettings(
  { project, options = {} }: GoalRequest,
  goal: Goal,
  workspace: Workspace,
): GuardedSettings {
  const given = REMEMBERED.filter((key) => options[key] !== undefined);
  const readInstructions = (): string => readText(workspace.getInstructionsPath()) ?? '';

  return {
    replaced: [...given, ...(goal.isNewTask ? [INSTRUCTIONS] : [])],

    async read() {
      const config = workspaceConfig(readProject(project), await workspace.getMetadata());
      return {
        ...Object.fromEntries(REMEMBERED.map((key) => [key, JSON.stringify(config[key])])),
        workspacesDir: JSON.stringify(config.workspacesDir),
        'claude.command': JSON.stringify(config.claude.command),
        'claude.args': JSON.stringify(config.claude.args),
        'verification.autoVerify': String(config.verification.autoVerify),
        [INSTRUCTIONS]: JSON.stringify(essenceOf(readInstructions())),
      };
    },

    async save() {
      if (given.length > 0) await workspace.updateConfig(remembered(options));
      const earlier = readInstructions();
      if (!goal.isNewTask || earlier === goal.task) return;
      if (earlier.trim() !== '') shelveOldGoal(workspace);
      await workspace.writeInstructions(goal.task);
    },
  };
}

/** Keeps the last goal's text and notes under dated names, where they cannot mislead the next. */
function shelveOldGoal(workspace: Workspace): void {
  const dated = (name: string): string =>
    join(workspace.path, `${name}-${formatStamp(Date.now())}.md`);
  copyFileSync(workspace.getInstructionsPath(), dated('INSTRUCTIONS'));
  if (!existsSync(workspace.getTodoPath())) return;
  copyFileSync(workspace.getTodoPath(), dated('TODO'));
  writeAtomic(workspace.getTodoPath(), `# TODO - ${workspace.name}\n`);
}

/** Those of the options that a workspace keeps. */
export function remembered({ checks, protect, allow }: RunOptions): ConfigLayer {
  return { checks, protect, allow };
}
