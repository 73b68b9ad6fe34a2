import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

const REPOSITORY = join(import.meta.dirname, '..');

/**
 * Packs the libraries and lays them out in a project as npm would, but with no registry: what each declares
 * from elsewhere is linked from the checkout. node-pty is left out, as where it cannot be built.
 */
export function installTarballs(project: string): void {
  const packed = execFileSync(
    process.execPath,
    [join(REPOSITORY, 'scripts/pack.js'), join(project, 'tarballs')],
    {
      encoding: 'utf8',
      env: { ...process.env, npm_config_offline: 'true' },
    },
  );
  for (const tarball of packed.split('\n').filter((it) => /\/ci-[^/]*$/.test(it))) {
    execFileSync('tar', ['xzf', tarball], { cwd: project });
    const { name, dependencies } = JSON.parse(
      readFileSync(join(project, 'package/package.json'), 'utf8'),
    ) as { name: string; dependencies: object };
    const folder = join(project, 'node_modules', name);
    mkdirSync(dirname(folder), { recursive: true });
    renameSync(join(project, 'package'), folder);
    const owners = [name, ...Object.keys(dependencies)].map((it) =>
      join(REPOSITORY, it.replace('@ci', 'packages')),
    );
    for (const it of Object.keys(dependencies).filter((other) => !other.startsWith('@ci/')))
      link(owners.find((owner) => existsSync(join(owner, 'node_modules', it))) ?? '', folder, it);
  }
  link(REPOSITORY, project, '@types/node');
}

function link(from: string, to: string, name: string): void {
  const path = join(to, 'node_modules', name);
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(realpathSync(join(from, 'node_modules', name)), path);
}
