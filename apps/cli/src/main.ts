import { buildProgram } from './program.js';
import { reportFailure } from './report-failure.js';

const program = buildProgram();
program.parseAsync().catch((error: unknown) => {
  process.exitCode = reportFailure(error, {
    command: program.args[0],
    json: process.argv.includes('--json'),
  });
});
