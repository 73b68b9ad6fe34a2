import { goalCommands } from './program/goal-commands.js';
import { pipelineCommands } from './program/pipeline-commands.js';
import { planCommands } from './program/plan-commands.js';
import { start } from './program/start.js';
import { steeringCommands } from './program/steering-commands.js';
import { storeCommands } from './program/store-commands.js';
import { superviseCommands } from './program/supervise-commands.js';
import { toolCommands } from './program/tool-commands.js';
import { workspaceCommands } from './program/workspace-commands.js';

start({
  'Goals:': goalCommands,
  'Plans and pipelines:': { ...planCommands, ...pipelineCommands },
  'An interactive Claude Code:': superviseCommands,
  'Watching and steering:': steeringCommands,
  'Workspaces:': workspaceCommands,
  'Keeping and reusing:': storeCommands,
  'Setting up:': toolCommands,
});
