import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { plainProject, type TempProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { CLI, cli, cliJson } from './cli.js';

const firstScreen = (text: string) => text.split('\n').slice(0, 23).join('\n');

test('the first screen of help has what a newcomer needs', async () => {
  const project = plainProject();
  expect(firstScreen((await cli(project, '--help')).stdout)).toMatch(
    /Start here:\n {2}demo .*\n {2}doctor .*\n {2}run .*\n {2}plan .*\n {2}show .*\n {2}report .*\n {2}resume .*\n\n/,
  );
  expect(firstScreen((await cli(project, 'run', '--help')).stdout)).toMatch(
    /Most used:\n {2}--prompt[^]*auto[^]*check[^]*max-cost[^]*--dry-run[^]*--detach/,
  );
});

test('help takes the words of any command, and refuses others', async () => {
  const project = plainProject();
  const shown = await cli(project, 'help', 'plan', 'run');
  expect(shown).toEqual(await cli(project, 'plan', 'run', '--help'));
  expect(shown.stdout).toMatch(/^Usage: claude-iterate plan run/);
  expect(await cli(project, 'help', 'plan', 'walk')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("There is no command 'plan walk'"),
  });
});

test("a flag's help gives the default that its config key has", async () => {
  const project = plainProject();
  const [{ value }] = (await cliJson(project, 'config', 'idleTimeout')) as [{ value: string }];
  expect((await cli(project, 'run', '--help')).stdout.replace(/\s+/g, ' ')).toContain(
    `--idle-timeout <duration> the longest that the agent may be silent (default: ${value})`,
  );
});

async function suggestions(project: TempProject, ...words: string[]) {
  const { stdout } = await cli(project, 'complete', '--', ...words);
  return stdout
    .trimEnd()
    .split('\n')
    .map((line) => line.split('\t')[0]);
}

test('completion suggests commands, flags, keys and workspaces, and leaves files to the shell', async () => {
  const project = plainProject();
  await cli(project, 'init', 'fix-sum');
  expect(await suggestions(project, 'plan', '')).toEqual(expect.arrayContaining(['run', 'draft']));
  expect(await suggestions(project, 'plan', 'run', '--par')).toEqual(['--parallel', ':4']);
  expect(await suggestions(project, 'run', '--no-ch')).toEqual(['--no-check', ':4']);
  expect(await suggestions(project, 'config', 'maxC')).toEqual(['maxCost', ':4']);
  expect(await suggestions(project, 'show', '')).toEqual(['fix-sum', ':4']);
  expect(await suggestions(project, 'run', '--output', 'v')).toEqual(['verbose', ':4']);
  expect(await suggestions(project, 'run', '--agent', 'co')).toEqual(['codex', ':4']);
  expect(await suggestions(project, 'help', 'pl')).toEqual(['plan', ':4']);
  expect(await suggestions(project, 'help', 'plan', 'd')).toEqual(['draft', ':4']);
  expect(await suggestions(project, 'init', '')).toEqual([':4']);
  expect(await suggestions(project, 'plan', 'run', 'do')).toEqual([':0']);
});

test('the completion script registers itself in bash', () => {
  const project = plainProject();
  writeFileSync(project.path('../bin/claude-iterate'), `#!/bin/sh\nexec node '${CLI}' "$@"\n`, {
    mode: 0o755,
  });
  const { stdout } = spawnSync(
    'bash',
    ['-c', 'eval "$(claude-iterate completion bash)"; complete -p claude-iterate'],
    { cwd: project.root, env: project.env, encoding: 'utf8' },
  );
  expect(stdout).toMatch(/^complete -o default -F \S+ claude-iterate\n$/);
});
