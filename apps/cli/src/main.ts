import { allCommands } from './program/all-commands.js';
import { DETACHED } from './program/detached.js';
import { start } from './program/start.js';

if (process.argv[2] === DETACHED) void import('./watch/detach.js').then((it) => it.runDetached());
else start(allCommands);
