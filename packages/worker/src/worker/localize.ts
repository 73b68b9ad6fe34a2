import { resolve } from 'node:path';
import { isWithin } from '@ci/files';
import { IterateError } from '@ci/schema';
import type { Order } from '../protocol/order.js';

/**
 * Returns the order with the coordinator's folders replaced by the worker's.
 * @throws IterateError if one of the step's files would lie outside the worker's workspace.
 */
export function localize(order: Order, own: { workspace: string; project: string }): Order {
  const local = JSON.parse(JSON.stringify(order), (key, value: unknown) => {
    if (key === 'CLAUDE_ITERATE_PROJECT') return own.project;
    const isPath = /^(CLAUDE_ITERATE_\w+|folder|statusFile|todoFile|workingDir)$/.test(key);
    return isPath && typeof value === 'string' && isWithin(value, order.run.workspace)
      ? own.workspace + value.slice(order.run.workspace.length)
      : value;
  }) as Order;
  if (local.kind === 'check') return local;
  const { folder, statusFile, todoFile, workingDir } = local.spec.step;
  const stray = [folder, statusFile, todoFile, workingDir].find(
    (it) => !isWithin(resolve(it), own.workspace),
  );
  if (stray !== undefined) throw invalidJob(`${stray} is outside its workspace`);
  return local;
}

export function invalidJob(problem: string): IterateError {
  return new IterateError('INVALID_JOB', `The job is refused: ${problem}`, {
    hint: 'Install the same release on every machine, and check who can write to Redis.',
  });
}
