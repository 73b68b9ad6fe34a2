import { spawnSync } from 'node:child_process';

/** Whether bubblewrap is installed, and permitted to run. */
export function hasBubblewrap(): boolean {
  const env = { PATH: '/usr/local/bin:/usr/bin:/bin' };
  return (
    spawnSync('bwrap', ['--bind', '/', '/', '--unshare-pid', '--proc', '/proc', 'true'], { env })
      .status === 0
  );
}

/** Whether `--sandbox` has all that it needs. */
export function hasSandbox(): boolean {
  return hasBubblewrap() && spawnSync('socat', ['-V']).status === 0;
}
