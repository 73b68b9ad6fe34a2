import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive, plainProject, tempFolder, until } from '@ci/testkit';
import { describe, expect, onTestFinished, test } from 'vitest';
import { cli, start } from '../cli.js';
import { type Cluster, fixes, GOAL, hangs, PLAN, planOf, startCluster } from './cluster.js';
import { hasRedis } from './redis.js';

const attemptsOf = ({ events }: Cluster) =>
  events().flatMap((it) => (it.type === 'attempt.started' ? `${it.attempt} on ${it.worker}` : []));

/** An agent that finishes only once the test lets it. */
function gated() {
  const gate = `${tempFolder()}/open`;
  return {
    turn: { ...fixes, sh: `until [ -e ${gate} ]; do sleep 0.1; done` },
    open: () => writeFileSync(gate, ''),
  };
}

/** A way to Redis that can be made to swallow everything. */
async function startProxy(port: number) {
  const sockets: Socket[] = [];
  const proxy = { url: '', isCut: false };
  const server = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.push(from);
      from
        .on('data', (data) => proxy.isCut || to.write(data))
        .on('error', () => {})
        .on('close', () => to.destroy());
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  proxy.url = `redis://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return proxy;
}

describe.skipIf(!hasRedis)('with Redis, if it is installed', () => {
  test.each(['SIGKILL', 'SIGSTOP', 'SIGTERM', 'a cut'] as const)(
    'after %s, the agent is ended and another worker has the job at no cost',
    async (fault) => {
      const cluster = await startCluster();
      const { project, redis, flags, addWorker, events } = cluster;
      const proxy = await startProxy(redis.port);
      const first = await addWorker(
        'first',
        { work: [{ ...hangs, write: { begun: '' } }] },
        '--queue',
        proxy.url,
      );
      const run = start(project, [...GOAL, ...flags, '--no-verify', '-m', '1']);
      await until(() => first.machine.calls().length === 1 && attemptsOf(cluster).length === 1);
      const next = gated();
      await addWorker('second', { work: [next.turn] });
      if (fault === 'a cut') proxy.isCut = true;
      else first.child.kill(fault);
      await until(
        () => attemptsOf(cluster).length === 2 && !isAlive(first.machine.calls()[0]?.pid ?? 0),
      );
      // It comes back, and what it has to say is too late.
      proxy.isCut = false;
      first.child.kill('SIGCONT');
      await until(() => fault === 'SIGKILL' || first.stdout().includes('Gave up'));
      next.open();

      expect([(await run.ended).code, attemptsOf(cluster)]).toEqual([
        0,
        ['1 on first', '1 on second'],
      ]);
      expect(events().filter(({ type }) => type === 'agent.finished')).toHaveLength(2);
      const landed = project.git('diff', '--name-only', 'main', 'claude-iterate/task');
      expect(landed).toBe(fault === 'SIGTERM' ? 'answer\nbegun' : 'answer');
    },
  );

  test('a worker whose work comes too late takes it off the remote again', async () => {
    const cluster = await startCluster();
    const { project, redis, remote, flags, addWorker } = cluster;
    const [proxy, push] = [await startProxy(redis.port), gated()];
    const first = await addWorker(
      'first',
      { work: [{ ...hangs, write: { late: '' } }] },
      '--queue',
      proxy.url,
    );
    // The hook holds up the first worker's pushes, as a partition would.
    const hook = `#!/bin/sh\n[ "$HOME" != ${first.machine.home} ] || ${push.turn.sh}`;
    writeFileSync(`${remote}/hooks/pre-receive`, hook, { mode: 0o755 });
    writeFileSync(`${remote}/hooks/post-receive`, '#!/bin/sh\ncat >> log', { mode: 0o755 });
    const run = start(project, [...GOAL, ...flags, '--no-verify']);
    await until(() => attemptsOf(cluster).length === 1);
    proxy.isCut = true;
    await addWorker('second', { work: [fixes] });
    expect((await run.ended).code).toBe(0);

    writeFileSync(`${remote}/log`, '');
    push.open();
    await until(() => readFileSync(`${remote}/log`, 'utf8').includes('/out-'));
    proxy.isCut = false;
    await until(() => project.git('ls-remote', remote) === '');
    expect(project.git('diff', '--name-only', 'main', 'claude-iterate/task')).toBe('answer');
  });

  test('a coordinator that is killed attaches to the attempt and to the review, and pays for each once', async () => {
    const { project, remote, flags, addWorker, events } = await startCluster();
    const [work, review] = [gated(), gated()];
    const { machine, stdout } = await addWorker('one', {
      work: [work.turn],
      review: [{ sh: review.turn.sh, verdict: 'pass' }],
    });
    const args = [...GOAL, ...flags, '--max-cost', '5'];
    for (const type of ['attempt.started', 'review.started']) {
      const { child, ended } = start(project, args);
      await until(() => events().some((it) => it.type === type));
      child.kill('SIGKILL');
      await ended;
      work.open();
      await until(() => stdout().includes('Finished attempt 1'));
    }
    const last = start(project, args);
    await until(() => events().filter(({ type }) => type === 'run.started').length === 3);
    review.open();

    expect([(await last.ended).code, machine.calls().length]).toEqual([0, 2]);
    expect(events().filter(({ type }) => /^(attempt|agent|review)\./.test(type))).toHaveLength(5);
    expect(events().at(-1)).toMatchObject({ costUsd: 0.5, verified: true });
    expect([events().at(-1), project.git('ls-remote', remote)]).toEqual([
      expect.not.objectContaining({ chargedUsd: expect.anything() }),
      '',
    ]);
  });

  test('work that an earlier start has had proven is held to the hidden checks of this one', async () => {
    const { project, flags, addWorker } = await startCluster();
    const work = gated();
    const { machine } = await addWorker('one', { work: [work.turn] });
    const args = [
      ...GOAL,
      ...flags,
      '--no-verify',
      '-m',
      '1',
      '--accept-changes',
      '--hidden-check',
    ];
    const { child, ended, stdout } = start(project, [...args, 'true']);
    await until(() => stdout().includes('Iteration 1'));
    child.kill('SIGKILL');
    await ended;
    work.open();
    const { code } = await cli(project, ...args, 'test -f more');
    expect([code, machine.calls().length]).toEqual([5, 1]);
  });

  test('a protected file that comes with a job is not taken for one of the user', async () => {
    const { project, flags, addWorker, events } = await startCluster({ 'tests/a': '' });
    const first = gated();
    await addWorker('one', {
      work: [{ claim: { complete: false } }, { ...first.turn, claim: { complete: false } }, fixes],
    });
    const args = [...GOAL, ...flags, '--no-verify', '--protect', 'tests', '-m'];
    // A step that ends unfinished is given a worktree.
    await cli(project, ...args, '1');
    const run = start(project, [...args, '3']);
    await until(() => run.stdout().includes('Iteration 2'));
    await cli(project, 'pause', 'task');
    first.open();
    await until(() => events().some(({ type }) => type === 'run.paused')); // The same comes about when a worker's files have arrived, and its inspection of them has not.
    const placed = events().find((it) => it.type === 'step.checkedOut');
    writeFileSync(`${placed?.path}/tests/added`, '');
    await cli(project, 'resume', 'task');
    expect(await run.ended).toMatchObject({
      stdout: expect.stringContaining('tests/added was added'),
    });
  });

  test.each(['Redis', 'the remote'])(
    'finished work is kept for the next start if %s is away to the end',
    async (lost) => {
      const { project, redis, remote, flags, addWorker } = await startCluster();
      const work = gated();
      const { machine, stdout } = await addWorker('one', { work: [work.turn] }, '--lease', '1m');
      const args = [...GOAL, ...flags, '--no-verify', '--lease', '1m'];
      const run = start(project, [...args, '--max-wait', '1s']);
      await until(() => run.stdout().includes('Iteration 1'));
      if (lost === 'Redis') await redis.kill();
      else project.git('config', `url.${remote}/gone.insteadOf`, remote);
      work.open();
      await until(() => stdout().includes('Finished attempt 1'));
      if (lost !== 'Redis')
        await until(() => run.stdout().includes('five minutes') && run.child.kill());
      expect((await run.ended).code).not.toBe(0);

      if (lost === 'Redis') await redis.start();
      else project.git('config', '--remove-section', `url.${remote}/gone`);
      expect([(await cli(project, ...args)).code, machine.calls().length]).toEqual([0, 1]);
    },
  );

  test('a job of an earlier start waits for its agent within --max-wait', async () => {
    const { project, flags, addWorker } = await startCluster();
    const { child, ended, stdout } = start(project, [...GOAL, ...flags]);
    await until(() => stdout().includes('Waiting for a worker'));
    child.kill('SIGKILL');
    await ended;
    const machine = plainProject();
    await cli(machine, 'config', 'agents.special.type', 'claude');
    await addWorker('other', machine, '--agent', 'special');
    expect(await cli(project, ...GOAL, ...flags, '--max-wait', '1s')).toMatchObject({
      code: 5,
      stdout: expect.stringContaining('no worker with claude'),
    });
  });

  test('stop ends the agent of a coordinator that was killed, and its files are kept', async () => {
    const { project, flags, addWorker } = await startCluster();
    const { machine } = await addWorker('one', {
      work: [{ ...hangs, write: { begun: '' } }, fixes],
    });
    const { child, ended, stdout } = start(project, [...GOAL, ...flags, '--no-verify', '-m', '1']);
    await until(() => stdout().includes('Iteration 1') && machine.calls().length === 1);
    child.kill('SIGKILL');
    await ended;
    expect((await cli(project, 'stop', 'task')).stdout).toContain('stop 1 job of task');
    await until(() => !isAlive(machine.calls()[0]?.pid ?? 0));

    expect((await cli(project, 'resume', 'task')).code).toBe(0);
    expect(project.git('diff', '--name-only', 'main', 'claude-iterate/task')).toBe('answer\nbegun');
  });

  test.each([['reset'], ['clean', '--force']])(
    '%s also ends the agent of a coordinator that was killed, and deletes its refs',
    async (...words) => {
      const { project, remote, flags, addWorker } = await startCluster();
      const { machine } = await addWorker('one', { work: [hangs] });
      const { child, ended, stdout } = start(project, [...GOAL, ...flags, '--no-verify']);
      await until(() => stdout().includes('Iteration 1') && machine.calls().length === 1);
      child.kill('SIGKILL');
      await ended;
      expect(await cli(project, ...words, 'task')).toMatchObject({ code: 0, stderr: '' });
      await until(() => !isAlive(machine.calls()[0]?.pid ?? 0));
      await until(() => project.git('ls-remote', remote) === '');
    },
  );

  test('work that is finished while Redis is away is kept, though Redis comes back empty', async () => {
    const cluster = await startCluster({}, () => []);
    const { project, redis, flags, addWorker } = cluster;
    const work = gated();
    const { machine, stdout } = await addWorker('one', { work: [work.turn] });
    const run = start(project, [...GOAL, ...flags, '--no-verify']);
    await until(() => machine.calls().length === 1);
    await redis.kill();
    work.open();
    await until(() => stdout().includes('attempt 1 of Mend it', stdout().indexOf('Began') + 20));
    await sleep(6000);
    await redis.start();
    expect([(await run.ended).code, machine.calls().length]).toEqual([0, 1]);
  });

  test('a job that Redis has lost is queued again', async () => {
    const { project, redis, flags, addWorker } = await startCluster({}, () => []);
    const run = start(project, [...GOAL, ...flags, '--no-verify']);
    await until(() => run.stdout().includes('Waiting for a worker'));
    await redis.kill();
    await redis.start();
    await addWorker('one', { work: [fixes] });
    expect(await run.ended).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('The queue has lost a job'),
    });
  });

  test('a plan lands each phase once, whatever is killed', { timeout: 300_000 }, async () => {
    const { project, redis, remote, flags, addWorker, events } = await startCluster({
      'PLAN.md': planOf(8),
    });
    const script = {
      work: [{ sh: 'sleep 1; touch part-$CLAUDE_ITERATE_STEP', claim: { complete: true } }],
    };
    const args = [...PLAN, ...flags, '--max-attempts', '1'];
    const workers = [await addWorker('w0', script), await addWorker('w1', script)];
    let run = start(project, args);
    let seed = Number(process.env.CHAOS_SEED ?? 7);
    const random = (below: number) => {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed % below;
    };
    await until(() => events('plan').some(({ type }) => type === 'attempt.started'));
    for (let fault = 0; fault < 9; fault++) {
      await sleep(200 + random(1500));
      const victim = random(4);
      if (victim === 2) await redis.kill().then(redis.start);
      else if (victim === 3) {
        run.child.kill('SIGKILL');
        await run.ended;
        run = start(project, args);
        await until(() => run.stdout().includes('Running'));
      } else {
        workers[victim]?.child.kill('SIGKILL');
        workers[victim] = await addWorker(`w${victim}`, script);
      }
    }

    expect(await run.ended).toMatchObject({ code: 0 });
    const subjects = project.git('log', '--format=%s', 'main..claude-iterate/plan').split('\n');
    expect(subjects.sort()).toEqual(
      Array.from({ length: 8 }, (_, at) => `Phase ${at + 1}: Part ${at + 1}`),
    );
    const finished = events('plan').filter(
      (it) => it.type === 'agent.finished' && it.ending.kind === 'finished',
    );
    expect([finished.length, project.git('ls-remote', remote)]).toEqual([8, '']);
    expect((await cli(project, 'show', 'plan')).stdout).not.toContain('2 attempts');
  });
});
