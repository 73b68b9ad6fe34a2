import { allCommands } from './program/all-commands.js';
import { start } from './program/start.js';

start(allCommands);
