import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { gitProject, plainProject, type TempProject, type Turn, until } from '@ci/testkit';
import { expect } from 'vitest';
import { type Hosted, hostOnGitHubFake } from '../forges/project.js';
import { type Cluster, startCluster } from '../workers/cluster.js';
import { kill, type Release, startRelease } from './releases.js';

export const claim = { complete: true };

/** An agent that writes the file that is named after its phase. */
export const builds: Turn = { sh: 'echo built > "$CLAUDE_ITERATE_STEP"', claim };

/** An agent that writes these files, and never ends. */
export const hangs = (write: Record<string, string> = {}): Turn => ({
  write,
  sh: 'touch "$HOME/hung-$CLAUDE_ITERATE_STEP"',
  result: null,
  hang: true,
});

/** A phase of a plan, whose check looks for these files. */
export const phase = (id: number, needs: string, files = String(id)): string =>
  `## Phase ${id}: Part ${id}\n**Depends on:** ${needs}\n**Check:** \`ls ${files}\`\n\n`;

/** Runs a release until the agents of these steps hang, and kills it. Gives the pids of its agents. */
export async function killWhenHung(
  release: Release,
  project: TempProject,
  args: string[],
  steps: string[],
): Promise<number[]> {
  const child = startRelease(release, project, args);
  await until(() => steps.every((step) => hasHung(project, step)));
  await kill(child);
  return agentsOf(project);
}

/**
 * A plan whose three phases have all passed their reviews. Phase 1 has landed, the merge of phase 2
 * was being checked, and phase 3 was waiting behind it. The check that hung would pass now,
 * and `check` is its pid.
 */
export async function killInLandingQueue(
  release: Release,
): Promise<{ project: TempProject; check: number }> {
  const project = gitProject({
    'PLAN.md': phase(1, 'none') + phase(2, 'none') + phase(3, 'none'),
    // Only a merge holds the files of both phases.
    'check.sh': `if [ -e 1 ] && [ -e 2 ] && [ -e "$HOME/hold-merge" ]; then
  echo $$ > "$HOME/check.pid"
  touch "$HOME/hung-merge"
  while [ -d "$HOME" ]; do sleep 0.1; done
fi
`,
  });
  const waits = 'while [ -e "$HOME/hold-$CLAUDE_ITERATE_STEP" ]; do sleep 0.05; done';
  project.script({ work: [builds], review: [{ sh: waits, verdict: 'pass' }] });
  for (const name of ['1', '2', '3', 'merge']) project.write({ [`../home/hold-${name}`]: '' });
  const letGo = (name: string) => rmSync(project.path(`../home/hold-${name}`));

  const flags = ['--verify', '--parallel', '3', '--check-jobs', '1', '--check', 'sh check.sh'];
  const child = startRelease(release, project, ['plan', 'run', ...flags]);
  await until(() => project.calls('review').length === 3);
  letGo('1');
  await until(() => hasRecorded(project, 'step.landed', '1'));
  letGo('2');
  await until(() => hasHung(project, 'merge'));
  letGo('3');
  await until(() => hasRecorded(project, 'step.queued', '3'));
  await kill(child);
  letGo('merge');

  expect(eventsOf(project).filter(({ type }) => type === 'step.queued')).toMatchObject([
    { step: '2', stage: 'waiting' },
    { step: '2', stage: 'checking' },
    { step: '3', stage: 'waiting' },
  ]);
  return { project, check: Number(project.read('../home/check.pid')) };
}

/**
 * A plan with `--pr` that has pushed phases 1 and 2, and was killed in phase 3. With `hasDraft`, an
 * earlier start failed in phase 2, and so opened the pull request as a draft.
 */
export async function killWithPullRequest(
  release: Release,
  { hasDraft }: { hasDraft: boolean },
): Promise<Hosted & { agents: number[] }> {
  const hosted = await hostOnGitHubFake(
    { work: [builds], phases: { 2: [{ claim }] } },
    { 'PLAN.md': phase(1, 'none') + phase(2, 'Phase 1') + phase(3, 'Phase 2', '3 begun-3') },
  );
  const { project, site } = hosted;
  const args = ['plan', 'run', '--pr', '--no-verify'];
  if (hasDraft)
    await once(startRelease(release, project, [...args, '--max-attempts', '1']), 'exit');

  project.script({ work: [builds], phases: { 3: [hangs({ 'begun-3': '' })] } });
  const child = startRelease(release, project, args);
  await until(() => hasHung(project, '3'));
  const link = 'claude-iterate/workspaces/plan/.forge.json';
  const tip = project.git('rev-parse', 'claude-iterate/plan');
  await until(() => project.read(link).includes(tip));
  await kill(child);

  expect(await site.pulls()).toMatchObject(hasDraft ? [{ isDraft: true }] : []);
  return { ...hosted, agents: agentsOf(project) };
}

/**
 * A plan whose coordinator and only worker were both killed. Phase 1 has landed, the worker held
 * the job of one other phase, and the job of the third was still in Redis.
 */
export async function killOnWorkers(
  release: Release,
): Promise<Cluster & { machine: TempProject; agents: number[] }> {
  const cluster = await startCluster({
    'PLAN.md': phase(1, 'none') + phase(2, 'Phase 1') + phase(3, 'Phase 1'),
  });
  const { project, redis, remote, flags } = cluster;
  const machine = plainProject();
  machine.script({ work: [hangs()], phases: { 1: [builds] } });
  const serves = ['--name', 'box', '--slots', '1', '--queue', redis.url, '--remote', remote];
  const worker = startRelease(release, machine, ['worker', ...serves]);
  const coordinator = startRelease(release, project, ['plan', 'run', ...flags]);
  await until(
    () =>
      ['2', '3'].every((step) => hasRecorded(project, 'job.queued', step)) &&
      ['2', '3'].some((it) => hasHung(machine, it) && hasRecorded(project, 'attempt.started', it)),
  );
  await kill(coordinator);
  await kill(worker);
  return { ...cluster, machine, agents: agentsOf(machine) };
}

function hasHung(project: TempProject, name: string): boolean {
  return project.exists(`../home/hung-${name}`);
}

function agentsOf(project: TempProject): number[] {
  return project.calls().map(({ pid }) => pid);
}

function hasRecorded(project: TempProject, type: string, step: string): boolean {
  return eventsOf(project).some((it) => it.type === type && it.step === step);
}

/** The journal of the workspace `plan`. A release's events need not be of today's types. */
function eventsOf(project: TempProject): { type: string; step?: string }[] {
  const path = 'claude-iterate/workspaces/plan/events.jsonl';
  const lines = project.exists(path) ? project.read(path).split('\n').slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line) as { type: string; step?: string });
}
