import { mkdtempSync, readFileSync, rmSync, statSync, watch, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { listFolder } from '@ci/files';
import { shellJoin } from '@ci/schema';
import { HOOKS } from '../detect/signals.js';

export interface HookSpool {
  folder: string;
  /** For the client's `--settings`. */
  settingsFile: string;
  /** Reports the hooks that have run and have not been reported yet. */
  drain(): void;
  close(): void;
}

export const SPOOL_PREFIX = 'claude-iterate-hooks-';

/**
 * Sets up hooks that each write their JSON to a file in a private folder. Unlike an http hook, this
 * misses no event, puts no token on a command line, and never holds up the client. `withUsers`
 * merges in the user's own settings.
 */
export function openHookSpool(
  withUsers: (settings: object) => unknown,
  onHook: (payload: unknown) => void,
): HookSpool {
  const folder = mkdtempSync(join(tmpdir(), SPOOL_PREFIX));
  const place = shellJoin([folder]);
  const command = `{ cat > ${place}/.$$ && mv ${place}/.$$ ${place}/$$; } 2>/dev/null || :`;
  const hooks = Object.fromEntries(
    HOOKS.map((name) => [name, [{ hooks: [{ type: 'command', command, async: true }] }]]),
  );
  const settingsFile = join(folder, '.settings.json');

  function drain(): void {
    const paths = listFolder(folder).map((name) => join(folder, name));
    const ageOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    for (const path of paths.sort((a, b) => ageOf(a) - ageOf(b))) {
      try {
        onHook(JSON.parse(readFileSync(path, 'utf8')));
      } catch {
        // The client was killed while the hook was writing. Detection falls back on the screen.
      }
      rmSync(path, { force: true });
    }
  }

  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 2 });
  try {
    writeFileSync(settingsFile, JSON.stringify(withUsers({ hooks })));
    const watcher = watch(folder, drain).on('error', () => undefined);
    return {
      folder,
      settingsFile,
      drain,
      close() {
        watcher.close();
        remove();
      },
    };
  } catch (error) {
    remove();
    throw error;
  }
}
