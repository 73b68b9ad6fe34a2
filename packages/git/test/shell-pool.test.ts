import { execFileSync } from 'node:child_process';
import { gitProject, isAlive, until } from '@ci/testkit';
import { expect, test } from 'vitest';
import { ask, gitIn } from '../src/git.js';

const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));

function open(own = {}) {
  const project = gitProject();
  return { project, git: gitIn(project.root, project.env, own) };
}

test.for([0, 1, 5000])('%i of every byte go in and come out unchanged', async (count) => {
  const { git } = open();
  const input = Buffer.concat(Array.from({ length: count }, () => EVERY_BYTE));
  const blob = await ask(git, ['hash-object', '-w', '--stdin'], { input });
  expect((await git(['cat-file', 'blob', blob ?? ''])).equals(input)).toBe(true);
});

test('arguments and variables stay text', async () => {
  const words = ["it's", '$(touch made)', '`touch made`', 'a\nb', '', '*', '\\c', ') é'];
  const { project, git } = open({ OWN: words.join() });
  const output = await git(words, { script: 'printf "%s\\0" "$OWN" "$@"' });
  expect(output.toString().split('\0')).toEqual([words.join(), ...words, '']);
  expect(project.exists('made')).toBe(false);
});

test('a command leaves nothing to the next, which has the same shell', async () => {
  const { project, git } = open({ OWN: 'set' });
  const input = Buffer.from('unread');
  const shell = await ask(git, [], { script: 'export MORE=set; echo $$', input });
  const script = 'cat; echo $$ "$PWD" $OWN $MORE';
  expect(await ask(gitIn(project.home, project.env), [], { script })).toBe(
    `${shell} ${project.home}`,
  );
});

test("the user's CDPATH adds nothing to a script's output", async () => {
  const { root, env } = gitProject({ 'folder/file': '' });
  expect(await ask(gitIn(root, { ...env, CDPATH: '.' }), [], { script: 'cd folder' })).toBe('');
});

test('a long input need not be read', async () => {
  const input = Buffer.alloc(5_000_000);
  expect(await ask(open().git, ['branch', '--show-current'], { input })).toBe('main');
});

test('commands run side by side, and each gets its own output', async () => {
  const { git } = open();
  const script = 'touch "$1"; until [ -e a ] && [ -e b ]; do sleep 0.01; done; echo "$1"';
  expect(await Promise.all(['a', 'b'].map((it) => ask(git, [it], { script })))).toEqual(['a', 'b']);
});

test.for([undefined, EVERY_BYTE])('a script stops at its first failure, and says why', (input) =>
  expect(open().git([], { script: 'git cat-file -t nothing; true', input })).rejects.toMatchObject({
    code: 'GIT_FAILED',
    message: expect.stringContaining('Not a valid object name nothing') as string,
  }),
);

test('a folder that is gone is no answer from git', async () => {
  const { project } = open();
  await expect(ask(gitIn(project.path('gone'), project.env), ['status'])).rejects.toThrow('gone');
});

test('an abort ends all that the command has started, and the next one works', async () => {
  const { project, git } = open();
  const stop = new AbortController();
  const script = 'sleep 600 & echo $! > draft; mv draft pid; wait';
  const running = ask(git, [], { script, signal: stop.signal });
  await until(() => project.exists('pid'));
  stop.abort();
  expect([await running, isAlive(Number(project.read('pid')))]).toEqual([undefined, false]);
  expect(await ask(git, ['version'], { signal: stop.signal })).toBeUndefined();
  expect(await ask(git, ['branch', '--show-current'])).toBe('main');
});

test('a shell that is killed fails its command, and an idle one ends by itself', async () => {
  const { git } = open();
  expect(await ask(git, [], { script: 'kill -KILL $$' })).toBeUndefined();
  const shell = Number(await ask(git, [], { script: 'echo $$' }));
  expect(execFileSync('ps', ['-o', 'ppid=', '-p', String(shell)]).toString()).toContain(
    String(process.pid),
  );
  await until(() => !isAlive(shell));
});
