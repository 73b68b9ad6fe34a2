import { dirname } from 'node:path';
import { commandsIn, parseManifest, scriptsCalledBy, scriptsOf } from '@ci/evidence/internal';
import { isRecord, shellJoin } from '@ci/schema';
import type { ProjectFiles, Toolchain } from './project-files.js';
import { hostsIn } from './project-files.js';

interface Manager {
  name: string;
  lockFiles: string[];
  /** The command that installs exactly what the lock file says. */
  install: string;
  run(script: string): string;
  /** Runs a script in every package of a workspace, or in one. */
  runInAll(script: string): string;
  runIn(folder: string, script: string): string[];
  tools: string[];
}

const NPM: Manager = {
  name: 'npm',
  lockFiles: ['package-lock.json', 'npm-shrinkwrap.json'],
  install: 'npm ci',
  run: (script) => (script === 'test' ? 'npm test' : `npm run ${script}`),
  runInAll: (script) => `${NPM.run(script)} --workspaces --if-present`,
  runIn: (folder, script) => ['npm', 'run', script, '--workspace', folder],
  tools: ['npm test', 'npm run', 'npm install', 'npm ci'],
};

const YARN: Manager = {
  name: 'yarn',
  lockFiles: ['yarn.lock'],
  install: 'yarn install --frozen-lockfile',
  run: (script) => (script === 'test' ? 'yarn test' : `yarn run ${script}`),
  runInAll: (script) => `yarn workspaces run ${script}`,
  runIn: (folder, script) => ['yarn', '--cwd', folder, 'run', script],
  tools: ['yarn test', 'yarn run', 'yarn install', 'yarn add'],
};

const MODERN_YARN: Manager = {
  ...YARN,
  install: 'yarn install --immutable',
  runInAll: (script) => `yarn workspaces foreach --all run ${script}`,
};

const MANAGERS: Manager[] = [
  {
    name: 'pnpm',
    lockFiles: ['pnpm-lock.yaml'],
    install: 'pnpm install --frozen-lockfile',
    run: (script) => (script === 'test' ? 'pnpm test' : `pnpm run ${script}`),
    runInAll: (script) => `pnpm -r ${script === 'test' ? script : `run ${script}`}`,
    runIn: (folder, script) => ['pnpm', '--dir', folder, 'run', script],
    tools: ['pnpm test', 'pnpm run', 'pnpm exec', 'pnpm install', 'pnpm add'],
  },
  YARN,
  {
    name: 'bun',
    lockFiles: ['bun.lock', 'bun.lockb'],
    install: 'bun install --frozen-lockfile',
    // `bun test` is Bun's own runner, and not the script.
    run: (script) => `bun run ${script}`,
    runInAll: (script) => `bun run --filter '*' ${script}`,
    runIn: (folder, script) => ['bun', 'run', '--cwd', folder, script],
    tools: ['bun test', 'bun run', 'bun install', 'bun add', 'bunx'],
  },
  NPM,
];

/** Groups of script names. In each group, the first script that is suitable becomes a check. */
const SCRIPTS = [
  ['typecheck', 'type-check', 'check-types', 'check:types'],
  ['lint'],
  ['test', 'test:ci', 'test:run', 'test:unit', 'test:once'],
];

const PLACEHOLDER = /^(echo|exit|true|false|:)$/;
export const NEVER_ENDS =
  /--watch(All)?(?![\w=-])|--watch(All)?=true|\b(jest|mocha|vitest|tsc|ava)\b.* -w\b|\bvitest (watch|dev|.*--ui)\b|\b(nodemon|chokidar|onchange|watchexec|cypress open)\b|\bkarma start(?!.*--single-run)|\bng test(?!.*watch)/;
export const REWRITES = /--(fix|write|apply)\b/;
/** These commands run in watch mode unless they are told that they run in CI. */
const WATCHES_OUTSIDE_CI = /\b(react-scripts|craco|react-app-rewired) test\b/;

