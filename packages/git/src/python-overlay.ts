import { execFile } from 'node:child_process';
import { existsSync, lstatSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { isWithin, listFolder, realPath } from '@ci/files';
import { readFolder } from '@ci/files/internal';
import { IterateError } from '@ci/schema';

/** The user's checkout, by its real path, and the project's folder. */
export interface Origin {
  top: string;
  root: string;
  env: NodeJS.ProcessEnv;
}

/** The Python on the user's PATH. */
export interface Python {
  executable: string;
  isVirtual: boolean;
  /** The folders of its installed packages, and of their programs. */
  sites: string[];
  scripts: string[];
  env: NodeJS.ProcessEnv;
}

const DESCRIBE = `
import sys
sys.path = [it for it in sys.path if it]
import json, os, site, sysconfig
user = [os.path.join(site.USER_BASE, "bin")] if site.ENABLE_USER_SITE else []
print(json.dumps({
  "executable": sys.executable,
  "isVirtual": sys.prefix != sys.base_prefix or os.path.isdir(os.path.join(sys.prefix, "conda-meta")),
  "sites": [it for it in sys.path if it.endswith(("site-packages", "dist-packages"))],
  "scripts": [sysconfig.get_path("scripts"), os.path.dirname(sys.executable)] + user,
}))`;

const MANIFEST = /^(pyproject\.toml|setup\.(py|cfg))$/;
const MAX_SCRIPT_BYTES = 256 * 1024;

/** Python runs the `import` lines of a `.pth` file at startup. */
const BASE_FILE = 'borrowed.pth';

export function isPythonProject({ top, root, env }: Origin): boolean {
  return Boolean(env.VIRTUAL_ENV) || hasManifest(top, 2) || hasManifest(root, 0);
}

/**
 * Finds the Python on the user's PATH, if it is a virtual or conda environment. A setup or an agent
 * would install a worktree's code into such an environment.
 */
export async function findPython({ root, env }: Origin): Promise<Python | undefined> {
  const script = 'exec "$(command -v python3 || command -v python)" -c "$0"';
  const python = await promisify(execFile)('/bin/sh', ['-c', script, DESCRIBE], {
    cwd: root,
    env,
    timeout: 20_000,
  })
    .then(({ stdout }) => ({
      ...(JSON.parse(stdout.trim().split('\n').at(-1) ?? '') as Python),
      env,
    }))
    .catch(() => undefined);
  return python?.isVirtual ? python : undefined;
}

/**
 * Makes a small virtual environment that borrows all of the user's packages, and runs the module `redirect`.
 * What is installed there stays there. It does nothing if the environment exists.
 */
export async function makePythonOverlay(
  python: Python,
  folder: string,
  { top, redirect }: { top: string; redirect: string },
): Promise<void> {
  if (existsSync(join(siteOf(folder), BASE_FILE))) return;
  const make = ['-IB', '-m', 'venv', '--clear', '--without-pip', folder];
  await promisify(execFile)(python.executable, make, { env: python.env }).catch(
    (cause: unknown) => {
      throw new IterateError(
        'SETUP_FAILED',
        `${python.executable} cannot make an environment for a worktree`,
        {
          hint: 'Install its venv module. Or deactivate it, and give --setup with a command that makes an environment.',
          cause,
        },
      );
    },
  );
  copyScripts(python, join(folder, 'bin'), top);
  const lines = [
    ...python.sites.map((site) => `import site; site.addsitedir(${JSON.stringify(site)})`),
    `import runpy; runpy.run_path(${JSON.stringify(redirect)})`,
  ];
  writeFileSync(join(siteOf(folder), BASE_FILE), lines.join('\n'));
}

/** Returns `[folder]` if a package has been installed into the overlay there, and otherwise an empty list. */
export function listUsedOverlay(folder: string): string[] {
  return listFolder(siteOf(folder)).some((name) => name.endsWith('.dist-info')) ? [folder] : [];
}

/** The folder of an environment's packages. */
function siteOf(folder: string): string {
  const version = readFolder(join(folder, 'lib')).find(({ name }) => /^(python|pypy)/.test(name));
  return join(folder, 'lib', version?.name ?? '', 'site-packages');
}

/** Copies the programs that name the user's interpreter, and links the others if they will no longer be on PATH. */
function copyScripts({ executable, scripts }: Python, bin: string, top: string): void {
  const interpreter = `${dirname(executable)}/python`;
  for (const folder of new Set(scripts))
    for (const name of listFolder(folder).filter((it) => !existsSync(join(bin, it)))) {
      const text = readScript(join(folder, name));
      if (text?.startsWith('#!') && text.split('\n', 2).join().includes(interpreter)) {
        // A first line cannot hold a path with a space, or a long one.
        const body = text.replace(/^#!.*\n('''exec'.*\n' '''\n)?/, '');
        const launch = `#!/bin/sh\n'''exec' "$(dirname "$0")/python" "$0" "$@"\n' '''\n`;
        writeFileSync(join(bin, name), launch + body, { mode: 0o755 });
      } else if (isWithin(realPath(folder), top)) symlinkSync(join(folder, name), join(bin, name));
    }
}

function readScript(path: string): string | undefined {
  try {
    return lstatSync(realPath(path)).size <= MAX_SCRIPT_BYTES
      ? readFileSync(path, 'utf8')
      : undefined;
  } catch {
    return undefined;
  }
}

function hasManifest(folder: string, depth: number): boolean {
  return readFolder(folder).some(
    (it) =>
      MANIFEST.test(it.name) ||
      (depth > 0 &&
        it.isDirectory() &&
        !/^(\.|node_modules$)/.test(it.name) &&
        hasManifest(join(folder, it.name), depth - 1)),
  );
}
