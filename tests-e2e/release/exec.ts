import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

export const REPOSITORY = join(import.meta.dirname, '../..');

/** This process's environment, less what `npm run` says about its own job. */
const OWN_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package_|lifecycle_|config_(local_)?prefix$)|^NODE_ENV$/i.test(name),
  ),
);

/** Runs a program, and gives what it printed. If it fails, the error has all its output. */
export async function exec(
  cwd: string,
  [program = '', ...args]: string[],
  env: NodeJS.ProcessEnv = OWN_ENV,
): Promise<string> {
  try {
    return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;
  } catch (error) {
    const { message, stdout } = error as Error & { stdout: string };
    throw new Error(`${message}\n${stdout}`, { cause: error });
  }
}

/** The first TypeScript example of a README. */
export function exampleIn(readme: string): string {
  return /```ts\n([^]*?)```/.exec(readme)?.[1] ?? 'No example';
}
