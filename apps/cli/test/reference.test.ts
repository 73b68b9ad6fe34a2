import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CONFIG_SETTINGS } from '../../../packages/schema/src/settings/config-settings.js';
import { rowsOf, type Setting } from '../../../packages/schema/src/settings/setting.js';
import { HEADINGS } from '../src/flags/run-flags.js';
import { FLAGGED_SETTINGS } from '../src/flags/setting-flags.js';

const ROOT = join(import.meta.dirname, '../../..');
const KEYS = new Map(rowsOf(CONFIG_SETTINGS));

function describe({ description, default: value, kinds, isRemembered }: Setting) {
  const isPlain = !value || /^(\[\]|\{\})$/.test(JSON.stringify(value));
  const notes = [
    description.replaceAll('<name>', 'NAME'),
    !isPlain && `Default: \`${typeof value === 'string' ? value : JSON.stringify(value)}\``,
    kinds?.length === 1 && `For ${kinds[0]}s`,
    isRemembered && 'Remembered',
  ];
  return `${notes.filter(Boolean).join('. ')}.`;
}

function flagsOf(group: string) {
  return FLAGGED_SETTINGS.filter(({ flag }) => flag.group === group).map((it) => {
    const usage =
      it.flag.off === undefined ? it.flag.usage : it.flag.usage.replace('--', '--[no-]');
    const isNamedAlike = it.flag.usage.includes(
      `--${it.key.replace(/[A-Z]/g, '-$&').toLowerCase()}`,
    );
    const key = KEYS.has(it.key) ? (isNamedAlike ? '' : ` Key: \`${it.key}\`.`) : ' No key.';
    return `- \`${usage}\`: ${describe(it)}${key}`;
  });
}

test('the reference of flags and keys is what the table of settings gives', async () => {
  const lines = [
    '# Flags and keys',
    '',
    '<!-- Generated from packages/schema/src/settings by: npx vitest run reference --update -->',
    '',
    'A flag is also a [config key](configuration.md) in camel case, such as `maxCost`, unless its entry says otherwise. Repeat a flag to give a list. A `--no-` form turns the setting off or empties it. A workspace keeps a remembered flag for later starts.',
    'A duration reads `90s`, `10m`, `2h` or `7d`, and a bare number is seconds. [Commands](commands.md#flags-of-one-start) has the flags that are no settings.',
    ...Object.entries(HEADINGS).flatMap(([group, heading]) => [
      '',
      `## ${heading.slice(0, -1)}`,
      '',
      ...flagsOf(group),
    ]),
    '',
    '## Keys with no flag',
    '',
    ...[...KEYS].flatMap(([key, it]) => (it.flag ? [] : `- \`${key}\`: ${describe(it)}`)),
  ];
  await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot(join(ROOT, 'docs/settings.md'));
});

test('every link in the docs leads to a file, and to a heading of it', () => {
  const pages = [
    'README.md',
    'CONTRIBUTING.md',
    ...readdirSync(join(ROOT, 'docs')).map((it) => `docs/${it}`),
    ...readdirSync(join(ROOT, 'packages')).map((it) => `packages/${it}/README.md`),
  ]
    .map((it) => join(ROOT, it))
    .filter((it) => it.endsWith('.md') && existsSync(it));
  const anchorsOf = (path: string) =>
    (readFileSync(path, 'utf8').match(/(?<=^#+ ).*/gm) ?? []).map((it) =>
      it
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = pages.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].map(
      ([, file, anchor]) => ({ page, path: file ? join(dirname(page), file) : page, anchor }),
    ),
  );
  const broken = links.filter(
    ({ path, anchor }) => !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor)),
  );
  expect([links.length > 100, broken]).toEqual([true, []]);
});
