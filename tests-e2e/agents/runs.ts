import type { EventOf, RunEvent } from '@ci/schema';
import { type FileTree, gitProject, type TempProject } from '@ci/testkit';
import { cli, type Ended } from '../cli.js';
import type { Move, Talk } from './model.js';

export const CHECK = 'sh check.sh';
export const GOAL = ['run', 'task', '--prompt', 'Write the answer', '--check', CHECK, '--no-delay'];

export interface Played extends Ended {
  of<Type extends RunEvent['type']>(this: void, type: Type): EventOf<Type>[];
}

/** A project whose check passes once the file `answer` holds "right". */
export function unansweredProject(files: FileTree = {}): TempProject {
  return gitProject({ 'check.sh': 'grep right answer\n', ...files });
}

export async function play(project: TempProject, ...args: string[]): Promise<Played> {
  const ended = await cli(project, ...args, '--json');
  const events = ended.stdout
    .split('\n')
    .flatMap((line) => (line ? (JSON.parse(line) as RunEvent) : []));
  const of = <Type extends RunEvent['type']>(type: Type): EventOf<Type>[] =>
    events.filter((it): it is EventOf<Type> => it.type === type);
  return { ...ended, of };
}

/** Like a real model, these know where they work, and where to claim, only from the prompt. */
export function create(talk: Talk, name: string, content: string): Move {
  return { file: pathFor(talk, name), content };
}

/** A file in the folder that the prompt names. */
export function pathFor({ prompt }: Talk, name: string): string {
  return `${/\b(?:run|unattended,|only|another agent) in (\/.*)/.exec(prompt)?.[1]}/${name}`;
}

export function claim({ prompt }: Talk): Move {
  return { file: /^\/.*\.status\.json$/m.exec(prompt)?.[0] ?? '', content: '{"complete": true}' };
}

/** Does the goal, or as a reviewer passes it. */
export function succeeds(talk: Talk): Move[] {
  return talk.role === 'reviewer'
    ? [{ verdict: 'pass' }]
    : [create(talk, 'answer', 'right'), claim(talk)];
}
