import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gitProject, plainProject, type TempProject, tempFolder } from '@ci/testkit';
import { beforeAll, expect, test, vi } from 'vitest';
import { listPublished } from '../../scripts/packages.js';
import { findFreePort } from '../free-port.js';
import { supervised } from '../supervise.js';
import { exampleIn, exec, REPOSITORY } from './exec.js';

const scratch = mkdtempSync(join(tmpdir(), 'iterate-publish-'));
const checkout = join(scratch, 'checkout');
const port = await findFreePort();
const registry = `http://127.0.0.1:${port}/`;

beforeAll(async () => {
  const verdaccio = await startVerdaccio();
  await copyCheckout();
  await publish();
  return async () => {
    if (verdaccio.kill()) await once(verdaccio, 'exit');
    rmSync(scratch, { recursive: true });
  };
});

/** It has no uplink, so whatever it serves was published to it here. */
async function startVerdaccio() {
  const config = {
    storage: join(scratch, 'storage'),
    max_body_size: '100mb',
    web: { enable: false },
    packages: { '**': { access: '$all', publish: '$all' } },
  };
  writeFileSync(join(scratch, 'verdaccio.json'), JSON.stringify(config));
  const program = join(import.meta.dirname, 'registry/node_modules/verdaccio/bin/verdaccio');
  const child = spawn(
    process.execPath,
    [program, '--config', 'verdaccio.json', '--listen', `127.0.0.1:${port}`],
    { cwd: scratch, env: { HOME: scratch }, stdio: 'ignore' },
  );
  await vi.waitFor(() => fetch(`${registry}-/ping`), { timeout: 60_000, interval: 200 });
  return child;
}

/** A built copy with no changesets waiting, in which versions can be changed. */
async function copyCheckout() {
  const files = ['package.json', 'pnpm-workspace.yaml', 'LICENSE', '.changeset/config.json'];
  for (const name of [...files, 'packages', 'apps', 'plugin', 'scripts'])
    cpSync(join(REPOSITORY, name), join(checkout, name), {
      recursive: true,
      verbatimSymlinks: true,
    });
  symlinkSync(join(REPOSITORY, 'node_modules'), join(checkout, 'node_modules'));
  writeFileSync(
    join(checkout, '.npmrc'),
    `@ci:registry=${registry}\n//127.0.0.1:${port}/:_authToken=made-up\n`,
  );
  await exec(checkout, ['git', 'init']);
}

function publish() {
  return exec(checkout, ['npm', 'run', 'release:publish', '--', '--registry', registry]);
}

async function publishedVersions() {
  const versions = listPublished().map(async ({ name }) => {
    const answer = (await (await fetch(registry + name)).json()) as { versions: object };
    return [name, Object.keys(answer.versions)] as const;
  });
  return Object.fromEntries(await Promise.all(versions));
}

/** Installs one library into a new project. Only the scope `@ci` is asked of Verdaccio. */
async function installAlone(name: string) {
  const folder = tempFolder();
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  await exec(folder, [
    'npm',
    'install',
    '--no-audit',
    '--no-fund',
    `--@ci:registry=${registry}`,
    name,
  ]);
  const readme = readFileSync(join(folder, 'node_modules', name, 'README.md'), 'utf8');
  writeFileSync(join(folder, 'example.js'), exampleIn(readme));
  return {
    libraries: readdirSync(join(folder, 'node_modules/@ci')),
    runExample: ({ root, env }: TempProject) =>
      exec(root, [process.execPath, join(folder, 'example.js')], env),
  };
}

test('npx fetches the CLI from the registry, and it proves a goal', async () => {
  const project = gitProject({ answer: 'wrong' });
  const claim = { complete: true };
  project.script({ work: [{ claim }, { write: { answer: 'right' }, claim }] });
  const goal = ['run', 'task', '--prompt', 'Fix it', '--check', 'grep right answer', '--no-delay'];
  const npx = ['npx', '--yes', '--registry', registry, 'claude-iterate'];
  expect(await exec(project.root, [...npx, ...goal], project.env)).toMatch(
    /Check failed[^]*task: completed after 2 iterations/,
  );
});

test('@ci/workspace installs without the engine, and its example runs', async () => {
  const { libraries, runExample } = await installAlone('@ci/workspace');
  expect(libraries).toEqual(['files', 'schema', 'status', 'workspace']);
  expect(await runExample(plainProject())).toContain('hasInstructions: true');
});

test('@ci/recovery installs without the engine, and its example supervises the real client', async () => {
  const { libraries, runExample } = await installAlone('@ci/recovery');
  expect(libraries).not.toContain('plan-runner');
  const { project, heard } = await supervised(() => {
    project.write({ 'TASKS.md': '- [x] Add the parser' });
    return { say: 'It is added.' };
  });
  project.write({ 'TASKS.md': '- [ ] Add the parser' });
  expect(await runExample(project)).toMatch(/^completed /);
  expect(heard.join()).toContain('Do the tasks in TASKS.md');
});

test.for([
  ['@ci/notify', ['@ci/notify', 'claude-iterate']],
  ['@ci/plan-runner', ['@ci/forge', '@ci/plan-runner', '@ci/worker', 'claude-iterate']],
] as const)('a fix to %s releases only %j', async ([name, expected]) => {
  const before = await publishedVersions();
  writeFileSync(join(checkout, '.changeset/fix.md'), `---\n'${name}': patch\n---\n\nA fix.\n`);
  await exec(checkout, ['npm', 'run', 'release:version']);
  await publish();

  const moved = Object.entries(await publishedVersions()).filter(
    ([it, versions]) => versions.length > (before[it]?.length ?? 0),
  );
  expect(moved.map(([it]) => it).sort()).toEqual(expected);
});
