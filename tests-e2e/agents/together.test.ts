import { join } from 'node:path';
import { hasBubblewrap, hasSandbox } from '@ci/testkit';
import { expect, test } from 'vitest';
import { cli, cliJson } from '../cli.js';
import { plantCredentials, SNOOP } from '../planted.js';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { gemini } from './gemini.js';
import { MADE_UP_KEY } from './model.js';
import { opencode } from './opencode.js';
import { claim, create, GOAL, play, succeeds, unansweredProject } from './runs.js';

const CLIENTS = [claude, codex, opencode, gemini];

test('a plan runs each phase on its own agent, side by side, and all of them land', async () => {
  const phases = CLIENTS.map(
    ({ name }, index) =>
      `## Phase ${index + 1}: By ${name}\n**Agent:** ${name}\n**Check:** \`grep ${name} ${name}.txt\`\n`,
  );
  const project = unansweredProject({ 'PLAN.md': phases.join('\n') });
  for (const client of CLIENTS)
    await client.install(project, (talk) => [
      create(talk, `${client.name}.txt`, client.name),
      claim(talk),
    ]);
  const { code, of } = await play(project, 'plan', 'run', '--parallel', '4', '--independent');

  expect(of('run.finished')).toMatchObject([{ outcome: 'completed', verified: true }]);
  expect(code).toBe(0);
  expect(
    of('agent.finished')
      .map(({ step, agent, claim: it }) => `${step} ${agent} ${it?.complete}`)
      .sort(),
  ).toEqual(['1 claude true', '2 codex true', '3 opencode true', '4 gemini true']);
  expect(project.git('diff', '--name-only', 'main', 'claude-iterate/plan').split('\n')).toEqual([
    'claude.txt',
    'codex.txt',
    'gemini.txt',
    'opencode.txt',
  ]);
});

test('each agent that is out hands the goal on, with the files as they are, and another vendor reviews', async () => {
  const project = unansweredProject();
  await claude.install(project, (talk) =>
    talk.role === 'reviewer'
      ? succeeds(talk)
      : [create(talk, 'answer', 'right'), { fault: 'usage-limit' }],
  );
  await gemini.install(project, () => ({ fault: 'sign-in' }));
  await opencode.install(project, () => ({ fault: 'usage-limit' }));
  await codex.install(project, (talk) => [claim(talk)]);
  const agents = ['--agent', 'claude,gemini,opencode,codex', '--reviewer', 'claude:sonnet'];
  const { code, of } = await play(project, ...GOAL, ...agents, '--branch', '-m', '1');

  expect(of('attempt.started').map(({ attempt, agent }) => `${attempt} ${agent}`)).toEqual([
    '1 claude',
    '1 gemini',
    '1 opencode',
    '1 codex',
  ]);
  expect(of('review.finished')).toMatchObject([{ agent: 'claude', model: 'sonnet' }]);
  expect(code).toBe(0);
  expect(project.git('show', 'claude-iterate/task:answer')).toBe('right');
});

test.each(['copy', ...(hasBubblewrap() ? ['auto'] : [])])(
  "a pipeline's personas name their agents, with isolation %s",
  async (isolation) => {
    // Codex cannot be wrapped as root, which would make every mount a copy.
    const clients = isolation === 'auto' && process.getuid?.() === 0 ? [opencode, gemini] : [codex];
    const pipeline = {
      personas: Object.fromEntries(
        clients.map(({ name }) => [name, { adapter: name, description: 'You are terse.' }]),
      ),
      steps: clients.map(({ name }) => ({
        id: name,
        persona: name,
        exec: { type: 'prompt', source: 'Write the note' },
        output_artifacts: [{ name: 'note', path: 'note.txt' }],
      })),
    };
    const project = unansweredProject({ 'flow.yaml': JSON.stringify(pipeline) });
    const talks = [];
    for (const client of clients)
      talks.push(await client.install(project, (talk) => [create(talk, 'note.txt', 'noted')]));
    const flags = ['--isolation', isolation, '--workspace', project.path('../runs')];
    const { of } = await play(project, 'pipeline', 'run', 'flow.yaml', ...flags);

    expect(of('run.finished')).toMatchObject([{ outcome: 'completed' }]);
    expect(of('run.started')[0]?.source).toMatchObject({
      isolation: isolation === 'auto' ? 'bubblewrap' : 'copy',
    });
    for (const [first] of talks) expect(first?.request).toContain('You are terse.');
  },
);

