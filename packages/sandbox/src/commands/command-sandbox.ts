import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { makeFolder, removeTree } from '@ci/files';
import { IterateError } from '@ci/schema';
import { removeLargeTree } from '../registered-worktrees.js';
import { findRuntime } from './runtime-files.js';

/** One command, made ready to run in the sandbox. */
export interface SandboxedCommand {
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Call this once it has ended. The runtime exits with 0 when it is signalled, so only this says that it passed. */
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

/** What later runs outside the sandbox, as git's hooks and an agent's do. */
const RUNS_LATER = ['.git', '.claude', '.mcp.json'];

const SCRIPT = 'cd "$1" && /bin/sh -c "$2" && : > "$3"';
const PROBE_MS = 20_000;

const REMEDY =
  'On Linux, install bubblewrap and socat, and permit user namespaces: Ubuntu 24.04 needs an AppArmor profile for bwrap. Or run with --no-sandbox.';

/** Confines shell commands with the runtime that Claude Code's own sandbox is built on. */
export class CommandSandbox {
  /** The one temp folder that every command can write. */
  readonly tempDir: string;
  /** Variables that lead tools' caches into that folder. */
  readonly env: Record<string, string>;
  readonly hosts: string[];
  readonly #folder: string;
  readonly #readOnly: string[];

  /** `readOnly` are absolute paths that stay so even in a command's own folder. */
  constructor({ hosts, readOnly }: { hosts: string[]; readOnly: string[] }) {
    // The name is short, because sockets are made in it.
    this.#folder = realpathSync(mkdtempSync(join(tmpdir(), 'ci-box-')));
    this.#readOnly = readOnly;
    this.hosts = hosts;
    this.tempDir = join(this.#folder, 'tmp');
    this.env = Object.fromEntries(CACHES.map((name) => [name, join(this.tempDir, 'cache', name)]));
    makeFolder(this.tempDir);
  }

  /** The command can write `writable`, of which `cwd` is a part, and the temp folder. */
  prepare(
    command: string,
    { cwd, writable = cwd, env }: { cwd: string; writable?: string; env: NodeJS.ProcessEnv },
  ): SandboxedCommand {
    const own = mkdtempSync(join(this.#folder, 'c'));
    const out = join(own, 'out');
    const [settingsFile, passedFile] = [join(own, 'settings.json'), join(out, 'passed')];
    const { folder, program } = findRuntime();
    const guarded = [cwd, writable].flatMap((top) => RUNS_LATER.map((name) => join(top, name)));
    const settings = {
      network: { allowedDomains: this.hosts, deniedDomains: [], allowLocalBinding: true },
      filesystem: {
        denyRead: [],
        allowWrite: [writable, this.tempDir, out],
        // The runtime would leave an empty file in the place of one that is missing.
        denyWrite: [...new Set([...guarded, ...this.#readOnly])].filter((it) => existsSync(it)),
      },
      seccomp: { applyPath: join(folder, 'vendor/seccomp', process.arch, 'apply-seccomp') },
      // The runtime searches its own working folder for files to guard, and that one holds none.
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

/** Tries a command in the sandbox, and gives the error with which to refuse a run if that fails. */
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
  const said =
    stderr
      .trim()
      .split('\n')[0]
      ?.replace(/^Error: /, '') || 'it gave no reason';
  return new IterateError('NO_SANDBOX', `The sandbox cannot start here: ${said}`, { hint: REMEDY });
}
