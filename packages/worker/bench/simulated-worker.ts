// A worker's real dealings with Redis, with slots that only wait and then add a file in the remote itself.
// Its arguments are the queue, the remote and the number of slots.

import { setTimeout as sleep } from 'node:timers/promises';
import { gitIn } from '@ci/git/internal';
import type { Work } from '@ci/schema';
import { pack } from '../src/git/parcel.js';
import { SharedRemote } from '../src/git/shared-remote.js';
import type { Result } from '../src/protocol/message.js';
import type { OrderOf } from '../src/protocol/order.js';
import { connect } from '../src/redis.js';
import type { HeldJob } from '../src/worker/held-job.js';
import { Server } from '../src/worker/serve.js';
import type { Slot } from '../src/worker/slot.js';

const ADD_FILE = `blob=$(echo done | git hash-object -w --stdin)
  (git ls-tree "$1"; printf '100644 blob %s\\t%s\\n' "$blob" "$2") | git mktree`;

const [queue = '', url = '', count] = process.argv.slice(2);
const { env } = process;
const git = gitIn(url, env);
const { signal } = new AbortController();

async function attempt(order: OrderOf<'attempt'>, job: HeldJob): Promise<Result> {
  const { step, attempt: number, checks } = order.spec;
  const where = { step: step.id, attempt: number, agent: 'claude', time: new Date().toISOString() };
  job.send({ kind: 'event', event: { type: 'attempt.started', ...where, checkpoint: '' } });
  await sleep(6000);
  const file = `phase-${step.id}.txt`;
  const tree = (await git([order.tree, file], { script: ADD_FILE })).toString().trim();
  const commit = await pack(git, { parent: order.base, trees: [tree] });
  const ref = order.parcel.ref.replace(/in$/, 'out-1');
  await git(['update-ref', ref, commit]);
  job.send({ kind: 'parcel', ref, commit, tree });
  const work: Work = {
    ending: { kind: 'finished' },
    costUsd: 0,
    claim: { complete: true },
    summary: '',
    denials: [],
    files: [file],
    fileCount: 1,
    worked: true,
    checkpoint: '',
  };
  job.send({ kind: 'event', event: { type: 'agent.finished', ...where, ...work } });
  const required = checks.map(({ command }) => command);
  const unchecked = { required, checks: [], isUnchecked: true, violations: [], conflicts: [] };
  const candidate = { attempt: number, tree, work, ...unchecked };
  return { kind: 'attempted', candidate, wantsReview: false };
}

async function check({ task }: OrderOf<'check'>): Promise<Result> {
  await sleep(2000);

  const ran = { passed: true, ended: 'exit 0', durationMs: 2000, output: '' };
  const results = task.checks.map(({ command }) => ({ command, tree: task.tree, ...ran }));
  return { kind: 'checked', outcome: { results, hadOwnSetup: true } };
}

const slot: Slot = {
  run: (order, job) => (order.kind === 'check' ? check(order) : attempt(order, job)),
  close: async () => {},
};
const ignore = (): void => {};
const server = new Server({
  name: `simulated-${process.pid}`,
  redis: await connect(queue, env),
  remote: new SharedRemote(url, { root: url, env, signal, onNotice: ignore }),
  agents: ['claude'],
  slots: Array<Slot>(Number(count)).fill(slot),
  leaseMs: 60_000,
  signal,
  clean: (text) => text,
  onNotice: ignore,
});
process.stdout.write('It takes jobs.\n');
await server.run();
