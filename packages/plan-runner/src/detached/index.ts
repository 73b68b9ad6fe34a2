// The program that `detachRun` starts. It is the only file in this package that may use its
// process's signals and streams.

import { toIterateError } from '@ci/schema';
import { type DetachedAnswer, readHandover } from '../control/detach-run.js';
import { runOrder } from '../control/resume-run.js';

function answer(line: DetachedAnswer): void {
  process.stdout.write(`${JSON.stringify(line)}\n`);
}

const stop = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort());
// The parent process may have exited already, which closes this pipe.
process.stdout.on('error', () => undefined);

try {
  const { project, order } = await readHandover(process.stdin);
  await runOrder(order, {
    project,
    env: process.env,
    signal: stop.signal,
    onEvent(event) {
      if (event.type === 'run.started') answer(event);
    },
  });
} catch (error) {
  const { code, message, hint } = toIterateError(error);
  answer({ type: 'refused', code, message, hint });
}
