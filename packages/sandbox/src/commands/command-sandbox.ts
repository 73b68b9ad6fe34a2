import { execFile } from 'node:child_process';
import { appendFileSync, existsSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { makeFolder, realPath, removeTree } from '@ci/files';
import { isLinux, listSecretVariables, mayBindLocally, removeLargeTree } from '@ci/files/internal';
import { IterateError } from '@ci/schema';
import { openCacheFolder, pnpmStoreIn, prepareCaches } from './caches.js';
import { createSecretTest, findCredentials, withoutAllowed } from './credentials.js';
import { findLacking } from './lacking.js';
import { switchPnpmStore } from './pnpm-store.js';
import { findRuntime } from './runtime-files.js';
import { makeSafePath } from './safe-path.js';
import { preloadForTsx } from './tsx-preload.js';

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

/** What a sandbox gives and withholds. */
export interface SandboxOptions {
  hosts: string[];
  /** Absolute paths that stay read-only even inside a command's writable folder. */
  readOnly: string[];
  /** The project, whose caches last from start to start. */
  root?: string;
  home: string;
  env: NodeJS.ProcessEnv;
  /** Whether the commands run in checkouts of the run's own, and not in `root`. */
  isApart?: boolean;
  /** Absolute paths that may not be read, besides the usual homes of credentials. */
  hidden?: string[];
  /** The secret variables, and the absolute paths, that are given all the same. */
  allowEnv?: string[];
  allowRead?: string[];
}

/**
 * These variables are never withheld. The runtime needs them to reach the user's proxy, and replaces
 * them with its own proxy for commands.
 */
const PROXIES = ['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy'];

/** Confines shell commands with the runtime that Claude Code's own sandbox is built on. */
export class CommandSandbox {
  /** The one temp folder that every command can write. */
  readonly tempDir: string;
  /** All that every command can write, besides its own folder: `tempDir`, and the caches. */
  readonly folders: string[];
  /** Environment variables that point tools to the caches, and to their settings without secrets. */
  readonly env: Record<string, string>;
  /** What to change in the environment of the programs that run outside the sandbox. */
  readonly outsideEnv: Record<string, string>;
  readonly hosts: string[];
  readonly holdsSecret: (text: string) => boolean;
  readonly #folder: string;
  readonly #options: SandboxOptions;
  readonly #hidden: string[];
  readonly #restoreStore: (() => void) | undefined;

  constructor(options: SandboxOptions) {
    const { hosts, root, home, env, isApart, hidden = [] } = options;
    this.holdsSecret = createSecretTest(env);
    const credentials = findCredentials(home, env, {
      holdsSecret: this.holdsSecret,
      allowed: options.allowRead ?? [],
    });
    this.#hidden = [...credentials.paths, ...hidden];
    // The folder's name is short, because sockets are created in it and their paths have a length
    // limit.
    this.#folder = realpathSync(mkdtempSync(join(tmpdir(), 'ci-box-')));
    this.#options = options;
    this.hosts = hosts;
    this.tempDir = join(this.#folder, 'tmp');
    const { tempDir, holdsSecret } = this;
    makeFolder(tempDir);
    const folder = (root && openCacheFolder(root, home, env)) ?? tempDir;
    this.folders = [...new Set([tempDir, folder])];
    this.env = prepareCaches({
      folder,
      tempDir,
      root: root ?? tempDir,
      home,
      env,
      isApart,
      hasNetwork: hosts.length > 0,
      holdsSecret,
    });
    if (root) Object.assign(this.env, preloadForTsx(root, this.#folder, env));
    if (root && !isApart)
      this.#restoreStore = switchPnpmStore(root, pnpmStoreIn(folder), `${folder}.pnpm-store`);
    const PATH = root && makeSafePath(env.PATH ?? '', root, join(this.#folder, 'bin'));
    this.outsideEnv = PATH ? { PATH } : {};
    for (const { variable, text } of credentials.copies) {
      this.env[variable] = join(this.#folder, variable);
      appendFileSync(this.env[variable], `${text}\n`);
    }
  }

  /** What an agent's own sandbox must withhold, as this one does. */
  get withheld(): { paths: string[]; allowEnv: string[] } {
    const { allowEnv = [], allowRead = [] } = this.#options;
    return { paths: withoutAllowed(this.#hidden, allowRead), allowEnv: [...allowEnv, ...PROXIES] };
  }

  /** Keeps later commands from reading these absolute paths. */
  hide(paths: string[]): void {
    this.#hidden.push(...paths);
  }

  /** The flags that would give the sandbox what a failure's text says that it lacked. */
  findLacking(text: string): string[] | undefined {
    const { env, home } = this.#options;
    const { paths, allowEnv } = this.withheld;
    return findLacking(text, {
      variables: listSecretVariables(env, allowEnv),
      paths,
      home: realPath(home),
      hosts: this.hosts,
    });
  }

  /**
   * Prepares a command that can write only to the temp folder, the caches and `writable`, which
   * contains `cwd`.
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
    const { paths, allowEnv } = this.withheld;
    const unset = Object.fromEntries(
      listSecretVariables(env, allowEnv).map((name) => [name, undefined]),
    );
    const settings = {
      network: {
        allowedDomains: this.hosts,
        deniedDomains: [],
        allowLocalBinding: mayBindLocally(this.hosts),
      },
      filesystem: {
        denyRead: paths,
        allowWrite: [writable, ...this.folders, out],
        // Missing paths are left out, since the runtime would leave an empty file at each of them.
        denyWrite: [...new Set([...guarded, ...this.#options.readOnly])].filter((it) =>
          existsSync(it),
        ),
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
      env: { ...env, ...unset, ...this.env, TMPDIR: own, CLAUDE_CODE_TMPDIR: this.tempDir },
      finish() {
        const hasPassed = existsSync(passedFile);
        removeTree(own);
        return { hasPassed };
      },
    };
  }

  close(): Promise<void> {
    this.#restoreStore?.();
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
  const sandbox = new CommandSandbox({ hosts: [], readOnly: [], home: env.HOME ?? '/', env });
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
