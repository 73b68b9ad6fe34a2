import { readdirSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { brokenProject, CHECK, DONE, fixes, plods, prompts, run, WORKSPACE } from './goal.js';

test('a fresh agent learns the goal, the past, the proof and where to claim', async () => {
  const first = {
    ...plods,
    claim: { complete: false, summary: 'Began the list', progress: { completed: 1, total: 2 } },
  };
  const project = brokenProject({ work: [first, fixes] });
  await run(project, { checks: [CHECK], protect: ['test'], verify: true });
  const prompt = prompts(project)[1];
  for (const fact of [
    'Make the answer right',
    'Iteration 1: Began the list. Changed: progress.',
    'stood at 1 of 2',
    `\`${CHECK}\` passes`,
    'matches `test`',
    'A reviewer',
    `\n${project.path(WORKSPACE)}/.status.json\n`,
  ]) {
    expect(prompt).toContain(fact);
  }
});

test.each([
  ['loop', 'Finish one item', '"progress"'],
  ['iterative', 'as much of the goal as you can', '"worked"'],
] as const)('%s mode has its own brief and claim', async (mode, brief, field) => {
  const project = brokenProject({ work: [fixes] });
  await run(project, { mode });
  expect(prompts(project)[0]).toContain(brief);
  expect(prompts(project)[0]).toContain(field);
});

test('a megabyte of awkward instructions arrives unchanged, and more than the limit is refused', async () => {
  const prompt = `"'$(touch owned)' \`id\` {{attempt}} $& <b>é\r\n`.repeat(25_000);
  const project = brokenProject({ work: [fixes] });
  await expect(run(project, { prompt: prompt.repeat(5) })).rejects.toThrow('limit of 4 MiB');
  await run(project, { prompt });
  expect(prompts(project)[0]?.includes(prompt)).toBe(true);
});

test('agent, reviewer and checks are told where they are, and the model reaches both agents', async () => {
  const project = brokenProject({ work: [fixes] });
  await run(project, { checks: ['env > ../env'], verify: true, model: 'some-model' });
  const variables = {
    CLAUDE_ITERATE_WORKSPACE: project.path(WORKSPACE),
    CLAUDE_ITERATE_STEP: 'goal',
    CLAUDE_ITERATE_ATTEMPT: '1',
    CLAUDE_ITERATE_STATUS_FILE: project.path(`${WORKSPACE}/.status.json`),
  };
  const call = { cwd: project.root, env: variables, args: expect.arrayContaining(['some-model']) };
  expect(project.calls()).toMatchObject([call, call]);
  for (const pair of Object.entries(variables))
    expect(project.read('../env')).toContain(pair.join('='));
});

test('secrets and terminal escapes stay out of events, and of files that only their owner can read', async () => {
  const leak = 'hunter2\x1b[0mhunter2 \x1b[2J';
  const project = brokenProject({
    work: [{ say: leak, claim: { ...DONE, summary: leak } }],
    review: [{ verdict: 'pass', issues: [leak] }],
  });
  const { events } = await run(project, {
    checks: ['echo $MY_TOKEN'],
    verify: true,
    env: { MY_TOKEN: 'hunter2hunter2' },
  });

  const files = readdirSync(project.path(WORKSPACE)).filter((name) =>
    /^iterate-\d{8}-\d{6}\.log$|^events|^\.fold|^verification/.test(name),
  );
  expect(files.map((name) => statSync(project.path(`${WORKSPACE}/${name}`)).mode & 0o777)).toEqual([
    0o600, 0o600, 0o600, 0o600,
  ]);
  for (const text of [
    JSON.stringify(events),
    ...files.map((name) => project.read(`${WORKSPACE}/${name}`)),
  ]) {
    expect(text).toContain('[redacted]');
    expect(text).not.toMatch(/hunter2|\[2J/);
  }
});

test('metered billing is pointed out once', async () => {
  const events = [{ type: 'system', subtype: 'init', apiKeySource: 'ANTHROPIC_API_KEY' }];
  const { warnings } = await run(brokenProject({ work: [{ events }] }), { checks: ['true'] });
  expect(warnings).toEqual([expect.stringContaining('billing is metered')]);
});
