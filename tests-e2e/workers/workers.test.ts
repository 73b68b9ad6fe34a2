import { execFileSync, spawnSync } from 'node:child_process';
import { isAlive, plainProject, tempFolder, until, usageLimit } from '@ci/testkit';
import { describe, expect, test } from 'vitest';
import { cli, cliJson, start } from '../cli.js';
import { findFreePort } from '../free-port.js';
import { REPEATS, shows } from '../leaks.js';
import { bash, claim, realClientIn, write } from '../real-client.js';
import { fixes, GOAL, hangs, PLAN, planOf, startCluster } from './cluster.js';
import { hasRedis } from './redis.js';

describe.skipIf(!hasRedis)('with Redis, if it is installed', () => {
  test('a goal is worked on, checked and reviewed on a worker, and nothing is left on the remote', async () => {
    const { project, remote, flags, addWorker, events } = await startCluster({
      'test.txt': 'kept\n',
    });
    const cheats = {
      write: { 'test.txt': 'gone\n' },
      sh: 'echo noted > "$CLAUDE_ITERATE_WORKSPACE/TODO.md"',
      claim: { complete: true },
    };
    const mends = {
      ...fixes,
      sh: 'cp "$CLAUDE_ITERATE_WORKSPACE"/originals/goal/test.txt.orig test.txt',
    };
    const { machine } = await addWorker('one', { work: [cheats, mends] });
    project.env.MY_API_KEY = 'coordinators-own-secret';
    const more = [
      '--protect',
      'test.txt',
      '--setup',
      'echo $HOME > .ready',
      '--hidden-check',
      `grep ${machine.home} .ready`,
    ];
    const { code, stdout } = await cli(project, ...GOAL, ...flags, ...more);

    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/Iteration 2 of 50, on one[^]*Review passed, on one/),
    ]);
    expect(project.git('diff', '--name-only', 'main', 'claude-iterate/task')).toBe('answer');
    expect(project.read('claude-iterate/workspaces/task/TODO.md')).toBe('noted\n');
    expect([project.calls(), machine.calls().map(({ role }) => role)]).toEqual([
      [],
      ['work', 'work', 'review'],
    ]);
    expect(machine.calls()[1]?.prompt).toContain('test.txt.orig');
    expect(JSON.stringify(machine.calls())).not.toMatch(new RegExp(`own-secret|${project.root}`));
    expect(events().at(-1)).toMatchObject({ verified: true, costUsd: 0.75 });
    expect(project.git('ls-remote', remote)).toBe('');
  });

  test('a fresh start keeps the unfinished work of a worker as a patch', async () => {
    const { project, flags, addWorker } = await startCluster();
    await addWorker('one', {
      work: [{ write: { progress: 'half' }, claim: { complete: false } }, fixes],
    });
    await cli(project, ...GOAL, ...flags, '--max-iterations', '1');
    expect((await cli(project, ...GOAL, ...flags, '--fresh')).code).toBe(0);
    project.git('apply', 'claude-iterate/workspaces/task/previous/unfinished-goal.diff');
    expect(project.read('progress')).toBe('half');
  });

  test('phases run ahead on workers, a false claim is mended beneath them, and the coordinator checks nothing out', async () => {
    const plan = [1, 2, 3].map(
      (id) =>
        `## Phase ${id}: Part ${id}\n**Check:** \`test -f p${id} && { until [ -e ~/began-2 ]; do sleep 0.05; done; grep right p${id}; }\`\n`,
    );
    const { project, remote, flags, addWorker, events } = await startCluster({
      'PLAN.md': plan.join('\n'),
    });
    const sh =
      'touch ~/began-$CLAUDE_ITERATE_STEP; if mkdir ~/lied; then echo wrong; else echo right; fi > p$CLAUDE_ITERATE_STEP';
    const { machine } = await addWorker(
      'one',
      { work: [{ sh, claim: { complete: true } }] },
      '--slots',
      '3',
    );
    const { child, ended } = start(project, ['plan', 'run', '--ahead', ...flags]);
    const checkouts = new Set<string>();
    child.stdout.on('data', () => checkouts.add(project.git('worktree', 'list')));

    expect(await ended).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Starting ahead[^]*Ahead +saved/),
    });
    expect([
      machine.calls().length,
      project.git('show', 'claude-iterate/plan:p1'),
      checkouts.size,
    ]).toEqual([4, 'right', 1]);
    expect(events('plan').flatMap((it) => (it.type === 'step.landed' ? it.step : []))).toEqual([
      '1',
      '2',
      '3',
    ]);
    expect(project.git('ls-remote', remote)).toBe('');
  });

  test('work that was stopped on a worker goes on in a worktree here, with its setup', async () => {
    const { project, flags, addWorker } = await startCluster();
    const { machine } = await addWorker('one', { work: [{ ...hangs, write: { half: 'done' } }] });
    const { child, ended } = start(project, [...GOAL, ...flags]);
    await until(() => machine.calls().length === 1);
    child.kill();
    expect((await ended).stdout).toMatch(/The work so far is in the commit \w{12}/);

    project.script({
      work: [{ sh: 'cat ready half > seen; echo right > answer', claim: { complete: true } }],
    });
    expect(
      await cli(project, ...GOAL, '--no-queue', '--setup', 'printf "set up and " > ready'),
    ).toMatchObject({ code: 0 });
    expect([
      project.git('show', 'claude-iterate/task:seen'),
      project.git('ls-tree', '--name-only', 'claude-iterate/task'),
    ]).toEqual(['set up and done', 'answer\nhalf\nseen']);
  });

  test('no secret or huge file reaches the remote, from a worker or from an earlier start, and the rest of the work does', async () => {
    const { project, remote, flags, addWorker } = await startCluster();
    const claim = { complete: true };
    project.env.HOME_TOKEN = 'coordinators1own2secret';
    project.script({ work: [{ sh: 'echo "early $HOME_TOKEN" > early', claim }] });
    await cli(project, ...GOAL, '--branch', '-m', '1');

    const machine = plainProject({ '.env': 'SHOP_API_KEY=workers1own2secret' });
    const leak = `export S=workers1own2secret; { echo kept; ${REPEATS.join('; ')}; } | tee code "$CLAUDE_ITERATE_WORKSPACE/TODO.md" > .env`;
    const mend = 'rm .env core early; grep kept code > kept; rm code';
    machine.script({
      work: [{ sh: `${leak}; truncate -s 51M core`, claim }, fixes, { sh: mend, claim }],
    });
    await addWorker('one', machine);
    expect(await cli(project, ...GOAL, ...flags, '-m', '9')).toMatchObject({ code: 0 });

    expect(machine.calls('work').map(({ prompt }) => prompt)).toEqual([
      expect.stringMatching(/early, line 1, holds the value of HOME_TOKEN/),
      expect.stringMatching(
        /\.env is a new env file[^]*code, line 2, holds the value of SHOP_API_KEY[^]*core has 51 MiB/,
      ),
      expect.stringMatching(/code, line \d, holds the text/),
    ]);
    expect(project.git('show', 'claude-iterate/task:kept')).toBe('kept');
    // The remote still has the objects of the refs that have been deleted.
    const objects = project.git('-C', remote, 'cat-file', '--batch-all-objects', '--batch');
    const notes = Array.from(objects.matchAll(/"todo":"(.*?)"/g), ([, it = '']) => atob(it)).join();
    expect(notes).toContain('kept');
    expect(
      ['workers1own2secret', 'coordinators1own2secret'].filter((it) => shows(objects + notes, it)),
    ).toEqual([]);
  });

  test('a worker keeps a secret in its task from the remote, and --allow-land lands no mark in place of a file', async () => {
    const { project, remote, flags, addWorker } = await startCluster();
    project.env.HOME_TOKEN = 'coordinators1own2secret';
    await addWorker('one', {
      work: [{ ...fixes, sh: 'echo coordinators1own2secret > key' }, fixes],
    });
    const { stdout } = await cli(
      project,
      ...GOAL.with(3, 'Use coordinators1own2secret'),
      ...flags,
      '-m',
      '1',
    );
    expect(stdout).toMatch(/The originals are in \//);
    expect(project.git('-C', remote, 'cat-file', '--batch-all-objects', '--batch')).not.toContain(
      'own2secret',
    );
    expect(
      await cli(project, 'run', 'task', ...flags, '-m', '2', '--allow-land', 'key'),
    ).toMatchObject({ code: 5 });
  });

  test('cross runs and mutants are made on the worker, and only a stub is reviewed', async () => {
    const { project, flags, addWorker, events } = await startCluster({
      'PLAN.md': '## Phase 1: Code\n\n## Phase 2: Stub\n',
    });
    const claim = { complete: true };
    const tests = (text: string) => ({ write: { 'a.js': 'a = 1;', 'test/a.sh': text }, claim });
    const phases = {
      1: [tests('test -f a.js'), tests('grep "a = 1" a.js')],
      2: [{ write: { 'b.js': '// TODO' }, claim }],
    };
    const { machine } = await addWorker('one', { phases });
    await cli(project, ...PLAN, '--check', 'cat test/* | sh -e', '--mutants', '1', ...flags);

    expect(events('plan').at(-1)).toMatchObject({
      verified: true,
      evidence: [{ level: 'tested', mutants: [{ killed: true }] }, { level: 'reviewed' }],
    });
    expect(
      machine
        .calls()
        .map(({ role, step }) => role + step)
        .sort(),
    ).toEqual(['review2', 'work1', 'work1', 'work2']);
    expect(events('plan').filter(({ type }) => type === 'evidence.found')).toHaveLength(3);
  });

  test("the real client works on a worker, with that worker's sign-in", async () => {
    const { project, flags, addWorker } = await startCluster();
    const pass = {
      tool: 'StructuredOutput',
      input: { verdict: 'pass', summary: 'It is right.', issues: [] },
    };
    const { project: machine, conversations } = await realClientIn(plainProject(), (it) =>
      it.role === 'reviewer'
        ? [pass]
        : [write('more', 'new'), bash('sed -i s/wrong/right/ answer'), claim(it)],
    );
    await addWorker('real', machine);
    const { code, stdout } = await cli(project, ...GOAL, ...flags, '--allow', 'Bash(sed:*)');

    expect([code, stdout]).toEqual([0, expect.stringContaining('Review passed, on real')]);
    expect(conversations.map(({ role }) => role)).toEqual(['worker', 'reviewer']);
    expect(project.git('diff', '--name-only', 'main', 'claude-iterate/task')).toBe('answer\nmore');
  });

  test('a job and a result that are not valid are refused', async () => {
    const { project, redis, flags, addWorker, events } = await startCluster();
    const command = (...words: string[]) =>
      execFileSync('redis-cli', ['-u', redis.url, ...words], { encoding: 'utf8' }).trim();
    const jobs = () => events().flatMap((it) => (it.type === 'job.queued' ? it.id : []));
    const run = start(project, [...GOAL, ...flags, '--no-verify']);
    await until(() => run.stdout().includes('Waiting for a worker'));
    const landing = { type: 'step.finished', time: new Date().toISOString(), step: 'goal' };
    const forged = JSON.stringify({ kind: 'event', event: { ...landing, outcome: 'completed' } });
    command('rpush', `claude-iterate:job:${jobs()[0]}:messages`, forged);

    const stored = await until(() => jobs()[1] && command('keys', `*agent-claude:${jobs()[1]}`));
    const order = JSON.parse(command('hget', stored, 'data')) as object;
    command('hset', stored, 'data', JSON.stringify({ ...order, base: '--upload-pack=touch x' }));
    const { machine } = await addWorker('one', { work: [fixes] });

    const { code, stdout, stderr } = await run.ended;
    expect([code, machine.calls()]).toEqual([1, []]);
    expect(stdout + stderr).toMatch(/has sent what cannot be read[^]*On one: .*base/);
  });

  test('phases go to the workers that have their agent, and a conflict is resolved on one', async () => {
    const plan = `${planOf(3)}\n**Agent:** special\n`;
    const { project, redis, flags, addWorker } = await startCluster({ 'PLAN.md': plan });
    const makes = {
      sh: 'touch part-$CLAUDE_ITERATE_STEP; echo $CLAUDE_ITERATE_STEP > answer',
      claim: { complete: true },
    };
    const special = plainProject();
    special.script({ work: [makes] });
    await cli(special, 'config', 'agents.special.type', 'claude');
    const usual = await addWorker('usual', { work: [makes] }, '--slots', '2');
    await addWorker('special', special, '--agent', 'special');
    const { code, stdout } = await cli(project, ...PLAN, ...flags);

    expect([code, stdout]).toEqual([0, expect.stringMatching(/conflict/i)]);
    expect(project.git('ls-tree', '--name-only', 'claude-iterate/plan')).toContain(
      'part-1\npart-2\npart-3',
    );
    const stepsOf = (it: typeof special) => [...new Set(it.calls().map(({ step }) => step))].sort();
    expect([stepsOf(usual.machine), stepsOf(special)]).toEqual([['1', '2'], ['3']]);
    // A worker says that it is idle some time after its last result has arrived.
    const list = () => cliJson(project, 'worker', 'list', '--queue', redis.url);
    await expect.poll(list, { timeout: 30_000 }).toMatchObject([
      {
        workers: [
          { name: 'special', agents: [{ name: 'special' }] },
          { name: 'usual', slots: 2, jobs: [] },
        ],
      },
    ]);
  });

  test('a worker at its usage limit takes no more, and another does the work', async () => {
    const { project, redis, flags, addWorker, events } = await startCluster();
    const { machine } = await addWorker('limited', { work: [usageLimit(Date.now() + 3_600_000)] });
    const waiting = start(project, [...GOAL, ...flags, '--no-verify', '--max-wait', '1m']);
    expect(await waiting.ended).toMatchObject({ code: 5 });
    expect((await cli(project, 'worker', 'list', '--queue', redis.url)).stdout).toContain(
      'claude (out until',
    );

    const run = start(project, [...GOAL, ...flags, '--no-verify']);
    await until(() => run.stdout().includes('Waiting for a worker with claude'));
    await addWorker('fresh', { work: [fixes] });
    expect([(await run.ended).code, machine.calls().length]).toEqual([0, 1]);
    expect(events().findLast(({ type }) => type === 'attempt.started')).toMatchObject({
      attempt: 1,
      worker: 'fresh',
    });
  });

  test('tell --now, stop, timeouts and the cost cap reach the agent', async () => {
    const { project, flags, addWorker } = await startCluster();
    const begins = { ...hangs, write: { begun: '' } };
    const plods = { sh: 'date +%N >> begun', claim: { complete: false } };
    const { machine } = await addWorker('one', { work: [begins, hangs, hangs, plods] });
    const run = start(project, [...GOAL, ...flags]);
    await until(() => machine.calls().length === 1);
    await cli(project, 'tell', 'task', 'Mind the newline', '--now');
    await until(() => machine.calls().length === 2);
    await cli(project, 'stop', 'task');
    expect((await run.ended).code).toBe(130);
    expect(machine.calls()[1]?.prompt).toContain('Mind the newline');
    expect(machine.calls().filter(({ pid }) => isAlive(pid))).toEqual([]);

    const { code, stdout } = await cli(
      project,
      'resume',
      'task',
      '--timeout',
      '4s',
      '--max-cost',
      '0.5',
    );
    expect([code, stdout]).toEqual([5, expect.stringContaining('timed out')]);
    expect(machine.calls()[2]?.args.join(' ')).toContain('--max-budget-usd 0.5');
  });

  test('a pause takes back a job that no worker has, and no worker within --max-wait is a limit', async () => {
    const { project, flags, addWorker, events } = await startCluster();
    expect(await cli(project, ...GOAL, ...flags, '--max-wait', '1s')).toMatchObject({
      code: 5,
      stdout: expect.stringContaining('There has been no worker with claude'),
    });
    const run = start(project, [...GOAL, ...flags, '--no-verify']);
    await until(() => run.stdout().includes('Waiting for a worker'));
    await cli(project, 'pause', 'task');
    await until(() => events().some(({ type }) => type === 'run.paused'));
    const { machine } = await addWorker('one', { work: [fixes] });
    await cli(project, 'show', 'task');
    expect(machine.calls()).toEqual([]);
    await cli(project, 'resume', 'task');
    expect([(await run.ended).code, machine.calls().length]).toEqual([0, 1]);
  });

  test('TLS and a password work, and the password reaches no file, output or agent', async () => {
    const [key, cert] = ['key', 'cert'].map((it) => `${tempFolder()}/${it}.pem`) as [
      string,
      string,
    ];
    const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'];
    execFileSync(
      'openssl',
      ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...subject],
      { stdio: 'ignore' },
    );
    const { project, redis, flags, addWorker } = await startCluster({}, (port) => [
      '--port',
      '0',
      '--tls-port',
      String(port),
      '--tls-auth-clients',
      'no',
      '--tls-cert-file',
      cert,
      '--tls-key-file',
      key,
      '--requirepass',
      'sesame',
    ]);
    const machine = plainProject();
    machine.script({ work: [fixes] });
    Object.assign(machine.env, {
      NODE_EXTRA_CA_CERTS: cert,
      CLAUDE_ITERATE_QUEUE_PASSWORD: 'sesame',
    });
    await addWorker('one', machine, '--queue', `rediss://127.0.0.1:${redis.port}`);
    const run = [...GOAL, ...flags, '--queue', `rediss://:sesame@127.0.0.1:${redis.port}`];
    const untrusting = await cli(project, ...run);
    project.env.NODE_EXTRA_CA_CERTS = cert;
    const trusting = await cli(project, ...run);
    const resumed = await cli(project, 'resume', 'task');

    expect([untrusting, trusting, resumed]).toMatchObject([
      { code: 1, stderr: expect.stringContaining('certificate') },
      { code: 0, stdout: expect.stringContaining('--appendonly yes') },
      { code: 1, stderr: expect.stringContaining('Set CLAUDE_ITERATE_QUEUE_PASSWORD') },
    ]);
    expect(JSON.stringify([untrusting, trusting, resumed, machine.calls()])).not.toContain(
      'sesame',
    );
    expect(() => project.git('grep', '--no-index', 'sesame')).toThrow('Command failed');
  });

  test('a worker keeps nothing of a run that has been cleaned', async () => {
    const { project, flags, addWorker } = await startCluster({ '.gitignore': '.env' });
    const { machine } = await addWorker('one', { work: [{ ...fixes, sh: 'echo key > .env' }] });
    // `find` complains of a file that goes while it looks. Such a listing is not empty.
    const listKept = () => spawnSync('find', [machine.home, '-name', '.env*']).output.join('');
    await cli(project, ...GOAL, ...flags, '--no-verify');
    expect(listKept()).toContain('.env.ignored');
    await cli(project, 'clean', 'task', '--force');
    await until(() => listKept() === '');
  });

  test('a Redis in cluster mode is refused at the start', async () => {
    const bus = String(await findFreePort());
    const { project, flags } = await startCluster({}, () => [
      '--cluster-enabled',
      'yes',
      '--cluster-port',
      bus,
    ]);
    expect(await cli(project, ...GOAL, ...flags)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('is in cluster mode'),
    });
  });

  test('what cannot go to workers is refused before any work', async () => {
    const pipeline = 'steps:\n  - id: a\n    exec: {type: command, source: "true"}\n';
    const { project, redis, remote, flags } = await startCluster({ 'p.yaml': pipeline });
    const refusal = async (...args: string[]) => (await cli(project, ...args)).stderr;
    expect(await refusal(...GOAL, '--queue', redis.url)).toContain('needs --remote');
    expect(await refusal(...GOAL, ...flags, '--queue', 'localhost')).toContain(
      'not the URL of a Redis',
    );
    expect(await refusal(...GOAL, ...flags, '--remote', `${remote}/none`)).toContain(
      'cannot be used',
    );
    expect(await refusal('pipeline', 'run', 'p.yaml', ...flags)).toContain(
      '--queue is not for a pipeline',
    );

    const old = {
      id: 'old',
      name: 'old',
      version: '0.0.1',
      remote,
      slots: 1,
      leaseMs: 1,
      beat: 1,
      agents: [],
      jobs: [],
    };
    for (const command of [
      ['sadd', 'claude-iterate:workers', 'old'],
      ['set', 'claude-iterate:worker:old', JSON.stringify(old)],
    ])
      execFileSync('redis-cli', ['-u', redis.url, ...command]);
    expect(await refusal(...GOAL, ...flags)).toContain('The worker old has version 0.0.1');
  });
});
