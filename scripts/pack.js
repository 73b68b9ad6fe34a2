// Packs every package that is published into a folder: the argument, or `tarballs`.
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { listPublished } from './packages.js';
import { pnpm, root } from './pnpm.js';

const folder = resolve(process.argv[2] ?? join(root, 'tarballs'));
const list = () =>
  readdirSync(folder).filter((name) => /^(ci-[a-z-]+|claude-iterate)-\d.*\.tgz$/.test(name));

mkdirSync(folder, { recursive: true });
for (const name of list()) rmSync(join(folder, name));
const filters = listPublished().flatMap(({ name }) => ['--filter', name]);
pnpm([...filters, 'pack', '--pack-destination', folder], { quiet: true });
for (const name of list()) process.stdout.write(`${join(folder, name)}\n`);
