import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tempFolder } from '@ci/testkit';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { cli, start } from '../cli.js';
import { claim, ONCE } from './flags.js';
import { hasGitea, useGitea } from './gitea.js';
import { hostOn } from './project.js';

const BRANCH = 'claude-iterate/issue-1';
const CALL_USD = 0.25;

const job = fc.record({
  before: fc.constantFrom(
    'comment',
    'comment',
    'comment on the issue',
    'push',
    'rewrite',
    'nothing',
  ),
  during: fc.constantFrom('comment', 'push', 'rewrite', 'nothing', 'nothing'),
  /** The watcher is ended at this request to the forge, or while its agent works, or not at all. */
  endsAt: fc.oneof(
    fc.integer({ min: 1, max: 70 }),
    fc.constantFrom('agent' as const, 'never' as const),
  ),
  signal: fc.constantFrom<NodeJS.Signals>('SIGKILL', 'SIGKILL', 'SIGTERM'),
  hasOutage: fc.integer({ min: 0, max: 5 }).map((it) => it === 0),
});
const cases = fc.sample(
  fc.record({
    jobs: fc.array(job, { minLength: 7, maxLength: 7 }),
    maxCost: fc.constantFrom(1, 1.5, undefined),
    maxRounds: fc.integer({ min: 2, max: 5 }),
    closesAt: fc.integer({ min: 4, max: 9 }),
  }),
  { seed: Number(process.env.KILLS_SEED ?? 32), numRuns: Number(process.env.KILLS_CASES ?? 4) },
);

describe.skipIf(!hasGitea)('on Gitea, if it is installed', () => {
  const createSite = useGitea();

  test.for(cases.map((it, at) => ({ ...it, at })))(
    'watchers in fresh clones keep the caps and all that a person did: case $at',
    { timeout: 240_000 },
    async ({ jobs, maxCost, maxRounds, closesAt }) => {
      const { site, network, clone, push, rewrite, onRemote } = await hostOn(
        await createSite(),
        {},
      );
      // The judge's own account: each agent writes a line before it does anything else.
      const ledger = join(tempFolder(), 'calls');
      const calls = () =>
        existsSync(ledger) ? readFileSync(ledger, 'utf8').split('\n').length - 1 : 0;
      const sh = `echo >> ${ledger}; until [ -e ~/go ]; do sleep 0.02; done; echo right > answer; mktemp work.XXXXXXXX`;
      const theirs = new Set<string>();
      const dropped: string[] = [];
      let [rounds, closedTip] = [0, ''];
      const hasPull = async () => (await site.pulls()).length > 0;

      async function act(what: string): Promise<void> {
        if (what === 'comment on the issue') return site.comment('owner', 1, 'Add more');
        if (closedTip || !(await hasPull())) return;
        if (what === 'comment') await site.comment('owner', 2, 'On the pull request: add more');
        const name = `theirs-${theirs.size}`;
        if (what === 'push') await push(BRANCH, { [name]: '' }).then(() => theirs.add(name));
        if (what === 'rewrite')
          await rewrite(BRANCH, (it) => {
            dropped.push(it.git('rev-parse', 'HEAD'));
            it.git('commit', '--amend', '--allow-empty', `--message=Rewritten ${dropped.length}`);
          });
      }

      // Gitea takes a moment to notice a first push.
      await vi.waitFor(() => site.pulls(), { timeout: 30_000 });
      await site.label(await site.openIssue('owner', 'Wrong', ''));
      const flags = [
        ...ONCE,
        '--max-rounds',
        `${maxRounds}`,
        '--max-wait',
        '300ms',
        ...(maxCost ? ['--max-cost', `${maxCost}`] : []),
      ];
      const first = {
        before: 'nothing',
        during: 'nothing',
        endsAt: 'never',
        signal: 'SIGTERM',
        hasOutage: false,
      } as const;
      for (const [at, { before, during, endsAt, signal, hasOutage }] of [
        first,
        ...jobs,
      ].entries()) {
        await act(before);
        if (at === closesAt) {
          await site.close(2);
          closedTip = await onRemote('rev-parse', BRANCH);
        }
        const machine = await clone({ work: [{ sh, claim }] });
        const callsBefore = calls();
        const { child, ended } = start(machine, flags);
        let requests = 0;
        network.fault = () => {
          requests += 1;
          if (requests === endsAt) child.kill(signal);
          return hasOutage && calls() > callsBefore ? { status: 503 } : undefined;
        };
        while (calls() === callsBefore && child.exitCode === null && !child.signalCode)
          await sleep(20);
        if (calls() > callsBefore) {
          // Only a round's agent is told of a comment on the pull request.
          rounds += Number(machine.calls()[0]?.prompt.includes('On the pull request'));
          await act(during);
          if (endsAt === 'agent') child.kill(signal);
        }
        machine.write({ '../home/go': '' });
        await ended;
        await cli(machine, 'stop', 'issue-1');
        network.fault = undefined;

        expect(calls() * CALL_USD).toBeLessThanOrEqual(maxCost ?? Number.POSITIVE_INFINITY);
        expect(rounds).toBeLessThanOrEqual(maxRounds);
        const [commits, files] = [
          await onRemote('rev-list', BRANCH),
          await onRemote('ls-tree', '--name-only', BRANCH),
        ];
        expect(dropped.filter((it) => commits.includes(it))).toEqual([]);
        expect(files.split('\n')).toEqual(expect.arrayContaining([...theirs]));
        const now = [commits.split('\n')[0], calls()];
        expect(now).toEqual(closedTip ? [closedTip, callsBefore] : now);
      }

      expect([
        (await site.pulls()).length,
        await onRemote('branch', '--format=%(refname:short)'),
      ]).toEqual([1, `${BRANCH}\nmain`]);
      expect([
        await onRemote('show', `${BRANCH}:answer`),
        await onRemote('rev-list', '--count', 'main'),
      ]).toEqual(['right', '1']);
      // Under a cap, the forge's account never says less than was spent.
      const amounts = (await site.comments(1)).join().match(/(?<="(usd|heldUsd)":)[\d.]+/g) ?? [];
      expect(amounts.reduce((sum, it) => sum + Number(it), 0)).toBeGreaterThanOrEqual(
        maxCost ? calls() * CALL_USD : 0,
      );
    },
  );
});
