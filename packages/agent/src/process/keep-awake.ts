import { spawn } from 'node:child_process';
import { findExecutable } from './find-executable.js';

/** Programs that keep the machine awake for as long as the command after these arguments runs. */
const SLEEP_INHIBITORS = {
  caffeinate: ['-i', '-s'],
  'systemd-inhibit': ['--what=idle:sleep', '--who=claude-iterate', '--why=An agent is working'],
};

/**
 * Keeps the machine from sleeping, if a program for that exists and is permitted. Returns a
 * function that lets it sleep again.
 */
export function keepAwake(env: NodeJS.ProcessEnv): () => void {
  for (const [name, args] of Object.entries(SLEEP_INHIBITORS)) {
    const command = findExecutable(name, { cwd: '/', env });
    if (!command) continue;
    // `cat` ends when its input closes, so the hold cannot outlive this process, however that ends.
    const inhibitor = spawn(command, [...args, 'cat'], {
      cwd: '/',
      env,
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    inhibitor.on('error', () => undefined).unref();
    return () => {
      inhibitor.stdin.destroy();
      inhibitor.kill();
    };
  }
  return () => undefined;
}
