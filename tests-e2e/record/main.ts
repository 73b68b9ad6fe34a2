// Records the pinned client, against a scripted API, into the fixtures of @ci/recovery: npm run record [-- scene]
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawn } from 'node-pty';
import { Emulator } from '../../packages/recovery/src/detect/emulator.js';
import { loopbackEnv, type Move, scriptedApi } from '../../packages/testkit/src/scripted-api.js';
import { onboardedState, PINNED_CLIENT } from '../pinned-client.js';
import { SCENES, type Scene } from './scenes.js';

const FOLDER = join(import.meta.dirname, '../../packages/recovery/test/recordings');
const PAUSE_MS = 400;
const PATIENCE_MS = 15_000;

mkdirSync(FOLDER, { recursive: true });
const wanted = process.argv.slice(2);
for (const [name, scene] of Object.entries(SCENES)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  writeFileSync(join(FOLDER, `${name}.cast`), await record(scene));
  process.stdout.write(`${name}\n`);
}

async function record({ beats, size = { cols: 90, rows: 28 }, ...scene }: Scene): Promise<string> {
  let move: Move = { say: 'Done.' };
  const api = await scriptedApi(({ latest }) => (latest.isResult ? { say: 'Done.' } : move));
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'recording-')));
  const cwd = join(home, 'project');
  const env = { HOME: home, PATH: '/usr/bin:/bin', TZ: 'UTC', ...loopbackEnv(api), ...scene.env };
  mkdirSync(cwd);
  writeFileSync(join(home, '.claude.json'), onboardedState(scene.isUntrusted ? '' : cwd, env));

  const args = [
    '--model',
    'claude-sonnet-4-5',
    '--permission-mode',
    'manual',
    ...(scene.args ?? []),
  ];
  const given = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined));
  const client = spawn(PINNED_CLIENT, args, { ...size, cwd, env: given, name: 'xterm-256color' });
  const exited = new Promise((resolve) => client.onExit(resolve));
  const began = Date.now();
  const events: [number, string, string][] = [];
  function send(data: string): void {
    if (!scene.hasReports && data.includes('7501')) return;
    events.push([(Date.now() - began) / 1000, 'i', data]);
    client.write(data);
  }
  const emulator = new Emulator(size, { onReport: () => undefined, onReply: send });
  client.onData((data) => {
    events.push([(Date.now() - began) / 1000, 'o', data]);
    emulator.write(data, () => undefined);
  });

  try {
    for (const beat of beats) {
      if ('model' in beat) move = beat.model;
      if ('keys' in beat) send(beat.keys);
      if ('until' in beat) await waitFor(beat.until, () => emulator.read().lines.join('\n'));
      if (!('model' in beat)) await sleep(PAUSE_MS);
    }
    const header = {
      version: 2,
      width: size.cols,
      height: size.rows,
      duration: (Date.now() - began) / 1000,
    };
    return [header, ...events].map((it) => `${JSON.stringify(it)}\n`).join('');
  } finally {
    client.kill('SIGTERM');
    await exited;
    await api.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function waitFor(pattern: RegExp, screen: () => string): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!pattern.test(screen())) {
    if (Date.now() > deadline) throw new Error(`${String(pattern)} never showed:\n${screen()}`);
    await sleep(50);
  }
}
