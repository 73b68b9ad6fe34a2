import { inbox, type TempProject } from '@ci/testkit';
import { describe, expect, test } from 'vitest';
import { cli, cliJson } from './cli.js';
import { unpackStored } from './unpack-stored.js';

// Version 0.2.3 (c241416) stored all of these. release/killed-runs.ts shows how the plans were killed.

const claim = { complete: true };
const builds = { sh: 'echo built > "$CLAUDE_ITERATE_STEP"', claim };

/** The address of its forge or its Redis leads to a server of this test's, which is neither. */
async function storedPlan(name: string) {
  const server = await inbox(503);
  const project = unpackStored(`v2/${name}.tar.gz`, { port: Number(new URL(server.url).port) });
  return { project, requests: server.posts };
}

async function reportOf(project: TempProject, name: string) {
  const ended = await cli(project, 'report', name, '--out', '../report.html');
  expect(ended).toMatchObject({ code: 0, stderr: '' });
  return project.read('../report.html');
}

const withStatuses = (...statuses: string[]) => statuses.map((status) => ({ status }));
const landedSubjects = (project: TempProject) =>
  project.git('log', '--format=%s', 'main..claude-iterate/plan').split('\n').sort();
const EACH_PHASE_ONCE = ['Phase 1: Part 1', 'Phase 2: Part 2', 'Phase 3: Part 3'];

describe('a plan of format 2 that was killed in the landing queue', () => {
  test('is listed, shown, reported and previewed', async () => {
    const project = unpackStored('v2/killed-in-landing-queue.tar.gz');
    const steps = withStatuses('completed', 'interrupted', 'interrupted');
    expect(await cliJson(project, 'list')).toMatchObject([
      [{ name: 'plan', state: 'crashed', costUsd: 1.5, steps }],
    ]);
    expect((await cli(project, 'show', 'plan')).stdout).toMatch(
      /Part 2 \(being checked for landing\)\n.*Part 3 \(waiting to land\)\n.*3 reviews/,
    );
    expect(await reportOf(project, 'plan')).toContain('+built');
    expect(await cliJson(project, 'resume', 'plan', '--dry-run')).toMatchObject([
      {
        steps: [
          { status: 'completed' },
          { status: 'pending', checks: ['sh check.sh', 'ls 2'] },
          { status: 'pending', checks: ['sh check.sh', 'ls 3'] },
        ],
        verify: true,
        pace: { parallel: 3 },
      },
    ]);
  });

  test('lands its reviewed phases with no further agent, and leaves no worktree', async () => {
    const project = unpackStored('v2/killed-in-landing-queue.tar.gz');
    expect((await cliJson(project, 'resume', 'plan')).at(-1)).toMatchObject({
      outcome: 'completed',
      verified: true,
      costUsd: 1.5,
    });
    expect(project.calls()).toEqual([]);
    expect(landedSubjects(project)).toEqual(EACH_PHASE_ONCE);
    expect(project.git('diff', '--name-only', 'main', 'claude-iterate/plan')).toBe('1\n2\n3');
    expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
  });
});

describe('a plan of format 2 that was killed while its pull request was a draft', () => {
  test('is listed, shown and reported without its forge, and previewed although that is down', async () => {
    const { project, requests } = await storedPlan('killed-with-pull-request');
    const steps = withStatuses('completed', 'completed', 'interrupted');
    expect(await cliJson(project, 'list')).toMatchObject([
      [{ name: 'plan', state: 'crashed', costUsd: 0.75, steps }],
    ]);
    expect(await cliJson(project, 'show', 'plan')).toMatchObject([
      { branch: 'claude-iterate/plan', steps: [{ attempts: 1 }, { attempts: 2 }, {}] },
    ]);
    expect(await reportOf(project, 'plan')).toContain('+built');
    expect(requests).toEqual([]);
    expect(await cliJson(project, 'resume', 'plan', '--dry-run')).toMatchObject([
      { pr: true, steps: withStatuses('completed', 'completed', 'pending') },
    ]);
  });

  test('is finished with --no-pr, from the files that its agent had written', async () => {
    const { project, requests } = await storedPlan('killed-with-pull-request');
    project.script({ work: [builds] });
    expect((await cliJson(project, 'resume', 'plan', '--no-pr', '--branch')).at(-1)).toMatchObject({
      outcome: 'completed',
    });
    expect([project.calls().map(({ step }) => step), requests]).toEqual([['3'], []]);
    expect(project.git('diff', '--name-only', 'main', 'claude-iterate/plan')).toBe(
      '1\n2\n3\nbegun-3',
    );
  });
});

