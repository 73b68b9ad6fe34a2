import { start } from './program/start.js';
import { superviseCommands } from './program/supervise-commands.js';

// A supervisor runs all night, so it has a small bundle of its own to keep its memory use low.
start({ 'Supervising:': superviseCommands });
