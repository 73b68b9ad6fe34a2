import { readdirSync, rmSync } from 'node:fs';
import type { RunEvent } from '@ci/schema';
import type { Turn } from '@ci/testkit';
import { openWorkspace, tellRun } from '@ci/workspace';
import { expect, test } from 'vitest';
import { open, prompts } from './goal.js';
import {
  command,
  contract,
  gives,
  inEachIsolation,
  mounts,
  pipelineProject,
  prompt,
  run,
  takes,
} from './pipeline.js';

const writable = mounts(['lib', '/work', 'readwrite']);
const passes = (check: string) => ({
  ...writable,
  ...contract({ type: 'test_suite', command: check }),
});
const MEET =
  'touch "$HOME/$CLAUDE_ITERATE_STEP"; until [ -f "$HOME/a" -a -f "$HOME/b" ]; do sleep 0.05; done';
const denied = {
  permission_denials: [{ tool_name: 'Write', tool_input: { file_path: 'work/f' } }],
};

test.for<[string, Turn, string]>([
  ['is denied its edits', { result: denied }, 'blocked'],
  [
    'names a blocker',
    { write: { 'work/f': 'half' }, claim: { complete: false, blockers: ['a key'] } },
    'blocked',
  ],
  ['says that work remains', { write: { 'work/f': 'half' }, claim: { complete: false } }, 'failed'],
  [
    'leaves a torn status file',
    { write: { 'work/f': 'half' }, claim: '{"complete": fa' },
    'failed',
  ],
])('nothing is written back for an agent that %s', async ([, turn, outcome]) => {
  const project = pipelineProject([prompt('a', writable)], { 'lib/f': 'old' }, { work: [turn] });
  expect([(await run(project)).outcome, project.read('lib/f')]).toEqual([outcome, 'old']);
  expect(project.calls()).toHaveLength(outcome === 'blocked' ? 1 : 3);
});

inEachIsolation((isolation) => {
  test('contracts that each pass, and fail once both steps are written back, are caught', async () => {
    const project = pipelineProject(
      ['a', 'b'].map((id) =>
        command(id, `${MEET}; touch work/${id}`, passes('! ls work/a work/b')),
      ),
      { 'lib/f': '' },
    );
    const { outcome, reason } = await run(project, { isolation, maxAttempts: 1 });
    expect([outcome, reason]).toEqual(['failed', expect.stringContaining('! ls work/a work/b')]);
  });

  test('a step whose contract a later one breaks runs again, and is told why', async () => {
    const project = pipelineProject(
      [
        prompt('a', passes('cat work/a output/log')),
        command('b', 'rm work/a', { ...writable, dependencies: ['a'] }),
      ],
      { 'lib/f': '' },
      { work: [{ write: { 'work/a': '', 'output/log': '' } }] },
    );
    expect(await run(project, { isolation })).toMatchObject({
      outcome: 'completed',
      attempted: 'a b a',
    });
    expect(prompts(project)[1]).toContain('The check `cat work/a output/log` failed');
  });
});

test('the result is proven from the stored artifacts when the folders are gone', async () => {
  const step = command('a', 'touch work/a output/r', {
    ...passes('cat work/a output/r'),
    ...gives('output/r'),
  });
  const project = pipelineProject([step], { 'lib/f': '' });
  const { id, folder } = await run(project);
  rmSync(folder, { recursive: true });
  expect(await run(project, { pipelineId: id })).toMatchObject({
    outcome: 'completed',
    attempted: '',
  });
});

test('a check that spoils the work after the contract has passed is caught', async () => {
  const project = pipelineProject([command('a', 'echo new > work/f', passes('grep new work/f'))], {
    'lib/f': 'old',
  });
  const { outcome } = await run(project, { checks: ['echo bad > work/f'], maxAttempts: 1 });
  expect([outcome, project.read('lib/f')]).toEqual(['failed', 'old']);
});

test("after an interrupt, another step's write is built on at no cost, and a killed runner's drafts are swept", async () => {
  const waits = 'until [ -f "$HOME/go" ]; do sleep 0.05; done';
  const project = pipelineProject(
    [
      command(
        'a',
        `${MEET}; until [ -f "$HOME/checking" ]; do sleep 0.05; done; echo a >> work/log`,
        writable,
      ),
      command('b', `${MEET}; echo b >> work/log`, passes(`touch "$HOME/checking"; ${waits}`)),
    ],
    { 'lib/log': '', 'lib/deep/f': '' },
  );
  const stopAt = (event: RunEvent) => event.type === 'step.delivered';
  expect((await run(project, { maxAttempts: 1, stopAt })).outcome).toBe('interrupted');
  const journal = 'claude-iterate/workspaces/flow/events.jsonl';
  project.write({
    '../home/go': '',
    'lib/deep/.tmp-4194304-abc': 'half',
    [journal]: project.read(journal).replace(/.*"run\.finished".*\n/, ''),
  });
  expect(await run(project, { maxAttempts: 1 })).toMatchObject({
    outcome: 'completed',
    attempted: 'b',
  });
  expect([project.read('lib/log'), readdirSync(project.path('lib/deep'))]).toEqual([
    'a\nb\n',
    ['f'],
  ]);
});

test('a note to a completed run goes to its last agent, and the commands after that run again', async () => {
  const project = pipelineProject(
    [command('first', 'true'), prompt('a', gives('output/r')), command('b', 'true', takes('a'))],
    {},
    { work: [{ write: { 'output/r': '' } }] },
  );
  const { id } = await run(project);
  tellRun(await openWorkspace(open(project), 'flow'), 'Use tabs');
  expect(await run(project, { pipelineId: id })).toMatchObject({
    outcome: 'completed',
    attempted: 'a b',
  });
  expect(prompts(project)[1]).toContain('Use tabs');
});

test('the final proof meets nothing that the contract left in the folder before', async () => {
  const cached = '[ -d cache ] || { mkdir cache; cp work/f cache; }; grep good cache/f';
  const steps = (later: string) => [
    command('a', 'touch work/a', passes(`mkdir once && { ${cached}; }`)),
    command('b', later, { ...writable, dependencies: ['a'] }),
  ];
  const outcomeWith = async (later: string) =>
    run(pipelineProject(steps(later), { 'lib/f': 'good' }), { maxAttempts: 1 });
  expect(await outcomeWith('true')).toMatchObject({ outcome: 'completed', attempted: 'a b' });
  expect(await outcomeWith('echo bad > work/f')).toMatchObject({
    outcome: 'failed',
    changes: { count: 2 },
  });
});
