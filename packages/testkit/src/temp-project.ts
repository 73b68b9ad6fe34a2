import { execFileSync, execSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Call, Script } from './script.js';
import { installStandIn, readCalls, writeScript } from './stand-in.js';

export type FileTree = Record<string, string | Buffer>;

/** A real folder, with a home and an environment of its own, that lasts for one test. */
export interface TempProject {
  root: string;
  home: string;
  /**
   * An environment built from nothing. `claude` on its PATH is the stand-in, ahead of any that is
   * installed.
   */
  env: Record<string, string>;
  path(relative: string): string;
  write(files: FileTree): void;
  read(path: string): string;
  exists(path: string): boolean;
  git(...args: string[]): string;
  /** Gives the stand-in a new script, and forgets its calls. */
  script(script: Script): void;
  calls(role?: Call['role']): Call[];
}

const IDENTITY = ['-c', 'user.name=test', '-c', 'user.email=test@localhost'];

/** A new folder, removed when the test ends. */
export function tempFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'iterate-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** A project outside git. */
export function plainProject(files: FileTree = {}): TempProject {
  const base = tempFolder();
  const root = join(base, 'project');
  const home = join(base, 'home');
  const bin = join(base, 'bin');
  for (const folder of [root, home, bin]) mkdirSync(folder);
  installStandIn(bin);

  // scripts/test-new-git.sh names another git, which is tried in its newest formats.
  const { GIT_UNDER_TEST } = process.env;
  if (GIT_UNDER_TEST) symlinkSync(GIT_UNDER_TEST, join(bin, 'git'));
  const PATH = [bin, dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'].join(
    delimiter,
  );
  const env = {
    PATH,
    HOME: home,
    TZ: 'UTC',
    GIT_CONFIG_NOSYSTEM: '1',
    ...(GIT_UNDER_TEST && { GIT_DEFAULT_HASH: 'sha256', GIT_DEFAULT_REF_FORMAT: 'reftable' }),
    npm_config_update_notifier: 'false',
  };
  const path = (relative: string): string => resolve(root, relative);

  const project: TempProject = {
    root,
    home,
    env,
    path,
    write(tree) {
      for (const [name, content] of Object.entries(tree)) {
        mkdirSync(dirname(path(name)), { recursive: true });
        writeFileSync(path(name), content);
      }
    },
    read: (name) => readFileSync(path(name), 'utf8'),
    exists: (name) => existsSync(path(name)),
    git: (...args) =>
      execFileSync('git', [...IDENTITY, ...args], {
        cwd: root,
        env,
        encoding: 'utf8',
        stdio: 'pipe',
      }).trim(),
    script: (script) => writeScript(bin, script),
    calls: (role) => readCalls(bin).filter((call) => !role || call.role === role),
  };
  project.write(files);
  project.script({});
  return project;
}

/** A git repository with these files in its one commit. */
export function gitProject(files: FileTree = {}): TempProject {
  const project = plainProject(files);
  // One shell starts all three, since a large process such as a test's is slow to start another.
  const script = `git init --initial-branch=main && git add --all &&
    git ${IDENTITY.join(' ')} -c maintenance.auto=false commit --allow-empty --message=Begin`;
  execSync(script, { cwd: project.root, env: project.env, stdio: 'pipe' });
  return project;
}
