import { start } from './program/start.js';
import { workspaceCommands } from './program/workspace-commands.js';

// The commands that people and scripts call most get a small bundle of their own.
start({ 'Workspaces:': workspaceCommands });
