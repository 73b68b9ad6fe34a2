import type { Definitions } from './definitions.js';
import { forgeCommands } from './forge-commands.js';
import { goalCommands } from './goal-commands.js';
import { pipelineCommands } from './pipeline-commands.js';
import { planCommands } from './plan-commands.js';
import { steeringCommands } from './steering-commands.js';
import { storeCommands } from './store-commands.js';
import { superviseCommands } from './supervise-commands.js';
import { toolCommands } from './tool-commands.js';
import { workerCommands } from './worker-commands.js';
import { workspaceCommands } from './workspace-commands.js';

/** Every command, under its heading in the help. */
export const allCommands: Record<string, Definitions> = {
  'Goals:': goalCommands,
  'Plans and pipelines:': { ...planCommands, ...pipelineCommands },
  'Issues and pull requests:': forgeCommands,
  'Other machines:': workerCommands,
  'An interactive Claude Code:': superviseCommands,
  'Watching and steering:': steeringCommands,
  'Workspaces:': workspaceCommands,
  'Keeping and reusing:': storeCommands,
  'Setting up:': toolCommands,
};
