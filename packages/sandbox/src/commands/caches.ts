import { constants, cpSync, existsSync, lstatSync, writeFileSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import {
  digestText,
  isWithin,
  makeFolder,
  makePrivateFolder,
  realPath,
  removeTree,
} from '@ci/files';
import { readIfPossible } from './credentials.js';

/** The variables that name caches which tools would otherwise write in the home folder. */
const CACHES = [
  [
    'npm_config_cache',
    'npm_package_config_node_gyp_devdir',
    'PNPM_HOME',
    'BUN_INSTALL_CACHE_DIR',
    'SPAWN_WRAP_SHIM_ROOT',
  ],
  ['YARN_CACHE_FOLDER', 'YARN_GLOBAL_FOLDER'],
  ['PIP_CACHE_DIR', 'UV_CACHE_DIR', 'POETRY_CACHE_DIR', 'VIRTUALENV_OVERRIDE_APP_DATA'],
  ['GOCACHE', 'GOMODCACHE', 'GOPATH', 'GOLANGCI_LINT_CACHE', 'STATICCHECK_CACHE'],
  ['MAVEN_USER_HOME', 'GRADLE_USER_HOME'],
].flat();

export interface CacheOptions {
  /** Where the caches are, and the temp folder. Commands can write to both. */
  folder: string;
  tempDir: string;
  root: string;
  home: string;
  env: NodeJS.ProcessEnv;
  hasNetwork: boolean;
  /** Whether the commands run in checkouts of the run's own. */
  isApart?: boolean;
  holdsSecret(this: void, text: string): boolean;
}

/**
 * The variables that have each toolchain keep its downloads in `folder`. The user's own caches stay read-only, since
 * their other projects trust them, but a tool that can read from a second cache is pointed at them.
 */
export function prepareCaches(options: CacheOptions): Record<string, string> {
  const { folder, tempDir, root, home, env, hasNetwork, isApart } = options;
  const has = (...names: string[]): boolean => names.some((it) => existsSync(join(root, it)));
  const add = (name: string, ...flags: string[]): Record<string, string> => ({
    [name]: [env[name], ...flags].filter(Boolean).join(' '),
  });
  const gradleCache = join(env.GRADLE_USER_HOME ?? join(home, '.gradle'), 'caches');
  const manifest = readIfPossible(join(root, 'package.json'));
  const usesPnpm = has('pnpm-lock.yaml', 'pnpm-workspace.yaml') || manifest.includes('"pnpm@');
  const pnpm = {
    store_dir: pnpmStoreIn(folder),
    cache_dir: join(folder, 'pnpm-cache'),
    state_dir: join(folder, 'pnpm-state'),
  };
  return {
    ...Object.fromEntries(CACHES.map((name) => [name, join(folder, name)])),
    // Without a network, only the user's own copy of a package manager can be had.
    ...(hasNetwork && { COREPACK_HOME: join(folder, 'COREPACK_HOME') }),
    // npm warns of these, so only a project that uses pnpm gets them.
    ...(usesPnpm &&
      Object.fromEntries(
        Object.entries(pnpm).flatMap(([key, path]) =>
          ['npm', 'pnpm'].map((it) => [`${it}_config_${key}`, path]),
        ),
      )),
    // Yarn 2 and later ignore the usual variables for a proxy, but expand those in their own.
    ...((has('.yarnrc.yml') || /"yarn@[2-9]/.test(manifest)) && {
      YARN_HTTP_PROXY: '${HTTP_PROXY:-}',
      YARN_HTTPS_PROXY: '${HTTPS_PROXY:-}',
    }),
    ...(isApart && { POETRY_VIRTUALENVS_IN_PROJECT: 'true' }),
    ...(has('go.mod', 'go.work') && { GOPROXY: listGoProxies(options) }),
    ...(has('Cargo.toml') && { CARGO_HOME: seedCargoHome(options) }),
    ...(has(
      'pom.xml',
      'gradlew',
      'build.gradle',
      'build.gradle.kts',
      'settings.gradle',
      'settings.gradle.kts',
    ) && {
      ...add('JAVA_TOOL_OPTIONS', `-Djava.io.tmpdir=${tempDir}`),
      ...add('GRADLE_OPTS', '-Dorg.gradle.daemon=false'),
      ...(existsSync(gradleCache) && { GRADLE_RO_DEP_CACHE: gradleCache }),
      ...add(
        'MAVEN_OPTS',
        `-Dmaven.repo.local=${join(folder, 'maven')}`,
        `-Dmaven.repo.local.tail=${join(home, '.m2/repository')}`,
        '-Daether.connector.http.useSystemProperties=true',
      ),
    }),
  };
}

/** A project's caches are its own, so that what its agents put there reaches no other project. Undefined if they cannot be kept. */
export function openCacheFolder(
  root: string,
  home: string,
  { XDG_CACHE_HOME = '' }: NodeJS.ProcessEnv,
): string | undefined {
  const all = join(
    isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : join(home, '.cache'),
    'claude-iterate',
  );
  const folder = join(all, digestText(root).slice(0, 16));
  try {
    if (isWithin(all, root)) return undefined;
    makePrivateFolder(folder);
    return realPath(folder);
  } catch {
    // The home folder may be read-only.
    return undefined;
  }
}

export function pnpmStoreIn(folder: string): string {
  return join(folder, 'pnpm-store');
}

/** The modules that the user has downloaded can be read as a proxy, for when the real one cannot be reached. */
function listGoProxies({ home, env }: CacheOptions): string {
  const settings = readIfPossible(
    env.GOENV ?? join(env.XDG_CONFIG_HOME ?? join(home, '.config'), 'go/env'),
  );
  const settingOf = (name: string): string | undefined =>
    env[name] || new RegExp(`^${name}=(.+)`, 'm').exec(settings)?.[1];
  const modules =
    settingOf('GOMODCACHE') ??
    join(settingOf('GOPATH')?.split(':')[0] ?? join(home, 'go'), 'pkg/mod');
  const own = settingOf('GOPROXY') ?? 'https://proxy.golang.org,direct';
  // The cache's list of a module's versions is not the whole list, so an update must ask the real proxy first.
  const cached = `file://${modules}/cache/download`;
  return own === 'off' ? cached : own.replace(/(,direct)?$/, `|${cached}$1`);
}

/** Cargo has only one home, so the sandbox's begins with the user's settings and the crates that the project has locked. */
function seedCargoHome({ folder, root, home, env, holdsSecret }: CacheOptions): string {
  const [from, to] = [env.CARGO_HOME ?? join(home, '.cargo'), join(folder, 'CARGO_HOME')];
  const lock = readIfPossible(join(root, 'Cargo.lock'));
  const crates = new Set(
    Array.from(
      lock.matchAll(/^name = "(.*)"\r?\nversion = "(.*)"/gm),
      ([, name, version]) => `${name}-${version}.crate`,
    ),
  );
  const filter = (path: string): boolean =>
    !path.endsWith('.crate') || crates.size === 0 || crates.has(basename(path));
  const parts = ['registry/index', 'registry/cache', ...(lock.includes('"git+') ? ['git/db'] : [])];
  // A command may have left a link here.
  if (lstatSync(to, { throwIfNoEntry: false })?.isSymbolicLink()) removeTree(to);
  if (!existsSync(to))
    for (const part of parts.filter((it) => existsSync(join(from, it))))
      cpSync(join(from, part), join(to, part), {
        recursive: true,
        filter,
        mode: constants.COPYFILE_FICLONE,
      });
  const config = readIfPossible(join(from, 'config.toml'));
  // A command may have left settings of its own.
  removeTree(join(to, 'config.toml'));
  makeFolder(to);
  writeFileSync(
    join(to, 'config.toml'),
    config.replace(/.+/g, (line) => (holdsSecret(line) ? '' : line)),
    { flag: 'wx' },
  );
  return to;
}
