import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { makeFolder, removeTree } from '@ci/files';
import { isLinux, removeLargeTree } from '@ci/files/internal';
import { IterateError } from '@ci/schema';
import { findRuntime } from './runtime-files.js';

/** One command, made ready to run in the sandbox. */
export interface SandboxedCommand {
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /**
   * Call this once the command has ended. The runtime exits with 0 when it is signalled, so only
   * this result shows whether the command passed.
   */
  finish(): { hasPassed: boolean };
}

/** The variables that name caches which tools would otherwise write in the home folder. */
const CACHES = [
  'npm_config_cache',
  'YARN_CACHE_FOLDER',
  'BUN_INSTALL_CACHE_DIR',
  'PIP_CACHE_DIR',
  'UV_CACHE_DIR',
  'GOCACHE',
  'SPAWN_WRAP_SHIM_ROOT',
];

/**
 * These paths stay read-only, because they hold git hooks and agent hooks that later run outside
 * the sandbox.
 */
const RUNS_OUTSIDE_SANDBOX = ['.git', '.claude', '.mcp.json'];

/**
 * On Linux the runtime starts its HTTP and SOCKS relays in the background, and does not wait for
 * them. A command that went straight to the network could then be refused.
 */
const WAIT_FOR_RELAYS = isLinux()
  ? 'for port in 3128 1080; do socat -u /dev/null TCP4:127.0.0.1:$port,retry=500,interval=0.01 2>/dev/null; done; '
  : '';
const SCRIPT = `${WAIT_FOR_RELAYS}cd "$1" && /bin/sh -c "$2" && : > "$3"`;
const PROBE_MS = 20_000;

const SANDBOX_HINT =
  'On Linux, install bubblewrap and socat, and permit user namespaces: Ubuntu 24.04 needs an AppArmor profile for bwrap. Or run with --no-sandbox.';

/** Confines shell commands with the runtime that Claude Code's own sandbox is built on. */
export class CommandSandbox {
  /** The one temp folder that every command can write. */
  readonly tempDir: string;
  /** Environment variables that point tools' caches into `tempDir`. */
  readonly env: Record<string, string>;
  readonly hosts: string[];
  readonly #folder: string;
  readonly #readOnly: string[];

  /** `readOnly` lists absolute paths that stay read-only even inside a command's writable folder. */
  constructor({ hosts, readOnly }: { hosts: string[]; readOnly: string[] }) {
    // The folder's name is short, because sockets are created in it and their paths have a length
    // limit.
    this.#folder = realpathSync(mkdtempSync(join(tmpdir(), 'ci-box-')));
    this.#readOnly = readOnly;
    this.hosts = hosts;
    this.tempDir = join(this.#folder, 'tmp');
    this.env = Object.fromEntries(CACHES.map((name) => [name, join(this.tempDir, 'cache', name)]));
    makeFolder(this.tempDir);
  }

  /**
   * Prepares a command that can write only to the temp folder and to `writable`, which contains
   * `cwd`.
   */
  prepare(
    command: string,
    { cwd, writable = cwd, env }: { cwd: string; writable?: string; env: NodeJS.ProcessEnv },
  ): SandboxedCommand {
    const own = mkdtempSync(join(this.#folder, 'c'));
    const out = join(own, 'out');
    const [settingsFile, passedFile] = [join(own, 'settings.json'), join(out, 'passed')];
    const { folder, program } = findRuntime();
    const guarded = [cwd, writable].flatMap((top) =>
      RUNS_OUTSIDE_SANDBOX.map((name) => join(top, name)),
    );
    const settings = {
      network: { allowedDomains: this.hosts, deniedDomains: [], allowLocalBinding: true },
      filesystem: {
        denyRead: [],
        allowWrite: [writable, this.tempDir, out],
        // Missing paths are left out, since the runtime would leave an empty file at each of them.
        denyWrite: [...new Set([...guarded, ...this.#readOnly])].filter((it) => existsSync(it)),
      },
      seccomp: { applyPath: join(folder, 'vendor/seccomp', process.arch, 'apply-seccomp') },
      // The runtime would search its working folder for files to guard. That folder has none, so
      // the search is skipped.
      ripgrep: { command: 'true' },
    };
    makeFolder(out);
    writeFileSync(settingsFile, JSON.stringify(settings));
    const inside = ['/bin/sh', '-c', SCRIPT, 'sh', cwd, command, passedFile];
    return {
      command: process.execPath,
      args: [program, '--settings', settingsFile, '--', ...inside],
      cwd: own,
      env: { ...env, ...this.env, TMPDIR: own, CLAUDE_CODE_TMPDIR: this.tempDir },
      finish() {
        const hasPassed = existsSync(passedFile);
        removeTree(own);
        return { hasPassed };
      },
    };
  }

  close(): Promise<void> {
    return removeLargeTree(this.#folder);
  }
}

/**
 * Runs a trial command in the sandbox. If that fails, returns the error with which to refuse the
 * run.
 */
export async function findSandboxProblem(
  env: NodeJS.ProcessEnv,
): Promise<IterateError | undefined> {
  const sandbox = new CommandSandbox({ hosts: [], readOnly: [] });
  const { command, args, ...probe } = sandbox.prepare(':', { cwd: sandbox.tempDir, env });
  const options = { cwd: probe.cwd, env: probe.env, timeout: PROBE_MS };
  const { stderr = '' } = await promisify(execFile)(command, args, options).catch(
    (error: { stderr?: string }) => error,
  );
  const { hasPassed } = probe.finish();
  await sandbox.close();
  if (hasPassed) return undefined;
  const reason =
    stderr
      .trim()
      .split('\n')[0]
      ?.replace(/^Error: /, '') || 'it gave no reason';
  return new IterateError('NO_SANDBOX', `The sandbox cannot start here: ${reason}`, {
    hint: SANDBOX_HINT,
  });
}
