import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { gitProject, type Script, type TempProject } from '@ci/testkit';
import { onTestFinished } from 'vitest';

/** The build in the checkout, unless install.sh names an installed copy. */
export const CLI =
  process.env.CLAUDE_ITERATE_UNDER_TEST ??
  join(import.meta.dirname, '../apps/cli/dist/claude-iterate.cjs');

export interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Started {
  child: ChildProcessWithoutNullStreams;
  /** What it has printed so far. */
  stdout: () => string;
  ended: Promise<Ended>;
}

/** Starts the built CLI in the project, with the project's environment and no other. */
export function start(project: TempProject, args: string[], input = ''): Started {
  const child = spawn(process.execPath, [CLI, ...args], { cwd: project.root, env: project.env });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text: string) => {
      output[stream] += text;
    });
  }
  child.stdin.end(input);
  const ended = once(child, 'close').then(() => ({ code: child.exitCode, ...output }));
  onTestFinished(async () => {
    if (child.kill()) await once(child, 'exit');
  });
  return { child, stdout: () => output.stdout, ended };
}

export function cli(project: TempProject, ...args: string[]): Promise<Ended> {
  return start(project, args).ended;
}

/** Runs a command with `--json`, and parses each line that it prints. */
export async function cliJson(project: TempProject, ...args: string[]): Promise<unknown[]> {
  const { stdout } = await cli(project, ...args, '--json');
  return stdout
    .trimEnd()
    .split('\n')
    .map((line): unknown => JSON.parse(line));
}

/** A project with a scripted stand-in, whose workspace `task` is stopped when the test ends. */
export function steerableProject(script: Script): TempProject {
  const project = gitProject({ answer: 'wrong' });
  project.script(script);
  onTestFinished(async () => {
    await cli(project, 'stop', 'task');
  });
  return project;
}
