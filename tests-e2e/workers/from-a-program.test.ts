import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { isAlive, type TempProject, until } from '@ci/testkit';
import { beforeAll, describe, expect, test } from 'vitest';
import { hostOnGitHubFake } from '../forges/project.js';
import { installTarballs } from '../install-tarballs.js';
import { fixes, hangs, startCluster } from './cluster.js';
import { hasRedis } from './redis.js';

const PROGRAM = `
  import { pullRequests } from '@ci/forge';
  import * as runner from '@ci/plan-runner';
  import { workers } from '@ci/worker';
  import { openProject } from '@ci/workspace';

  const { env } = process;
  const [action, order] = [process.argv[2], JSON.parse(process.argv[3])];
  const request = { ...order, name: 'task', project: openProject({ cwd: process.cwd(), env }), env };
  const result = action.endsWith('Workspace')
    ? await runner[action]({ ...request, workers })
    : await runner[action](await runner.prepareRun(request), { workers, upstream: pullRequests });
  console.log(JSON.stringify(result));
`;

const consumer = mkdtempSync(join(tmpdir(), 'iterate-consumer-'));

beforeAll(() => {
  installTarballs(consumer);
  writeFileSync(join(consumer, 'program.mjs'), PROGRAM);
  return () => rmSync(consumer, { recursive: true });
}, 180_000);

async function call({ root: cwd, env }: TempProject, action: string, order = {}) {
  const args = [join(consumer, 'program.mjs'), action, JSON.stringify(order)];
  return JSON.parse((await promisify(execFile)(process.execPath, args, { cwd, env })).stdout);
}

/** Detaches a goal that has a pull request and workers, and kills its coordinator while the agent works. */
async function killMidway() {
  const { project, onRemote } = await hostOnGitHubFake({});
  const { redis, remote, addWorker } = await startCluster();
  const { machine } = await addWorker('box', { work: [hangs] });
  const options = {
    pr: true,
    queue: redis.url,
    remote,
    lease: '5s',
    delay: 0,
    checks: ['grep right answer'],
  };
  const { pid } = await call(project, 'detach', { kind: 'goal', prompt: 'Mend it', options });
  await until(() => machine.calls().length > 0);
  process.kill(pid, 'SIGKILL');
  await until(() => !isAlive(pid));
  return { project, machine, remote, onRemote, agent: machine.calls()[0]?.pid ?? 0 };
}

describe.skipIf(!hasRedis)('a program with no CLI', () => {
  test('detaches a run that has a pull request and workers, and resumes it', async () => {
    const { project, machine, onRemote, agent } = await killMidway();
    machine.script({ work: [fixes] });
    process.kill(agent);
    expect(await call(project, 'run', { options: { retryDelay: 0 } })).toMatchObject({
      outcome: 'completed',
      pullRequest: { isDraft: false },
    });
    expect([await onRemote('show', 'claude-iterate/task:answer'), project.calls()]).toEqual([
      'right',
      [],
    ]);
  });

  test.for(['resetWorkspace', 'deleteWorkspace'])(
    'leaves no job and no ref behind with %s',
    async (action) => {
      const { project, remote, agent } = await killMidway();
      expect(await call(project, action)).toEqual({ warnings: [] });
      await until(() => !isAlive(agent));
      expect(project.git('ls-remote', remote)).toBe('');
    },
  );
});
