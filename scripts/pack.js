// Packs every package that is published into a folder: the argument, or `tarballs`.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { listPublished } from './packages.js';
import { ownEnv, root } from './pnpm.js';
import { stagePackage } from './stage-package.js';

const folder = resolve(process.argv[2] ?? join(root, 'tarballs'));
const list = () =>
  readdirSync(folder).filter((name) => /^(ci-[a-z-]+|claude-iterate)-\d.*\.tgz$/.test(name));

mkdirSync(folder, { recursive: true });
for (const name of list()) rmSync(join(folder, name));
const stage = mkdtempSync(join(tmpdir(), 'claude-iterate-pack-'));
process.on('exit', () => rmSync(stage, { recursive: true, force: true }));
const staged = listPublished().map((it, _, all) => stagePackage(it, all, join(stage, it.name)));
execFileSync('npm', ['pack', '--loglevel=error', '--pack-destination', folder, ...staged], {
  cwd: stage,
  env: ownEnv,
  stdio: ['ignore', 'ignore', 'inherit'],
});
for (const name of list()) process.stdout.write(`${join(folder, name)}\n`);
