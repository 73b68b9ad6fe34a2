import { spawn } from 'node:child_process';
import { findExecutable } from './find-executable.js';

/** Each keeps the machine awake for as long as the command after these arguments runs. */
const HOLDERS = {
  caffeinate: ['-i', '-s'],
  'systemd-inhibit': ['--what=idle:sleep', '--who=claude-iterate', '--why=An agent is working'],
};

/** Keeps the machine from sleeping, where a program for that exists and is permitted. Gives a way to let go. */
export function keepAwake(env: NodeJS.ProcessEnv): () => void {
  for (const [name, args] of Object.entries(HOLDERS)) {
    const command = findExecutable(name, { cwd: '/', env });
    if (!command) continue;
    // `cat` ends when its input closes, so the hold cannot outlive this process, however that ends.
    const holder = spawn(command, [...args, 'cat'], {
      cwd: '/',
      env,
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    holder.on('error', () => undefined).unref();
    return () => {
      holder.stdin.destroy();
      holder.kill();
    };
  }
  return () => undefined;
}