export function readJavaScript(files: ProjectFiles): Toolchain {
  const manifest = parseManifest(files.read('package.json'));
  const manager = findManager(manifest, files);
  const scripts = scriptsOf(manifest);
  const members = listMembers(manifest, files).map((folder) => ({
    folder,
    scripts: scriptsOf(parseManifest(files.read(`${folder}/package.json`))),
  }));

  const chosen = SCRIPTS.map((names) => names.find((name) => isSuitableCheck(name, scripts)));
  const isRunByOther = (name: string): boolean =>
    chosen.some((it) => it && it !== name && expand(it, scripts).has(name));
  const checks = SCRIPTS.flatMap(([usual = ''], index) => {
    const name = chosen[index];
    if (name) {
      const prefix = WATCHES_OUTSIDE_CI.test(scripts.get(name) ?? '') ? 'CI=true ' : '';
      return isRunByOther(name) ? [] : prefix + manager.run(name);
    }
    const fit = members.filter((it) => isSuitableCheck(usual, it.scripts));
    const counted = manager === YARN ? members : members.filter((it) => it.scripts.has(usual));
    if (fit.length > 0 && fit.length === counted.length) return manager.runInAll(usual);
    return fit.map(({ folder }) => shellJoin(manager.runIn(folder, usual)));
  });

  const lockFile = manager.lockFiles.find(files.has);
  const needsInstall =
    lockFile || members.length > 0 || manifest.dependencies || manifest.devDependencies;
  const loose = manager === NPM ? 'npm install --no-package-lock' : `${manager.name} install`;
  const registry = /^registry *= *"?(\S+?)"?\s*$/m.exec(files.read('.npmrc'))?.[1] ?? '';
  return {
    checks,
    setup: needsInstall
      ? { command: lockFile ? manager.install : loose, file: lockFile }
      : undefined,
    tests: [
      'test/**',
      'tests/**',
      '**/__tests__/**',
      '**/*.test.*',
      '**/*.spec.*',
      'test.{js,mjs,cjs,ts}',
    ],
    tools: [...manager.tools, 'npx', 'node'],
    // Yarn's registry is npm's under another name, and a script or a lock file may use either.
    hosts: URL.canParse(registry) ? hostsIn(registry) : ['*.npmjs.org', '*.yarnpkg.com'],
    mirrors: ['npm_config_registry', 'NPM_CONFIG_REGISTRY', 'YARN_NPM_REGISTRY_SERVER'],
  };
}

function findManager({ packageManager }: Record<string, unknown>, { has }: ProjectFiles): Manager {
  const declared = typeof packageManager === 'string' ? packageManager : '';
  const manager =
    MANAGERS.find(({ name }) => declared.startsWith(`${name}@`)) ??
    MANAGERS.find(({ name, lockFiles }) => lockFiles.some(has) || has(`${name}-workspace.yaml`)) ??
    NPM;
  const isModern = has('.yarnrc.yml') || /^yarn@(?!1\.)/.test(declared);
  return manager === YARN && isModern ? MODERN_YARN : manager;
}

/** The folders of a workspace's packages. */
function listMembers(
  { workspaces }: Record<string, unknown>,
  { read, glob }: ProjectFiles,
): string[] {
  const declared = isRecord(workspaces) ? workspaces.packages : workspaces;
  const block = /^packages:(.*(?:\r?\n[ \t#-].*)*)/m.exec(read('pnpm-workspace.yaml'))?.[1] ?? '';
  const patterns = [
    ...(Array.isArray(declared) ? declared.map(String) : []),
    ...(block.replace(/#.*/g, '').match(/[!\w.*@][^\s'",\]]*/g) ?? []),
  ];
  const manifests = patterns.map((it) => `${it.replace(/\/$/, '')}/package.json`);
  return patterns.length > 0
    ? glob(manifests)
        .map(dirname)
        .filter((it) => it !== '.')
    : [];
}

/** Whether a script tests something, ends by itself, and leaves the files alone. */
function isSuitableCheck(name: string, scripts: Map<string, string>): boolean {
  const own = commandsIn(scripts.get(name)?.replace(/"[^"]*"|'[^']*'/g, '') ?? '');
  const lines = [...expand(name, scripts)].map((it) => scripts.get(it) ?? '');
  return (
    own.some(([program = '']) => !PLACEHOLDER.test(program)) &&
    !lines.some((line) => NEVER_ENDS.test(line) || (name === 'lint' && REWRITES.test(line)))
  );
}

/** A script's name, and the names of all the scripts that it runs. */
export function expand(name: string, scripts: Map<string, string>): Set<string> {
  const names = new Set([name]);
  for (const each of names) {
    const commands = commandsIn(scripts.get(each) ?? '');
    const called = commands.flatMap((words) => scriptsCalledBy(words, [...scripts.keys()]));
    for (const it of [`pre${each}`, `post${each}`, ...called]) if (scripts.has(it)) names.add(it);
  }
  return names;
}
