import { spawnSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { gitProject, isAlive, plainProject, type TempProject, until } from '@ci/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CLI, cli, cliJson, start } from './cli.js';

const WORKSPACE = 'claude-iterate/workspaces/task';
const RUN = ['run', 'task', '--prompt', 'Do it', '--check', 'true', '--no-delay', '-m', '1000'];

/** Notes whether anything of an earlier agent is alive, starts a child, and does one item. */
const AGENT = `#!/bin/sh
trap '' PIPE
earlier=$(tail -n 8 ../pids | paste -sd, -)
[ -n "$earlier" ] && ps -o stat= -p "$earlier" | grep -qv Z && echo "$earlier" >> ../overlaps
echo $$ >> ../pids
sleep 100 & echo $! >> ../pids
echo "$CLAUDE_ITERATE_ATTEMPT" >> ../calls
sleep 0.03
case "$*" in *--json-schema*) ;; *)
  touch "item-$CLAUDE_ITERATE_ATTEMPT"
  [ -e ../enough ] && complete=true || complete=false
  echo "{\\"complete\\": $complete}" > ../claim && mv ../claim "$CLAUDE_ITERATE_STATUS_FILE"
esac
echo '{"type":"result","total_cost_usd":1,"structured_output":{"verdict":"pass","summary":"","issues":[]}}'
`;

const linesOf = (project: TempProject, path: string) =>
  project.exists(path) ? project.read(path).split('\n').slice(0, -1) : [];
const eventsOf = (project: TempProject) =>
  linesOf(project, `${WORKSPACE}/events.jsonl`).map((line) => JSON.parse(line));
const finished = (project: TempProject) =>
  eventsOf(project).flatMap((it) =>
    it.type === 'agent.finished' && it.ending.kind === 'finished' ? it.attempt : [],
  );

test('killed at sixty random instants, it repeats no work, overlaps no agents and breaks no file', async () => {
  const project = gitProject({ '../pids': '' });
  writeFileSync(project.path('../bin/claude'), AGENT);
  const instants = fc.sample(fc.tuple(fc.boolean(), fc.noBias(fc.integer({ min: 0, max: 250 }))), {
    seed: 6,
    numRuns: 60,
  });

  for (const [fromFirstLine, ms] of instants) {
    const done = finished(project).length;
    project.write({ '../calls': '' });
    const { child, ended, stdout } = start(project, RUN);
    // Half are timed from the run's first line, so that a slow machine still gets past start-up.
    if (fromFirstLine) await until(stdout);
    await setTimeout(ms);
    child.kill('SIGKILL');
    expect((await ended).stderr).toBe('');

    expect(linesOf(project, '../calls').filter((attempt) => Number(attempt) <= done)).toEqual([]);
    const files = project.exists(WORKSPACE) ? readdirSync(project.path(WORKSPACE)) : [];
    for (const file of files.filter((name) => name.endsWith('.json')))
      JSON.parse(project.read(`${WORKSPACE}/${file}`));
  }

  project.write({ '../enough': '' });
  expect((await cli(project, ...RUN)).code).toBe(0);
  const attempts = finished(project);
  expect(attempts).toEqual(attempts.map((_, index) => index + 1));
  expect(await cliJson(project, 'show', 'task')).toMatchObject([
    { outcome: 'completed', iterations: attempts.length, costUsd: attempts.length + 1 },
  ]);
  expect(linesOf(project, '../overlaps')).toEqual([]);
  expect(linesOf(project, '../pids').map(Number).filter(isAlive)).toEqual([]);
  expect(readdirSync(project.path(WORKSPACE)).filter((name) => name.startsWith('.tmp'))).toEqual(
    [],
  );
  expect(project.git('fsck', '--no-dangling')).toBe('');
}, 180_000);

test('when a write fails for want of room, it is an error, and the next start carries on', async () => {
  const project = gitProject();
  project.script({ work: [{ sh: 'echo x >> progress' }] });
  await cli(project, ...RUN, '-m', '1');
  // The limit on file size stands in for a full disk: it too takes part of a write, and fails the rest.
  const limited = spawnSync(
    'bash',
    [
      '-c',
      'ulimit -f 12; exec "$@"',
      '-',
      process.execPath,
      CLI,
      ...RUN,
      '--json',
      '--check',
      'seq 3000; false',
      '--max-attempts',
      '1000',
    ],
    {
      cwd: project.root,
      env: project.env,
      encoding: 'utf8',
    },
  );
  expect([limited.status, limited.stderr]).toEqual([1, '']);
  expect(JSON.parse(limited.stdout.trimEnd().split('\n').at(-1) ?? '')).toMatchObject({
    type: 'run.finished',
    outcome: 'error',
    reason: expect.stringContaining('EFBIG'),
  });

  project.script({ work: [{ claim: { complete: true } }] });
  expect((await cli(project, ...RUN)).code).toBe(0);
  expect(finished(project).slice(0, 2)).toEqual([1, 2]);
});

test('a run works in a repository with no commit, no identity and a stale index.lock', async () => {
  const project = plainProject();
  project.git('init');
  project.write({ '.git/index.lock': '' });
  project.script({ work: [{ write: { a: 'a' }, claim: { complete: true } }] });
  expect(await cli(project, ...RUN)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('a +1 -0'),
  });
});
