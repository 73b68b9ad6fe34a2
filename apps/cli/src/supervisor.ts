import { start } from './program/start.js';
import { superviseCommands } from './program/supervise-commands.js';

// A supervisor stays all night, so it gets a bundle of its own, with nothing else to hold in memory.
start({ 'Supervising:': superviseCommands });
