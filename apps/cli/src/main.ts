import { allCommands } from './program/all-commands.js';
import { DETACHED } from './program/detached.js';
import { buildProgram, start } from './program/start.js';

if (process.argv[2] === DETACHED) void import('./watch/detach.js').then((it) => it.runDetached());
// The completion scripts call `complete -- <words>`.
else if (process.argv[2] === 'complete' && process.argv[3] === '--')
  void import('./commands/completion.js').then((it) =>
    it.complete(buildProgram(allCommands), process.argv.slice(4)),
  );
else start(allCommands);
