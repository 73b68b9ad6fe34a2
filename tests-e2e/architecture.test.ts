import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findCycle } from '@ci/backlog/internal';
import { expect, test } from 'vitest';

/** What each package imports. It may also import what those may. */
const IMPORTS: Record<string, string[]> = {
  schema: [],
  files: ['schema'],
  status: ['files'],
  agent: ['files'],
  backlog: ['status'],
  git: ['files'],
  evidence: ['files'],
  sandbox: ['git'],
  archive: ['files'],
  notify: ['files'],
  workspace: ['status'],
  recovery: ['status', 'agent'],
  report: ['workspace', 'sandbox'],
  'plan-runner': ['workspace', 'backlog', 'agent', 'sandbox', 'evidence'],
  forge: ['plan-runner', 'report'],
  worker: ['plan-runner'],
};

/** What each folder of the engine's package imports. It may also import what those may. */
const ENGINE: Record<string, string[]> = {
  model: [],
  prompts: [],
  protection: ['model'],
  detect: ['model'],

  sources: ['protection', 'prompts', 'detect'],
  attempt: ['protection', 'prompts'],
  engine: ['protection', 'prompts'],
  places: ['sources'],
  integrate: ['places', 'attempt'],
  pipeline: ['integrate'],
  control: ['pipeline', 'engine'],
  detached: ['control'],
};

/** The one source file that is a program, and no library. */
const PROGRAM = 'detached/index.ts';

const folder = join(import.meta.dirname, '../packages');
const packages = readdirSync(folder).filter((name) => name !== 'testkit');
const below = (name: string, graph = IMPORTS): string[] =>
  (graph[name] ?? []).flatMap((it) => [it, ...below(it, graph)]);

function sourceOf(name: string, part = '', except?: RegExp) {
  const files = readdirSync(join(folder, name, 'src', part), { recursive: true, encoding: 'utf8' });
  return files
    .filter((file) => file.endsWith('.ts') && file !== PROGRAM && !except?.test(file))
    .map((file) => readFileSync(join(folder, name, 'src', part, file), 'utf8'))
    .join('\n');
}

test.each(packages)('%s imports downward only, and declares what it imports', (name) => {
  const imported = new Set(
    Array.from(sourceOf(name).matchAll(/from '@ci\/([^'/]+)/g), ([, it]) => it),
  );
  const { dependencies } = JSON.parse(readFileSync(join(folder, name, 'package.json'), 'utf8'));
  const declared = Object.keys(dependencies).flatMap((it) => /^@ci\/(.+)/.exec(it)?.[1] ?? []);
  expect(below(name)).toEqual(expect.arrayContaining([...imported]));
  expect(new Set(declared)).toEqual(imported);
});

test.each(packages)('%s pins exactly the packages whose internals it imports', (name) => {
  const { dependencies } = JSON.parse(readFileSync(join(folder, name, 'package.json'), 'utf8'));
  const siblings = Object.keys(dependencies).filter((it) => it.startsWith('@ci/'));
  const isPinned = (it: string) => sourceOf(name).includes(`'${it}/internal'`);
  expect(dependencies).toMatchObject(
    Object.fromEntries(siblings.map((it) => [it, isPinned(it) ? 'workspace:*' : 'workspace:^'])),
  );
});

test.each(packages)('%s never prints, exits, traps signals or reads the surroundings', (name) => {
  expect(sourceOf(name)).not.toMatch(/console\.|process\.(stdout|stderr|exit|on|once|cwd|env)\b/);
});

const engineFolders = readdirSync(join(folder, 'plan-runner/src')).filter(
  (it) => !it.includes('.'),
);

test.each(engineFolders)("the engine's %s folder imports downward only", (name) => {
  const imported = Array.from(
    // A subpath's index gathers its exports from any folder.
    sourceOf('plan-runner', name, /^index\.ts$/).matchAll(/'(?:\.\.\/)+([\w-]+)\//g),
    ([, it = '']) => it,
  );
  expect(ENGINE).toHaveProperty(name);
  expect([name, ...below(name, ENGINE)]).toEqual(
    expect.arrayContaining(imported.filter((it) => it in ENGINE)),
  );
});

test.each(['model', 'engine', 'attempt', 'places', 'integrate'])(
  '%s never asks what kind of job it runs',
  (name) => {
    expect(sourceOf('plan-runner', name)).not.toMatch(/source\??\.kind|\.label\b|[{,] label[ ,]/);
  },
);

test.each(['attempt', 'places'])('%s never sees the run', (name) => {
  expect(sourceOf('plan-runner', name)).not.toMatch(
    /\b(RunState|Recorder|Coordinator)\b|log\.state/,
  );
});

test.each(packages)('no files of %s import each other in a circle', (name) => {
  const root = join(folder, name, 'src');
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((it) =>
    it.endsWith('.ts'),
  );
  const nodes = files.map((id) => ({
    id,
    dependsOn: Array.from(
      readFileSync(join(root, id), 'utf8').matchAll(/from '(\.[^']*)\.js'/g),
      ([, it]) => join(dirname(id), `${it}.ts`),
    ),
  }));
  expect(findCycle(nodes).map(({ id }) => id)).toEqual([]);
});

test('the CLI prepares, previews, runs and detaches with public exports alone', () => {
  const cli = join(folder, '../apps/cli/src');
  const files = [
    ...readdirSync(join(cli, 'watch')).map((it) => `watch/${it}`),
    ...['run', 'resume', 'forge'].map((it) => `commands/${it}.ts`),
  ];
  for (const file of files)
    expect(readFileSync(join(cli, file), 'utf8')).not.toMatch(
      /@ci\/(plan-runner|forge|worker)\/internal/,
    );
});

test('only one module asks which platform this is', () => {
  const asking = packages.filter((name) =>
    /process\.platform [!=]|['`]\/proc\//.test(sourceOf(name, '', /^platform\.ts$/)),
  );
  expect(asking).toEqual([]);
});
