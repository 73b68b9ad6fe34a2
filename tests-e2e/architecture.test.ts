import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

/** What each package imports. It may also import what those may. */
const IMPORTS: Record<string, string[]> = {
  schema: [],
  files: ['schema'],
  status: ['files'],
  agent: ['files'],
  sandbox: ['files'],
  archive: ['files'],
  notify: ['schema'],
  workspace: ['status'],
  recovery: ['status', 'agent'],
  'plan-runner': ['workspace', 'status', 'agent', 'sandbox'],
};

const folder = join(import.meta.dirname, '../packages');
const packages = readdirSync(folder).filter((name) => name !== 'testkit');
const below = (name: string): string[] => (IMPORTS[name] ?? []).flatMap((it) => [it, ...below(it)]);

function sourceOf(name: string) {
  const files = readdirSync(join(folder, name, 'src'), { recursive: true, encoding: 'utf8' });
  return files
    .filter((file) => file.endsWith('.ts'))
    .map((file) => readFileSync(join(folder, name, 'src', file), 'utf8'))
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

test.each(packages)('%s never prints, exits, traps signals or reads the surroundings', (name) => {
  expect(sourceOf(name)).not.toMatch(/console\.|process\.(stdout|stderr|exit|on|once|cwd|env)\b/);
});
