import type { Definitions } from './definitions.js';
import { forgeCommands } from './forge-commands.js';
import { goalCommands } from './goal-commands.js';
import { helpCommands } from './help-commands.js';
import { pipelineCommands } from './pipeline-commands.js';
import { planCommands } from './plan-commands.js';
import { steeringCommands } from './steering-commands.js';
import { storeCommands } from './store-commands.js';
import { superviseCommands } from './supervise-commands.js';
import { toolCommands } from './tool-commands.js';
import { workerCommands } from './worker-commands.js';
import { workspaceCommands } from './workspace-commands.js';

/** Every command, under its heading in the help. help.ts lifts a few of them to the top. */
export const allCommands: Record<string, Definitions> = {
  'Watching and steering:': steeringCommands,
  'More ways to run:': {
    ...planCommands,
    ...forgeCommands,
    ...pipelineCommands,
    ...superviseCommands,
    ...workerCommands,
  },
  'Writing and checking a goal:': goalCommands,
  'Workspaces:': workspaceCommands,
  'Keeping and reusing:': storeCommands,
  'Setting up:': { ...toolCommands, ...helpCommands },
};
