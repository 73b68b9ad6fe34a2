import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { printedIn } from '@ci/testkit';
import { median, type Row } from './measure.js';
import { bareEnv, CLI, projectWithAgent } from './projects.js';

const FLOOD_BYTES = 100e6;
const IDLE_MS = 20_000;
const TICKS_A_SECOND = 100;

/** Prints each file whose name is written to the pipe `show`. */
const CLIENT =
  '#!/bin/sh\nstty raw -echo\ncat /dev/tty > /dev/null &\nwhile :; do cat "$(cat show)"; done\n';

export async function measureSupervisor(base: string): Promise<Row[]> {
  const root = projectWithAgent(join(base, 'project'), CLIENT);
  const [ready, dialog, turn] = [
    printedIn('ready'),
    printedIn('permission'),
    printedIn('tool-running'),
  ];
  writeFileSync(
    join(root, 'tasks.md'),
    Array.from({ length: 100 }, (_, id) => `- [x] ${id}. A task\n  - A detail\n`).join(''),
  );
  writeFileSync(join(root, 'ready'), ready);
  writeFileSync(join(root, 'dialog'), dialog);
  writeFileSync(join(root, 'flood'), turn.repeat(FLOOD_BYTES / Buffer.byteLength(turn)) + ready);
  await once(spawn('mkfifo', ['show'], { cwd: root }), 'exit');
  const show = (name: string): void => writeFileSync(join(root, 'show'), name);

  const bare = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], {
    env: bareEnv(root),
  });
  const hosted = start(root, '--tasks', 'tasks.md');
  const delays: number[] = [];
  for (let round = 0; round < 22; round++) {
    const seen = hosted.reaches(round % 2 ? 'ready' : 'input-waiting');
    show(round % 2 ? 'ready' : 'dialog');
    delays.push(await seen);
  }
  const ticks = ticksOf(hosted.child);
  await sleep(IDLE_MS);
  const cpu = ((ticksOf(hosted.child) - ticks) / TICKS_A_SECOND / (IDLE_MS / 1000)) * 100;
  const idle = memoryOf(hosted.child, 'VmRSS');

  const began = performance.now();
  show('flood');
  // Opening the pipe waits for the client, which has then printed all.
  await once(spawn('sh', ['-c', 'sleep 0.2; echo dialog > show'], { cwd: root }), 'exit');
  await hosted.reaches('input-waiting');
  const floodMs = performance.now() - began;
  const [resident, own, peak] = ['VmRSS', 'RssAnon', 'VmHWM'].map((it) =>
    memoryOf(hosted.child, it),
  );
  const bareResident = memoryOf(bare, 'VmRSS');
  bare.kill();
  await hosted.stop();

  return [
    {
      name: 'From output to its state, median',
      measured: median(delays.slice(1)),
      limit: 1000,
      unit: ' ms',
    },
    ...(await measureAttaching(root, dialog)),
    { name: 'CPU while idle', measured: cpu, limit: 1, unit: '%' },
    { name: 'Resident, bare Node', measured: bareResident, unit: ' MB' },
    { name: 'Resident, idle', measured: idle, limit: 60, unit: ' MB' },
    { name: 'Resident, after 100 MB of output', measured: resident ?? 0, limit: 60, unit: ' MB' },
    { name: 'Resident, at its peak', measured: peak ?? 0, unit: ' MB' },
    { name: 'Private, after 100 MB of output', measured: own ?? 0, limit: 30, unit: ' MB' },
    { name: 'Taking in those 100 MB', measured: floodMs, unit: ' ms' },
  ];
}

async function measureAttaching(root: string, dialog: string): Promise<Row[]> {
  const log = join(root, 'flood');
  const times: Record<'long' | 'short', number[]> = { long: [], short: [] };
  for (let round = 0; round < 5; round++) {
    for (const [length, file] of [
      ['long', log],
      ['short', 'ready'],
    ] as const) {
      const attached = start(root, 'attach', '--log', file, '--port', '1');
      times[length].push(await attached.reaches('ready'));
      await attached.stop();
    }
  }
  const attached = start(root, 'attach', '--log', log, '--port', '1');
  await attached.reaches('ready');
  appendFileSync(log, dialog);
  const delay = await attached.reaches('input-waiting');
  await attached.stop();
  return [
    { name: 'From a line in a log to its state', measured: delay, limit: 1000, unit: ' ms' },
    {
      name: 'Attaching to a 100 MB log, from the start',
      measured: median(times.long),
      limit: 1000,
      unit: ' ms',
    },
    {
      name: 'The same, against a 5 KB log',
      measured: median(times.long) / median(times.short),
      unit: '×',
    },
  ];
}

function start(
  root: string,
  ...args: string[]
): { child: ChildProcess; reaches(state: string): Promise<number>; stop(): Promise<unknown> } {
  const env = { ...bareEnv(root), CLAUDE_ITERATE_COOLDOWN: '3600' };
  const child = spawn(process.execPath, [CLI, 'supervise', ...args, '--json'], {
    cwd: root,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const lines = createInterface({ input: child.stdout });
  return {
    child,
    /** How long it is until that state is told. */
    reaches(state) {
      const began = performance.now();
      return new Promise((resolve) =>
        lines.on('line', function look(line) {
          if (!line.includes(`"state":"${state}"`)) return;
          lines.off('line', look);
          resolve(performance.now() - began);
        }),
      );
    },
    stop() {
      child.kill();
      return once(child, 'exit');
    },
  };
}

function memoryOf({ pid }: ChildProcess, field: string): number {
  return (
    (Number(
      new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1],
    ) *
      1024) /
    1e6
  );
}

function ticksOf({ pid }: ChildProcess): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8')
    .replace(/^.*\) /, '')
    .split(' ')
    .slice(11);
  return Number(user) + Number(system);
}