describe('a plan of format 2 that was killed on workers', () => {
  test('is listed, shown, reported and previewed without its Redis', async () => {
    const { project } = await storedPlan('killed-on-workers');
    const steps = withStatuses('completed', 'interrupted', 'interrupted');
    expect(await cliJson(project, 'list')).toMatchObject([
      [{ name: 'plan', state: 'crashed', costUsd: 0.25, steps }],
    ]);
    expect(await cliJson(project, 'show', 'plan')).toMatchObject([
      { checks: [{ command: 'ls 1', passed: true }, { passed: null }, { passed: null }] },
    ]);
    expect(await reportOf(project, 'plan')).toContain('+built');
    // Only a run on workers takes 16 phases at once by default.
    expect(await cliJson(project, 'resume', 'plan', '--dry-run')).toMatchObject([
      { steps: withStatuses('completed', 'pending', 'pending'), pace: { parallel: 16 } },
    ]);
  });

  test('is finished on this machine with --no-queue, and repeats no landed phase', async () => {
    const { project } = await storedPlan('killed-on-workers');
    project.script({ work: [builds] });
    const events = await cliJson(project, 'resume', 'plan', '--no-queue', '--branch');
    expect(events.at(-1)).toMatchObject({ outcome: 'completed', costUsd: 0.75 });
    expect(project.calls().map(({ step }) => step)).toEqual(['2', '3']);
    expect(landedSubjects(project)).toEqual(EACH_PHASE_ONCE);
  });
});

// It ran with --max-cost 0.5 --agent claude --model haiku.
describe('a goal of format 2 that stopped at its cost cap', () => {
  test('is listed, shown, reported and previewed with its cap and its agent', async () => {
    const project = unpackStored('v2/capped-and-verified.tar.gz');
    expect(await cliJson(project, 'list')).toMatchObject([
      [{ name: 'capped', outcome: 'limit', costUsd: 0.5, iterations: 2 }, {}],
    ]);
    expect(await cliJson(project, 'show', 'capped')).toMatchObject([
      { agents: [{ agent: 'claude', model: 'haiku', attempts: 2 }] },
    ]);
    expect(await reportOf(project, 'capped')).toContain('-none\\n+half');
    expect(await cliJson(project, 'resume', 'capped', '--dry-run')).toMatchObject([
      { maxCostUsd: 0.5, agents: { work: ['claude:haiku'], review: ['claude:haiku'] } },
    ]);
  });

  test('keeps its cap and its model on a plain run, and remembers them from then on', async () => {
    const project = unpackStored('v2/capped-and-verified.tar.gz');
    expect([(await cli(project, 'run', 'capped')).code, project.calls()]).toEqual([5, []]);
    expect(await cliJson(project, 'run', 'capped', '--dry-run')).toMatchObject([
      { maxCostUsd: 0.5, agents: { work: ['claude:haiku'] } },
    ]);
  });

  test('calls no agent until the cap is raised, and then is finished by the same model', async () => {
    const project = unpackStored('v2/capped-and-verified.tar.gz');
    project.script({ work: [{ write: { answer: 'whole\n' }, claim }] });
    expect([(await cli(project, 'resume', 'capped')).code, project.calls()]).toEqual([5, []]);

    expect((await cliJson(project, 'resume', 'capped', '--max-cost', '2')).at(-1)).toMatchObject({
      outcome: 'completed',
      verified: true,
      costUsd: 1,
    });
    const byHaiku = { args: expect.arrayContaining(['--model', 'haiku']) };
    expect(project.calls()).toMatchObject([byHaiku, byHaiku]);
  });
});

// It was completed, and then `verify` passed once and failed once.
describe('a goal of format 2 on which verify was run', () => {
  test('is listed, shown, reported and previewed with its last verdict', async () => {
    const project = unpackStored('v2/capped-and-verified.tar.gz');
    expect(await cliJson(project, 'list')).toMatchObject([
      [{}, { name: 'verified', outcome: 'completed' }],
    ]);
    expect((await cli(project, 'show', 'verified')).stdout).toContain(
      'Last verify: 2027-01-02 05:21:58, fail',
    );
    expect(await reportOf(project, 'verified')).toContain('may no longer hold');
    expect(await cliJson(project, 'resume', 'verified', '--dry-run')).toMatchObject([
      { steps: [{ title: 'Write yes', checks: ['grep -q yes verified'] }] },
    ]);
  });

  test('is verified again, and the new verdict replaces the old', async () => {
    const project = unpackStored('v2/capped-and-verified.tar.gz');
    expect((await cli(project, 'verify', 'verified')).code).toBe(0);
    expect(project.calls().map(({ role }) => role)).toEqual(['review']);
    expect((await cli(project, 'show', 'verified')).stdout).toMatch(/Last verify: .*, pass/);
  });
});
