import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tempFolder } from '@ci/testkit';
import { expect, test } from 'vitest';
import { DONE, OPEN, stage } from './stage.js';

const CHECK = 'touch ran; test -e fixed || { echo "expected 3, got -1"; exit 1; }';

/** The clock is scripted, but the checks are real processes. */
async function checked(tasks: string, more = {}) {
  const cwd = tempFolder();
  const run = await stage('ready', {
    tasks,
    checks: { commands: [CHECK], cwd, timeoutMs: 2 ** 30 },
    env: { PATH: '/usr/bin:/bin' },
    settings: { cooldown: 2, retry_attempts: 2 },
    ...more,
  });
  async function until(holds: () => unknown) {
    while (!holds()) await Promise.all([run.pass(0.5), sleep(5)]);
  }
  return { run, cwd, until };
}

test('a failing check is typed back in place of completing, and a pass then verifies', async () => {
  const { run, cwd, until } = await checked(OPEN);
  await run.pass(10);
  expect(existsSync(join(cwd, 'ran'))).toBe(false);

  run.setTasks(DONE);
  await until(() => run.typed.some((it) => it.includes('expected 3')));
  expect(run.typed.at(-1)).toMatch(/^This check fails: .*\(exit 1\).*got -1$/);
  writeFileSync(join(cwd, 'fixed'), '');
  await until(() => run.ending);
  expect(run.events.at(-1)).toMatchObject({ outcome: 'completed', verified: true });
});

test('the same failure is typed retry_attempts times, and then the run stalls', async () => {
  const { run, until } = await checked(DONE);
  await until(() => run.ending);
  expect([run.typed.length, run.events.at(-1)]).toMatchObject([
    2,
    { outcome: 'stalled', verified: false },
  ]);
});

test('a terminal that takes little gets what fits', async () => {
  const { run, until } = await checked(DONE, { terminal: { longestText: 50 } });
  await until(() => run.typed.length);
  expect(run.typed[0]).toMatch(/^This check fails: .{1,32}$/);
});
