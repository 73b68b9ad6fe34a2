import { existsSync, readFileSync } from 'node:fs';
import type { JournalEvent } from '@ci/schema';
import {
  type FileTree,
  gitProject,
  plainProject,
  type Script,
  type TempProject,
  tempFolder,
  until,
} from '@ci/testkit';
import { onTestFinished } from 'vitest';
import { type Started, start } from '../cli.js';
import { type RedisServer, startRedis } from './redis.js';

type Worker = Started & { machine: TempProject };

/** A project, a Redis and a bare remote. Each worker has a home of its own, and shares no folder but that remote. */
export interface Cluster {
  project: TempProject;
  redis: RedisServer;
  remote: string;
  flags: string[];
  addWorker(
    this: void,
    name: string,
    script: Script | TempProject,
    ...flags: string[]
  ): Promise<Worker>;
  events(this: void, workspace?: string): JournalEvent[];
}

export async function startCluster(
  files: FileTree = {},
  settings?: (port: number) => string[],
): Promise<Cluster> {
  const redis = await startRedis(tempFolder(), settings);
  onTestFinished(redis.kill);
  const project = gitProject({ answer: 'wrong\n', ...files });
  const remote = tempFolder();
  project.git('init', '--bare', remote);
  const flags = ['--queue', redis.url, '--remote', remote, '--lease', '5s'];
  return {
    project,
    redis,
    remote,
    flags: [...flags, '--retry-delay', '10ms'],
    async addWorker(name, script, ...more) {
      const machine = 'root' in script ? script : plainProject();
      if (!('root' in script)) machine.script(script);
      const worker = start(machine, ['worker', '--name', name, ...flags, ...more]);
      onTestFinished(() => void worker.child.kill('SIGCONT'));
      await until(() => worker.stdout().includes('takes jobs'));
      return { ...worker, machine };
    },
    events(workspace = 'task') {
      const path = project.path(`claude-iterate/workspaces/${workspace}/events.jsonl`);
      const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
      return lines.map((line) => JSON.parse(line) as JournalEvent);
    },
  };
}

/** Independent phases, each with a check for a file of its own. */
export function planOf(count: number): string {
  const phase = (id: number): string =>
    `## Phase ${id}: Part ${id}\n\nMake part-${id}.\n\n**Check:** \`test -f part-${id}\`\n`;
  return Array.from({ length: count }, (_, index) => phase(index + 1)).join('\n');
}

export const GOAL = [
  'run',
  'task',
  '--prompt',
  'Mend it',
  '--check',
  'grep right answer',
  '--no-delay',
];
export const PLAN = ['plan', 'run', '--independent'];

export const fixes = { write: { answer: 'right\n' }, claim: { complete: true } };
export const hangs = { result: null, hang: true };
