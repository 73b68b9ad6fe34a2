import { toIterateError } from '@ci/schema';

export interface Finding {
  name:
    | 'Node'
    | 'git'
    | 'config'
    | 'agent'
    | 'isolation'
    | 'sandbox'
    | 'checks'
    | 'forge'
    | 'notify';
  /** The name of the agent that the finding is about. */
  agent?: string;
  status: 'ok' | 'warn' | 'fail';
  detail: string;
  remedy?: string;
}

export async function probe(
  name: Finding['name'],
  describe: () => Promise<string>,
): Promise<Finding> {
  try {
    return { name, status: 'ok', detail: await describe() };
  } catch (error) {
    return failure(name, error);
  }
}

export function failure(name: Finding['name'], error: unknown): Finding {
  const { message, hint } = toIterateError(error);
  return { name, status: 'fail', detail: message, remedy: hint };
}
