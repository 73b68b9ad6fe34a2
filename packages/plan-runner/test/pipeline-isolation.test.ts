import { execSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { describeTree } from '@ci/testkit';
import { expect, test } from 'vitest';
import {
  command,
  contract,
  gives,
  inEachIsolation,
  mounts,
  pipelineProject,
  run,
  takes,
  underBubblewrap,
} from './pipeline.js';

const LIB = { 'lib/a': 'old a', 'lib/b': 'old b', 'lib/deep/c': 'old c' };
const writable = mounts(['lib', '/work', 'readwrite']);

inEachIsolation((isolation) => {
  test('a step sees its mounts as they are, with modes, times and links, in a private folder', async () => {
    const look =
      'cat src/lib/link one > output/seen; src/lib/tool >> output/seen; date -r src/lib/a +%Y >> output/seen';
    const project = pipelineProject(
      [command('a', look, mounts(['./', '/src'], ['lib/b', 'one']))],
      { ...LIB, 'lib/tool': 'echo ran' },
    );
    chmodSync(project.path('lib/tool'), 0o755);
    symlinkSync('a', project.path('lib/link'));
    utimesSync(project.path('lib/a'), 1e9, 1e9);
    const { outcome, folder } = await run(project, { isolation });
    expect([outcome, project.read(`${folder}/a/output/seen`)]).toEqual([
      'completed',
      'old aold bran\n2001\n',
    ]);
    expect(readdirSync(`${folder}/a`)).toEqual([
      '.claude',
      'CLAUDE.md',
      'artifacts',
      'one',
      'output',
      'src',
    ]);
    expect([folder, `${folder}/..`].map((path) => statSync(path).mode & 0o777)).toEqual([
      0o700, 0o700,
    ]);
  });

  test.for([
    'echo new > src/a',
    'rm src/deep/c',
    'touch src/new',
    'chmod 777 src/a',
    'mv src/a src/z',
  ])('`%s` in a read-only mount fails the step, and leaves the source alone', async (change) => {
    const project = pipelineProject([command('a', change, mounts(['lib', '/src']))], LIB);
    const before = describeTree(project.path('lib'));
    const { outcome, reason } = await run(project, { isolation, maxAttempts: 1 });
    expect([outcome, describeTree(project.path('lib'))]).toEqual(['failed', before]);
    expect(reason).toMatch(/read-only/i);
  });

  test('a contract may not write to a read-only mount either', async () => {
    const project = pipelineProject(
      [
        command('a', 'true', {
          ...mounts(['lib', '/src']),
          ...contract({ type: 'test_suite', command: 'touch src/x' }),
        }),
      ],
      LIB,
    );
    expect((await run(project, { isolation, maxAttempts: 1 })).outcome).toBe('failed');
  });

  test("a mount of the whole project shows neither stored artifacts nor other steps' folders", async () => {
    const project = pipelineProject([
      command('a', 'echo "top$((1 + 1))secret" > output/r', gives('output/r')),
      command('b', '! grep -r "top[2]secret" ro rw', {
        dependencies: ['a'],
        ...mounts(['./', '/ro'], ['./', '/rw', 'readwrite']),
      }),
    ]);
    expect((await run(project, { isolation, root: 'runs' })).outcome).toBe('completed');
  });

  test('every kind of change to a read-write mount reaches the source', async () => {
    const changes =
      'cd work; echo new > a; chmod +x a; rm -r b deep; echo file > deep; mkdir -p b/empty; ln -s a link';
    const project = pipelineProject([command('a', changes, writable)], LIB);
    const { folder, changes: listed } = await run(project, { isolation });
    expect(describeTree(project.path('lib'))).toEqual(describeTree(`${folder}/a/work`));
    expect(listed?.files).toContainEqual({ path: 'lib/a', added: 1, removed: 1 });
  });

  test('a read-write mount may lie in a read-only one', async () => {
    const step = command(
      'a',
      'cat src/a > src/deep/c',
      mounts(['lib', '/src'], ['lib/deep', '/src/deep', 'readwrite']),
    );
    const project = pipelineProject([step], LIB);
    expect([(await run(project, { isolation })).outcome, project.read('lib/deep/c')]).toEqual([
      'completed',
      'old a',
    ]);
  });

  test('a retry starts clean, the failed folder is kept, and only the passing attempt is written back', async () => {
    const step = command('a', 'ls work > output/seen; touch "work/try$CLAUDE_ITERATE_ATTEMPT"', {
      ...writable,
      ...contract({ type: 'test_suite', command: 'touch work/coverage; test -f work/try2' }),
    });
    const project = pipelineProject([step], { 'lib/a': '' });
    const { folder } = await run(project, { isolation });
    expect([readdirSync(project.path('lib')), project.read(`${folder}/a/output/seen`)]).toEqual([
      ['a', 'try2'],
      'a\n',
    ]);
    expect(existsSync(`${folder}/a~attempt-1/work/try1`)).toBe(true);
  });

  test('a step in a linked worktree cannot commit to the real branch', async () => {
    const commit =
      'cd work; git -c user.name=a -c user.email=a@localhost commit --allow-empty -m bad';
    const project = pipelineProject(
      [command('a', commit, mounts(['../linked', '/work', 'readwrite']))],
      { '../main/a': '' },
    );
    project.git('-C', '../main', 'init');
    project.git('-C', '../main', 'commit', '--allow-empty', '-m', 'mine');
    project.git('-C', '../main', 'worktree', 'add', '../linked');
    await run(project, { isolation, maxAttempts: 1 });
    expect(project.git('-C', '../linked', 'log', '--format=%s')).toBe('mine');
  });

  test('a schema is checked against a file in a read-only mount', async () => {
    const schema = contract({
      type: 'json_schema',
      source: 'src/a.json',
      schema: { type: 'object' },
    });
    const project = pipelineProject(
      [command('a', 'true', { ...mounts(['lib', '/src']), ...schema })],
      { 'lib/a.json': '{}' },
    );
    expect((await run(project, { isolation })).outcome).toBe('completed');
  });

  test.runIf(process.getuid?.() === 0)(
    "root can work on another user's files, which stay theirs",
    async () => {
      const project = pipelineProject(
        [command('a', 'echo new > work/a; touch work/made', writable)],
        LIB,
      );
      execSync('chown -R 1234 lib', { cwd: project.root });
      await run(project, { isolation });
      expect([
        project.read('lib/a'),
        ...['a', 'made'].map((it) => statSync(project.path(`lib/${it}`)).uid),
      ]).toEqual(['new\n', 1234, 1234]);
    },
  );

  test('artifacts are copies', async () => {
    const project = pipelineProject([
      command('a', 'mkdir output/d; echo first > output/d/f', gives('output/d')),
      command('b', 'echo spoilt > artifacts/a/f', takes('a')),
      command('c', 'grep first artifacts/a/f', { ...takes('a'), dependencies: ['b'] }),
    ]);
    expect((await run(project, { isolation })).outcome).toBe('completed');
  });
});

underBubblewrap(() => {
  test.for([
    ['write the source by its real path', 'echo x > "$CLAUDE_ITERATE_PROJECT/lib/a"'],
    ['write it through an absolute link', 'echo x > src/absolute'],
    [
      'write it through another process',
      'for root in /proc/[0-9]*/root; do echo x > "$root$CLAUDE_ITERATE_PROJECT/lib/a" && exit; done; false',
    ],
    ['take a mount down', 'umount src || mount -o remount,rw src'],
    ["see another step's folder", 'ls ../a'],
    ['see stored artifacts', 'ls "$CLAUDE_ITERATE_WORKSPACE/runs"'],
  ])('a step cannot %s', async ([, attempt]) => {
    const project = pipelineProject(
      [
        command('a', 'touch output/r', gives('output/r')),
        command('b', `! ( ${attempt} )`, { dependencies: ['a'], ...mounts(['lib', '/src']) }),
      ],
      LIB,
    );
    symlinkSync(project.path('lib/a'), project.path('lib/absolute'));
    const { outcome, folder, isolation } = await run(project);
    expect([outcome, isolation, project.read('lib/a')]).toEqual([
      'completed',
      'bubblewrap',
      'old a',
    ]);
    expect(readdirSync(`${folder}/b/src`)).toEqual([]);
  });
});

test('where bubblewrap is not permitted the run says so and copies, unless it is demanded', async () => {
  const project = pipelineProject([command('a', 'true')], {
    '../bin/bwrap': '#!/bin/sh\necho "bwrap: No permissions" >&2; exit 1',
  });
  chmodSync(project.path('../bin/bwrap'), 0o755);
  await expect(run(project, { isolation: 'bubblewrap' })).rejects.toMatchObject({
    code: 'NO_ISOLATION',
  });
  const { isolation, warnings } = await run(project);
  expect([isolation, warnings]).toEqual([
    'copy',
    expect.stringContaining('Mounts are copies, since bubblewrap is'),
  ]);
});

test.for([
  ['edited', 'echo mine > a'],
  ['deleted', 'rm a'],
  ['made', 'echo mine > new'],
  ['turned into a link', 'mv deep real; ln -s real deep'],
])('nothing is written back over what the user has %s meanwhile', async ([, edit = '']) => {
  const step = command('a', `for f in a b new deep/c; do echo step >> work/$f; done`, writable);
  const project = pipelineProject([step], LIB);
  let edited = {};
  const stopAt = (event: { type: string }) => {
    if (event.type !== 'agent.finished') return;
    execSync(edit, { cwd: project.path('lib') });
    edited = describeTree(project.path('lib'));
  };
  expect((await run(project, { stopAt })).outcome).toBe('blocked');
  expect(describeTree(project.path('lib'))).toEqual(edited);
});

test("an edit to another file stands beside the step's, and .git is never written back", async () => {
  const step = command('a', 'echo step > work/a; echo step > work/.git/HEAD', writable);
  const project = pipelineProject([step], { ...LIB, 'lib/.git/HEAD': 'mine' });
  await run(project, {
    stopAt: (event) => event.type === 'agent.finished' && project.write({ 'lib/b': 'mine' }),
  });
  expect(['a', 'b', '.git/HEAD'].map((name) => project.read(`lib/${name}`))).toEqual([
    'step\n',
    'mine',
    'mine',
  ]);
});

test("of two steps that change one file, the later starts again from the first one's, at no cost", async () => {
  const meet =
    'touch "$HOME/$CLAUDE_ITERATE_STEP"; until [ -f "$HOME/a" -a -f "$HOME/b" ]; do sleep 0.05; done';
  const project = pipelineProject(
    ['a', 'b'].map((id) => command(id, `${meet}; echo ${id} >> work/log`, writable)),
    { 'lib/log': '' },
  );
  expect((await run(project, { maxAttempts: 1 })).outcome).toBe('completed');
  expect(project.read('lib/log').split('\n').sort()).toEqual(['', 'a', 'b']);
});

test('a file is not written back through a link that it replaced, nor is a mount removed whole', async () => {
  const project = pipelineProject(
    [
      command('a', 'rm work/out; mkdir work/out; echo step > work/out/f', writable),
      command('b', 'rm -r work', { ...writable, dependencies: ['a'] }),
    ],
    { 'lib/a': '', 'other/f': 'mine' },
  );
  symlinkSync('../other', project.path('lib/out'));
  expect((await run(project, { maxAttempts: 1 })).outcome).toBe('failed');
  expect([project.read('other/f'), project.read('lib/out/f')]).toEqual(['mine', 'step\n']);
});

test.for([
  'ln -s "$HOME/secret" output/r',
  'mkdir output/r; ln -s "$HOME/secret" output/r/x',
  'mkfifo output/r',
])('an artifact made with `%s` is refused', async (source) => {
  const project = pipelineProject([command('a', source, gives('output/r'))], {
    '../home/secret': '',
  });
  expect((await run(project, { maxAttempts: 1 })).reason).toMatch(
    /the artifact result \(output\/r\) (is|holds x, which is) not a file/,
  );
});

test.runIf(process.platform === 'linux')(
  'a name that is not UTF-8 fails the step, and loses no file',
  async () => {
    const project = pipelineProject(
      [command('a', String.raw`mv work/a "$(printf 'work/\351')"`, writable)],
      LIB,
    );
    const { reason } = await run(project, { maxAttempts: 1 });
    expect([reason, project.read('lib/a')]).toEqual([
      expect.stringContaining('must be UTF-8'),
      'old a',
    ]);
  },
);

test('a folder that a step has made unreadable does not end the run', async () => {
  const project = pipelineProject([command('a', 'mkdir -m 0 output/closed')]);
  expect((await run(project)).outcome).toBe('completed');
});
