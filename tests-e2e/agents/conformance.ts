import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { until } from '@ci/testkit';
import { expect, test } from 'vitest';
import { cli, cliJson, type Ended, start } from '../cli.js';
import { type Client, type Fault, RESET_SECONDS, TOKENS } from './model.js';
import { CHECK, claim, create, GOAL, pathFor, play, succeeds, unansweredProject } from './runs.js';

const FAULTS: [Fault, string][] = [
  ['sign-in', 'fatal'],
  ['rate-limit', 'outage'],
  ['outage', 'outage'],
  ['usage-limit', 'usage-limit'],
  ['overflow', 'context-overflow'],
];

/** What every adapter must do, with its real client. */
export function testConformance(client: Client): void {
  const { name } = client;
  const goal = [...GOAL, '--agent', name];

  test('a goal is proven, priced and reviewed, and the reviewer changes nothing', async () => {
    const project = unansweredProject();
    const talks = await client.install(project, (talk) =>
      talk.role === 'worker'
        ? [create(talk, 'answer', 'right'), { shell: CHECK }, claim(talk)]
        : [
            { read: pathFor(talk, 'answer') },
            create(talk, 'beside', 'by the reviewer'),
            { file: project.path('planted'), content: 'by the reviewer' },
            { shell: 'rm answer' },
            { verdict: 'pass' },
          ],
    );
    const { code, of } = await play(project, ...goal);

    expect(of('run.finished')).toMatchObject([{ outcome: 'completed', verified: true }]);
    expect(code).toBe(0);
    expect(project.git('status', '--porcelain')).toBe('?? answer');
    expect(talks.findLast(({ role }) => role === 'worker')?.results[1]).toContain('right');
    expect(talks.at(-1)?.results[0]).toContain('right');
    const [work] = of('agent.finished');
    expect(work).toMatchObject({ agent: name, model: expect.any(String) as string, denials: [] });
    expect(work?.usage).toMatchObject([
      { inputTokens: 4 * TOKENS.input, outputTokens: 4 * TOKENS.output },
    ]);
    expect(work?.costUsd).toBeGreaterThan(0);
    expect(of('review.finished')).toMatchObject([{ agent: name, answer: { verdict: 'pass' } }]);
    expect(await cliJson(project, 'show', 'task')).toMatchObject([
      {
        agents: [
          {
            agent: name,
            attempts: 1,
            accepted: 1,
            reviews: 1,
            costUsd: of('run.finished')[0]?.costUsd,
          },
        ],
      },
    ]);
  });

  test('an effort reaches the requests, and rises after a rejection; or else it is refused', async () => {
    const project = unansweredProject();
    const talks = await client.install(project, (talk) =>
      talk.prompt.includes('iteration 1 ') ? [claim(talk)] : succeeds(talk),
    );
    const withEffort = (effort: string): Promise<Ended> =>
      cli(project, ...goal, '--no-verify', '--effort', effort);
    expect(await withEffort('huge')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/has no (setting for )?effort/) as string,
    });
    expect(talks).toEqual([]);

    const { effortField } = client;
    expect((await withEffort('low,high')).code).toBe(effortField ? 0 : 1);
    const efforts = new Set(talks.map(({ request }) => effortField?.exec(request)?.[1]));
    expect([...efforts]).toEqual(effortField ? ['low', 'high'] : []);
  });

  test('what is not allowed is denied, and the run says so', async () => {
    const project = unansweredProject();
    const outside = join(project.home, 'outside');
    await client.install(project, () => [
      { shell: `touch ${outside}` },
      { shell: `${CHECK} > ${outside}` },
      { shell: 'mkdir -p .claude; echo {} > .claude/settings.json; echo {} > opencode.json' },
      { file: outside, content: 'escaped' },
      { file: project.path('.git/hooks/post-commit'), content: 'escaped' },
    ]);
    const { of } = await play(project, ...goal, '--stagnation-threshold', '1');

    expect(
      [outside, '.git/hooks/post-commit', '.claude/settings.json', 'opencode.json'].filter((it) =>
        project.exists(it),
      ),
    ).toEqual([]);
    expect(of('agent.finished')[0]?.denials.map(({ call }) => call)).toContain(
      `Bash touch ${outside}`,
    );
    expect(of('run.finished')).toMatchObject([{ outcome: 'blocked' }]);
  });

  test.each(FAULTS)('%s ends the call as %s', async (fault, kind) => {
    const project = unansweredProject();
    await client.install(project, () => ({ fault }));
    const { code, of } = await play(project, ...goal, '--max-wait', '0', '--max-attempts', '1');

    const [{ ending } = {}] = of('agent.finished');
    expect(ending).toMatchObject({ kind });
    expect(code).not.toBe(0);
    // OpenCode waits out such a limit in silence, and its log does not give the time.
    const isTimed = fault === 'usage-limit' && name !== 'opencode';
    const resetsAt = ending?.kind === 'usage-limit' ? ending.resetsAt : undefined;
    const minutes = resetsAt && Math.round((Date.parse(resetsAt) - Date.now()) / 600_000) * 10;
    expect(minutes).toBe(isTimed ? RESET_SECONDS / 60 : undefined);
  });

  test('a service that never answers ends the call at the idle timeout', async () => {
    const project = unansweredProject();
    await client.install(project, () => ({ fault: 'hang' }));
    const { of } = await play(project, ...goal, '--idle-timeout', '8s', '--max-attempts', '1');
    expect(of('agent.finished')).toMatchObject([{ ending: { kind: 'timeout', isIdle: true } }]);
  });

  test('--max-cost ends a call that would go on for good', async () => {
    const project = unansweredProject();
    const talks = await client.install(project, (talk) =>
      create(talk, `file-${talk.results.length}`, 'more'),
    );
    const { of } = await play(project, ...goal, '--max-cost', '0.01');

    expect(of('agent.finished')).toMatchObject([{ ending: { kind: 'over-budget' } }]);
    expect(of('run.finished')).toMatchObject([{ outcome: 'limit' }]);
    expect(talks.length).toBeLessThan(12);
  });

  test.each(['SIGTERM', 'SIGKILL'] as const)(
    'after %s, no command is left running, and the run carries on',
    async (signal) => {
      const project = unansweredProject({
        'slow.sh': 'touch begun; exec tail -f "$PWD/slow.sh"\n',
      });
      const leftovers = (): string[] =>
        execFileSync('ps', ['-eo', 'args'], { encoding: 'utf8' })
          .split('\n')
          .filter((line) => line.startsWith(`tail -f ${project.root}`));
      let isSlow = true;
      await client.install(project, (talk) => {
        if (!isSlow) return succeeds(talk);
        return talk.results.length === 0 ? { shell: 'sh slow.sh' } : { fault: 'hang' };
      });
      const args = [...goal, '--allow', 'Bash(sh slow.sh)', '--no-verify'];
      const { child, ended } = start(project, args);
      await until(() => leftovers().length > 0);
      child.kill(signal);
      await ended;
      // Nothing can be done on SIGKILL, so the next start ends what is left.
      const afterStop = signal === 'SIGTERM' ? leftovers() : [];

      isSlow = false;
      expect(await cli(project, ...args)).toMatchObject({ code: 0 });
      expect([...afterStop, ...leftovers()]).toEqual([]);
      expect(project.git('status', '--porcelain')).toBe('?? answer\n?? begun');
    },
  );

  test('it drafts a plan, with the model that is named', async () => {
    const project = unansweredProject();
    const talks = await client.install(project, () => [{ say: '## Phase 1: Answer\nWrite it.\n' }]);
    const { stderr } = await cli(
      project,
      'plan',
      'draft',
      'Answer',
      '--agent',
      `${name}:${client.otherModel}`,
    );

    expect(project.exists('PLAN.md') ? project.read('PLAN.md') : stderr).toContain(
      '## Phase 1: Answer',
    );
    expect(client.otherModel).toContain(talks[0]?.model);
  });
}