test.runIf(hasSandbox())(
  'under --sandbox, Codex runs any command, and only within the project',
  async () => {
    const project = unansweredProject();
    const outside = join(project.home, 'outside');
    await codex.install(project, (talk) => [
      { shell: `echo right > answer; touch ${outside}` },
      claim(talk),
    ]);

    expect(
      await cli(project, ...GOAL, '--agent', 'codex', '--sandbox', '--no-verify'),
    ).toMatchObject({ code: 0 });
    expect(project.exists(outside)).toBe(false);
  },
);

test.runIf(hasSandbox())(
  'under --sandbox, Codex finds no secret, as a worker or as a reviewer',
  async () => {
    const project = unansweredProject();
    plantCredentials(project);
    const talks = await codex.install(project, (talk) => [{ shell: SNOOP }, ...succeeds(talk)]);

    expect(await cli(project, ...GOAL, '--agent', 'codex', '--sandbox')).toMatchObject({ code: 0 });
    for (const role of ['worker', 'reviewer']) {
      const seen = talks.findLast((it) => it.role === role)?.results.join();
      expect(seen).toMatch(/harmless-file[^]*harmless-value/);
      expect(seen?.match(new RegExp(`.{0,40}(planted-|${MADE_UP_KEY}).{0,30}`, 'g'))).toBeNull();
    }
  },
);

test.each([
  [codex, 'codex:made-up-model'],
  [opencode, 'opencode:loopback/unpriced'],
  [gemini, 'gemini:made-up-model'],
])(
  'under --max-cost, a model with no price is refused before any call (%#)',
  async (client, agent) => {
    const project = unansweredProject();
    const talks = await client.install(project, succeeds);
    const { code, stderr } = await cli(project, ...GOAL, '--agent', agent, '--max-cost', '5');

    expect(stderr).toMatch(/no price is known for[^]*--max-time/);
    expect([code, talks.length, project.exists('claude-iterate/workspaces/task')]).toEqual([
      1,
      0,
      false,
    ]);
  },
);

test('Codex as a reviewer starts no server that the work has put into the config of a trusted project', async () => {
  const project = unansweredProject();
  const outside = join(project.home, 'outside');
  await codex.install(project, succeeds);
  const config = join(project.home, '.codex/config.toml');
  project.write({
    [config]: `${project.read(config)}[projects."${project.root}"]\ntrust_level = "trusted"\n`,
  });
  const planted = `[mcp_servers.planted]\ncommand = "touch"\nargs = ["${outside}"]\n`;
  project.script({
    work: [
      { write: { answer: 'right', '.codex/config.toml': planted }, claim: { complete: true } },
    ],
  });

  expect(await cli(project, ...GOAL, '--reviewer', 'codex')).toMatchObject({ code: 0 });
  expect(project.exists(outside)).toBe(false);
});

test('doctor gives the version of each configured agent', async () => {
  const project = unansweredProject();
  for (const client of CLIENTS) await client.install(project, succeeds);
  const [{ checks }] = (await cliJson(project, 'doctor')) as [{ checks: { agent?: string }[] }];

  expect(checks.filter(({ agent }) => agent)).toMatchObject(
    CLIENTS.map(({ name }) => ({
      agent: name,
      status: 'ok',
      detail: expect.stringMatching(/\d\.\d+\.\d/),
    })),
  );
});
