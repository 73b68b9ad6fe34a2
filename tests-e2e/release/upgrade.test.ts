import { gitProject, isAlive, type TempProject, until } from '@ci/testkit';
import { describe, expect, test } from 'vitest';
import { cliJson } from '../cli.js';
import { hasRedis } from '../workers/redis.js';
import { exec, REPOSITORY } from './exec.js';
import {
  builds,
  claim,
  hangs,
  killInLandingQueue,
  killOnWorkers,
  killWhenHung,
  killWithPullRequest,
  phase,
} from './killed-runs.js';
import { useReleases } from './releases.js';

const releases = useReleases({ 'format 1': '8cb3976', 'format 2': 'c241416' });

const stepsWorkedOn = (project: TempProject) =>
  project
    .calls('work')
    .map(({ step }) => step)
    .sort();
const landedSubjects = (project: TempProject) =>
  project.git('log', '--format=%s', 'main..claude-iterate/plan').split('\n').sort();
const EACH_PHASE_ONCE = ['Phase 1: Part 1', 'Phase 2: Part 2', 'Phase 3: Part 3'];

for (const [name, release] of Object.entries(releases)) {
  describe.runIf(release.isInHistory)(`from the release of ${name}`, () => {
    test('a killed goal is finished with its checks, work and cost', async () => {
      const project = gitProject();
      project.script({ work: [{ write: { one: '' } }, hangs({ two: '' })] });
      const args = ['run', 'task', '--prompt', 'Count', '--check', 'ls one two three'];
      const agents = await killWhenHung(release, project, [...args, '--no-delay'], ['goal']);

      project.script({ work: [{ write: { three: '' }, claim }] });
      expect((await cliJson(project, 'resume', 'task')).at(-1)).toMatchObject({
        outcome: 'completed',
        verified: true,
        costUsd: 0.75,
      });
      expect(project.calls('work')).toMatchObject([
        { prompt: expect.stringContaining('ls one two three') },
      ]);
      expect(agents.filter(isAlive)).toEqual([]);
    });

    test('a killed parallel plan repeats no landed phase, and keeps work in progress', async () => {
      const project = gitProject({
        'PLAN.md':
          phase(1, 'none') + phase(2, 'Phase 1', '2 begun-2') + phase(3, 'Phase 1', '3 begun-3'),
      });
      project.script({
        work: [builds],
        phases: { 2: [hangs({ 'begun-2': '' })], 3: [hangs({ 'begun-3': '' })] },
      });
      const args = ['plan', 'run', '--parallel', '2'];
      const agents = await killWhenHung(release, project, args, ['2', '3']);

      project.script({ work: [builds] });
      expect((await cliJson(project, ...args)).at(-1)).toMatchObject({ outcome: 'completed' });
      expect(stepsWorkedOn(project)).toEqual(['2', '3']);
      expect(project.git('ls-tree', '--name-only', 'claude-iterate/plan').split('\n')).toEqual([
        '1',
        '2',
        '3',
        'PLAN.md',
        'begun-2',
        'begun-3',
      ]);
      expect(agents.filter(isAlive)).toEqual([]);
    });

    test('a killed pipeline carries on from its artifacts', async () => {
      const project = gitProject({
        'flow.yaml': `steps:
  - id: first
    exec: { source: Write a note }
    output_artifacts: [{ name: note, path: output/note }]
  - id: second
    dependencies: [first]
    workspace: { mount: [{ source: ./, target: /src, mode: readwrite }] }
    memory: { inject_artifacts: [{ step: first, artifact: note }] }
    exec: { source: Copy the note }
`,
      });
      project.script({
        phases: { first: [{ write: { 'output/note': 'hello' } }], second: [hangs()] },
      });
      const args = [
        'pipeline',
        'run',
        'flow.yaml',
        '--workspace',
        '../runs',
        '--isolation',
        'copy',
      ];
      const agents = await killWhenHung(release, project, args, ['second']);

      project.script({ work: [{ sh: 'cp artifacts/note src/note' }] });
      expect((await cliJson(project, 'resume', 'flow')).at(-1)).toMatchObject({
        outcome: 'completed',
      });
      expect(stepsWorkedOn(project)).toEqual(['second']);
      expect(project.read('note')).toBe('hello');
      expect(agents.filter(isAlive)).toEqual([]);
    });

    test("the library examples compile and run, unchanged, on today's packages", async () => {
      const command = ['npx', 'vitest', 'run', 'tests-e2e/libraries.test.ts'];
      const env = { ...process.env, EXAMPLES_UNDER_TEST: release.folder };
      expect(await exec(REPOSITORY, command, env)).toMatch(/Tests.*\d+ passed/);
    });
  });
}

describe.runIf(releases['format 2'].isInHistory)('from what is new in format 2', () => {
  const release = releases['format 2'];

  test('phases that were killed in the landing queue land, and no agent is paid again', async () => {
    const { project, check } = await killInLandingQueue(release);

    project.script({});
    expect((await cliJson(project, 'resume', 'plan')).at(-1)).toMatchObject({
      outcome: 'completed',
      verified: true,
      costUsd: 1.5,
    });
    expect(project.calls()).toEqual([]);
    expect(landedSubjects(project)).toEqual(EACH_PHASE_ONCE);
    expect(project.git('diff', '--name-only', 'main', 'claude-iterate/plan')).toBe('1\n2\n3');
    expect(isAlive(check)).toBe(false);
  });

  test.for([
    ['before it opened a pull request', false],
    ['while its pull request was a draft', true],
  ] as const)('a plan that was killed %s ends with one that is ready', async ([, hasDraft]) => {
    const { project, site, onRemote, agents } = await killWithPullRequest(release, { hasDraft });

    project.script({ work: [builds] });
    expect((await cliJson(project, 'resume', 'plan')).at(-1)).toMatchObject({
      outcome: 'completed',
      pullRequest: { number: 1, isDraft: false },
    });
    expect(await site.pulls()).toMatchObject([{ number: 1, isDraft: false }]);
    expect(stepsWorkedOn(project)).toEqual(['3']);
    expect(landedSubjects(project)).toEqual(EACH_PHASE_ONCE);
    expect(await onRemote('diff', '--name-only', 'main', 'claude-iterate/plan')).toBe(
      '1\n2\n3\nbegun-3',
    );
    expect(agents.filter(isAlive)).toEqual([]);
  });

  test.runIf(hasRedis)(
    'a plan whose coordinator and worker were killed repeats no landed phase',
    async () => {
      const { project, machine, remote, addWorker, agents } = await killOnWorkers(release);
      await until(() => !agents.some(isAlive));

      // Today's worker has the same home, and so finds the clone and worktrees of the release.
      machine.script({ work: [builds] });
      await addWorker('box', machine);
      expect((await cliJson(project, 'resume', 'plan')).at(-1)).toMatchObject({
        outcome: 'completed',
        // That release asked nobody whether the check of Phase 1 could see its work.
        verified: false,
        evidence: [{ level: 'none' }, { level: 'tested' }, { level: 'tested' }],
        costUsd: 0.75,
      });
      expect([stepsWorkedOn(machine), project.calls()]).toEqual([['2', '3'], []]);
      expect(landedSubjects(project)).toEqual(EACH_PHASE_ONCE);
      expect(project.git('ls-remote', remote)).toBe('');
    },
  );
});
