// Applies the changesets. The CLI bundles the libraries, and changesets would not move it for those alone.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listPublished } from './packages.js';
import { root } from './pnpm.js';

const CLI = 'claude-iterate';

/** @type {(...args: string[]) => void} */
const npm = (...args) => void execFileSync('npm', args, { cwd: root, stdio: 'inherit' });
/** @type {() => Map<string, string>} */
const readVersions = () => new Map(listPublished().map(({ name, version }) => [name, version]));

const before = readVersions();
npm('exec', '--no', 'changeset', 'version');
const moved = [...readVersions()].filter(([name, version]) => before.get(name) !== version);
if (moved.length > 0 && !moved.some(([name]) => name === CLI)) {
  const list = moved.map((it) => it.join(' ')).join(', ');
  writeFileSync(
    join(root, '.changeset/bundled.md'),
    `---\n'${CLI}': patch\n---\n\nBundles ${list}.\n`,
  );
  npm('exec', '--no', 'changeset', 'version');
}
// Installing from a git URL takes the root for the CLI.
const version = readVersions().get(CLI);
npm('pkg', 'set', `version=${version}`);
// Claude Code updates a plugin only when its version changes.
const plugin = join(root, 'plugin/.claude-plugin/plugin.json');
writeFileSync(plugin, readFileSync(plugin, 'utf8').replace(/(?<="version": ")[^"]+/, `${version}`));
