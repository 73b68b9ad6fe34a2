#!/usr/bin/env node
import { buildProgram } from './program.js';
import { reportFailure } from './report-failure.js';

// A reader that has gone away, as after `| head`, is no reason for a stack trace.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

const program = buildProgram();
program.parseAsync().catch((error: unknown) => {
  process.exitCode = reportFailure(error, {
    command: program.args[0],
    json: process.argv.includes('--json'),
  });
});
