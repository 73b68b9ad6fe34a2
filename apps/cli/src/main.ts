import { buildProgram } from './program/build.js';
import { reportFailure } from './report-failure.js';

const program = buildProgram(process.argv[2]);
program.parseAsync().catch((error: unknown) => {
  process.exitCode = reportFailure(error, {
    command: program.args[0],
    json: process.argv.includes('--json'),
  });
});
