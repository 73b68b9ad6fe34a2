import { execFileSync } from 'node:child_process';
import { randomBytes, randomInt, randomUUID } from 'node:crypto';
import { linkSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { medians, type Row } from './measure.js';
import { cli, peakMemory } from './projects.js';

const ROUNDS = 5;
const FILE_BYTES = 10_000_000;

/** Times `clean` beside `tar czf` on 100 MB, and compares its memory there with that on 1 GB. */
export async function measureClean(root: string): Promise<Row[]> {
  mkdirSync(root);
  writeFileSync(join(root, 'log'), logText());
  writeFileSync(join(root, 'noise'), randomBytes(FILE_BYTES));
  const fill = (name: string, megabytes: number): string => {
    cli(root, 'init', name);
    const folder = join(root, 'claude-iterate/workspaces', name);
    for (let index = 0; index < (megabytes * 1e6) / FILE_BYTES; index += 1) {
      linkSync(join(root, index % 2 === 0 ? 'log' : 'noise'), join(folder, `working/${index}`));
    }
    return folder;
  };

  const folders = Array.from({ length: ROUNDS }, (_, round) => fill(`task-${round}`, 100));
  const times = await medians(ROUNDS, {
    // The files are hard links, to spare the disk. Without this flag tar would read each only once.
    tar: (round) =>
      execFileSync('tar', ['--hard-dereference', '-czf', join(root, 'tar.tgz'), '.'], {
        cwd: folders[round],
      }),
    clean: (round) => cli(root, 'clean', `task-${round}`, '--force'),
  });

  const memoryFor = (megabytes: number): number => {
    rmSync(join(root, 'claude-iterate/archive'), { recursive: true });
    fill('large', megabytes);
    return peakMemory(root, 'clean', 'large', '--force');
  };
  const small = memoryFor(100);
  return [
    { name: '100 MB, against tar czf', measured: times.clean / times.tar, limit: 0.5, unit: '×' },
    { name: '100 MB', measured: times.clean, limit: 2000, unit: ' ms' },
    { name: 'Peak memory for 100 MB', measured: small, unit: ' MB' },
    { name: 'Peak memory for 1 GB, against that', measured: memoryFor(1000) / small, unit: '×' },
  ];
}

function logText(): string {
  const tools = ['Read', 'Edit', 'Bash npm test --', 'Grep', 'Write'];
  let text = '';
  for (let second = 0; text.length < FILE_BYTES; second += randomInt(5)) {
    const call = `${tools[randomInt(tools.length)]} src/module-${randomInt(200)}/file-${randomInt(50)}.ts`;
    text += `${new Date(second * 1000).toISOString()} ${call} took ${randomInt(900)} ms, request ${randomUUID().slice(0, 8)}\n`;
  }
  return text.slice(0, FILE_BYTES);
}
