import {
  type FileTree,
  gitProject,
  stopClock,
  type TempProject,
  type Turn,
  until,
  usageLimit,
} from '@ci/testkit';
import { leaveNote } from '@ci/workspace/internal';
import { describe, expect, test } from 'vitest';
import { runGoal } from '../src/index.js';
import { config, open, prompts, roles, run, WORKSPACE } from './goal.js';

const BRANCH = 'claude-iterate/goal';

function project(work: Turn[], files: FileTree = {}, review?: Turn[]) {
  const made = gitProject({
    cost: '100\n',
    answer: 'right',
    'bench.sh': 'echo run >> "$HOME/runs"; echo "took $(cat cost) ms"; echo 1 >&2\n',
    ...files,
  });
  made.script({ work, review });
  return made;
}

const tries = (cost: number | string, more: FileTree = {}): Turn => ({
  write: { cost: `${cost}\n`, ...more },
  claim: { complete: true, summary: `Make it ${cost}`, subject: `Cost ${cost}` },
});

const search = (it: TempProject, options: Parameters<typeof run>[1] = {}) =>
  run(it, {
    prompt: 'Make it faster',
    minimize: 'sh bench.sh',
    checks: ['grep right answer'],
    ...options,
  });

const subjects = (it: TempProject) =>
  it.git('log', '--reverse', '--format=%s', `main..${BRANCH}`).split('\n').filter(Boolean);
const runsOf = (it: TempProject) => it.read('../home/runs').split('\n').length - 1;

test('each gain lands as one commit, each try starts from the best tree, and the rest is put away', async () => {
  const it = project([
    tries(60),
    tries(55),
    tries(140, { junk: '' }),
    { sh: 'test ! -e junk && grep 55 cost && echo 150 > cost' },
  ]);
  const result = await search(it, { maxIterations: 4 });
  expect(result).toMatchObject({
    outcome: 'completed',
    verified: true,
    reason: expect.stringMatching(
      /^Kept 2 of 4 tries: 100 → 55, -45% .*measured afresh. Reached the limit of 4/,
    ),
    changes: { count: 1 },
  });
  expect(result.metric).toEqual({ direction: 'minimize', first: 100, best: 55, tried: 4, kept: 2 });
  expect(subjects(it)).toEqual(['Cost 60', 'Cost 55']);
  expect(it.git('log', '-1', '--format=%b', BRANCH)).toContain('Measured 60 → 55, -8.33%');
  expect([it.read('cost'), it.git('worktree', 'list').split('\n').length, runsOf(it)]).toEqual([
    '100\n',
    1,
    5 + 6 + 6 + 2 + 2 + 4,
  ]);
  expect(prompts(it)[3]).toMatch(
    /So far: 100 → 55\.[^]*1\. Kept: Make it 60\.[^]*3\. Dropped: Make it 140\. Result: a loss: 55 → 140/,
  );

  expect(await search(it, { maxIterations: 4 })).toMatchObject({
    outcome: 'completed',
    metric: { tried: 4 },
  });
  expect([it.calls().length, runsOf(it)]).toEqual([4, 25]);
  it.script({ work: [tries(50)] });
  expect((await search(it, { maxIterations: 5 })).metric).toMatchObject({
    best: 50,
    tried: 5,
    kept: 3,
  });
});

test('a noisy gain is confirmed on fresh pairs, and lands with its interval', async () => {
  const noisy = 'echo run >> "$HOME/runs"; echo $(( $(cat cost) + $(wc -l < "$HOME/runs") % 3 ))\n';
  const it = project([tries(50), tries(50, { other: '' })], { 'bench.sh': noisy });
  expect((await search(it, { maxIterations: 2 })).metric).toMatchObject({ tried: 2, kept: 1 });
  expect(it.git('log', '-1', '--format=%(trailers:key=Iterate-Gain)', BRANCH)).toMatch(
    /→ 5[\d.]+, -\S+% \(95% interval -\S+% to -\S+%, from 10 pairs\)/,
  );
});

test('a checkout that is quicker by its place alone shows no gain', async () => {
  const it = project([tries(100, { other: '' })], {
    'bench.sh': 'case $PWD in *1) echo 100;; *) echo 50;; esac\n',
  });
  it.script({ work: [tries(100, { other: '' }), tries(100, { another: '' })] });
  expect(await search(it, { maxIterations: 2 })).toMatchObject({
    outcome: 'stalled',
    metric: { kept: 0 },
  });
});

test('nothing that one run of the measure writes is there for the next, and nothing else runs meanwhile', async () => {
  const busy = 'touch "$HOME/busy"; sleep 0.2; rm -f "$HOME/busy"';
  const it = project([tries(60)], {
    'bench.sh': 'test ! -e cache && test ! -e "$HOME/busy" && touch cache && cat cost\n',
  });
  expect(await search(it, { target: 60, setup: busy, checks: [busy] })).toMatchObject({
    reason: expect.stringMatching(/^Kept 1/),
  });
});

test.for(['touch deps/new', 'echo more >> deps/7', 'rm deps/7'])(
  'nor is what it does to a large folder of the setup: %s',
  async (change) => {
    const setup = 'mkdir deps && cd deps && seq 1100 | xargs touch';
    const bench = `test ! -e deps/new && test -e deps/7 && test ! -s deps/7 && cat cost && ${change}`;
    const it = project([], { 'bench.sh': bench, '.gitignore': 'deps' });
    expect(await search(it, { target: 100, setup })).toMatchObject({ outcome: 'completed' });
  },
);

describe('the end', () => {
  test('a target completes the run, and a number may rise', async () => {
    const it = project([tries(150), tries(200), tries(300)]);
    const result = await search(it, { minimize: undefined, maximize: 'sh bench.sh', target: 200 });
    expect(result).toMatchObject({
      outcome: 'completed',
      metric: { direction: 'maximize', best: 200, tried: 2 },
    });
    expect(await run(it, { prompt: undefined, target: 250 })).toMatchObject({
      outcome: 'completed',
      metric: { first: 100, best: 300 },
    });
  });

  test('a target that is met at the start calls no agent', async () => {
    const it = project([]);
    expect(await search(it, { target: 100 })).toMatchObject({
      outcome: 'completed',
      verified: true,
      metric: { tried: 0 },
    });
    expect(it.calls()).toEqual([]);
  });

  test('a target that is not reached is no success, and its gains stay', async () => {
    const it = project([tries(60)]);
    expect(await search(it, { target: 0, maxIterations: 1 })).toMatchObject({
      outcome: 'limit',
      needs: { maxIterations: 2 },
      metric: { best: 60 },
    });
  });

  test('a target that the merged base undoes is sought again', async () => {
    const it = project([], { extra: '0', 'bench.sh': 'echo $(( $(cat cost) + $(cat extra) ))\n' });
    const commit = `cd ${it.root} && printf 20 > extra && git -c user.name=t -c user.email=t@localhost commit -qam Slower`;
    it.script({ work: [{ ...tries(60), sh: commit }, tries(30)] });
    expect(await search(it, { target: 60 })).toMatchObject({
      outcome: 'completed',
      metric: { first: 120, best: 50, kept: 2 },
    });
  });

  test.for([
    [[], 'stalled', 10],
    [[tries(60)], 'completed', 11],
  ] as const)(
    'ten tries in a row that bring nothing end it: %#',
    async ([gains, outcome, tried]) => {
      const it = project([...gains, { claim: { complete: true } }]);
      expect(await search(it)).toMatchObject({
        outcome,
        reason: expect.stringContaining('10 tries in a row'),
        metric: { tried },
      });
    },
  );

  test.for([
    [60, 'completed'],
    [140, 'stalled'],
  ] as const)('the cost cap ends it: a try of %i is %s', async ([cost, outcome]) => {
    const it = project([tries(cost), tries(150)]);
    expect(await search(it, { maxCost: 0.5 })).toMatchObject({ outcome, costUsd: 0.5 });
  });

  test('the time cap leaves time to prove and measure the result', async () => {
    const it = project([tries(60), { ...tries(1), hang: true, result: null }]);
    const moveClock = stopClock();
    const searching = search(it, { maxTime: '1h' });
    await until(() => it.calls('work').length === 2);
    moveClock(3_590_000);
    expect(await searching).toMatchObject({
      outcome: 'completed',
      reason: expect.stringMatching(/100 → 60.*afresh.*time cap/),
    });
  });

  test('an agent that needs a person blocks it', async () => {
    const it = project([{ claim: { complete: false, worked: false, blockers: ['A profiler'] } }]);
    expect(await search(it)).toMatchObject({ outcome: 'blocked', metric: { tried: 2 } });
  });
});

describe('what cannot count', () => {
  test.for([
    ['false', 'exit 1'],
    ['echo done', 'has no number'],
    ['echo 5 >&2', 'has no number'],
  ])('the measure `%s` is an error before any agent', async ([minimize, ended]) => {
    const it = project([tries(1)]);
    expect(await search(it, { minimize })).toMatchObject({
      outcome: 'error',
      reason: expect.stringContaining(String(ended)),
    });
    expect(it.calls()).toEqual([]);
  });

  test('a measure that stops working on the branch costs one agent', async () => {
    const it = project([{ ...tries(1), sh: 'touch "$HOME/off"' }], {
      'bench.sh': 'test ! -e "$HOME/off" && cat cost\n',
    });
    expect((await search(it)).outcome).toBe('error');
    expect(it.calls().length).toBeLessThanOrEqual(10);
  });

  test.for([
    ['a failed check', tries(1, { answer: 'wrong' }), 'the check `grep right answer` failed'],
    ['no number', tries('none'), 'the measure failed'],
    ['an edited script', tries(100, { 'bench.sh': 'echo 1' }), 'bench.sh was modified'],
    [
      'an edited package script',
      tries(100, { 'package.json': '{"scripts": {"bench": "echo 1"}}' }),
      'package.json was modified',
    ],
    [
      "a benchmark's data",
      tries(1, { 'benchmarks/input.json': '[]' }),
      'benchmarks/input.json was added',
    ],
    ['a protected file', tries(1, { kept: 'changed' }), 'kept was modified'],
    ['a new env file', tries(1, { '.env': 'A=1' }), 'is a new env file'],
    ['a crash', { ...tries(1), result: null, exit: 1 }, 'the agent crashed'],
  ] as const)(
    'a try with %s is dropped, and the next agent is told',
    async ([name, turn, reason]) => {
      const it = project([turn, tries(60)], {
        kept: '',
        'package.json': '{"scripts": {"bench": "sh bench.sh"}}',
      });
      const minimize = name.includes('package') ? 'npm run -s bench' : 'sh bench.sh';
      expect(await search(it, { minimize, target: 60, protect: ['kept'] })).toMatchObject({
        outcome: 'completed',
        concerns: [],
        metric: { tried: 2, kept: 1 },
      });
      expect(it.git('diff', '--name-only', 'main', BRANCH)).toBe('cost');
      expect(prompts(it)[1]).toMatch(new RegExp(`1\\. Dropped: .*${reason}`));
    },
  );

  test.for<FileTree>([{ 'test/new.test.js': 'test()' }, { 'lib.js': '/* c8 ignore start */' }])(
    '%j goes to the reviewer, even with no review',
    async (files) => {
      const it = project([tries(70), tries(1, files), tries(60, files)], {}, [
        { verdict: 'fail' },
        { verdict: 'pass' },
      ]);
      expect(await search(it, { target: 60 })).toMatchObject({
        outcome: 'completed',
        verified: true,
        metric: { kept: 2 },
      });
      expect(roles(it)).toEqual(['work', 'work', 'review', 'work', 'review']);
      expect(prompts(it, 'review')[0]).toContain('70 → 1');
    },
  );

  test('by default a gain is reviewed, and nothing else is', async () => {
    const it = project([tries(140), tries(60)]);
    await search(it, { verify: undefined, target: 60 });
    expect(roles(it)).toEqual(['work', 'work', 'review']);
  });

  test.for([
    [{ maximize: 'true' }, 'both minimize and maximize'],
    [{ minimize: undefined, target: 1 }, '--target needs a number'],
    [{ branch: false }, '--minimize needs a branch'],
    [{ mutants: 3 }, 'the evidence is the measure'],
    [{ queue: 'redis://127.0.0.1:1', remote: 'origin' }, 'cannot use workers'],
  ] as const)('%j is refused', async ([options, message]) => {
    await expect(search(project([]), options)).rejects.toThrow(message);
  });
});

describe('starting again', () => {
  test.for([
    ['measure.read', 7],
    ['measure.finished', 2],
    ['step.landing', 1],
    ['step.landed', 1],
    ['step.discarded', 1],
    ['search.ended', 1],
  ] as const)(
    'a stop at %s %i loses no gain, and repeats no agent or pair',
    async ([type, count]) => {
      const it = project([tries(60), tries(140), tries(55)]);
      let seen = 0;
      const stopped = await search(it, {
        maxIterations: 3,
        stopAt: (event) => event.type === type && ++seen === count,
      });
      expect(stopped.outcome).toBe('interrupted');
      expect((await search(it, { maxIterations: 3 })).metric).toMatchObject({
        first: 100,
        best: 55,
        tried: 3,
        kept: 2,
      });
      expect([subjects(it), it.calls().length, runsOf(it)]).toEqual([
        ['Cost 60', 'Cost 55'],
        3,
        5 + 6 + 2 + 6 + 4,
      ]);
    },
  );

  test('a try that meets a usage limit is carried on', async () => {
    const it = project([{ write: { half: '' }, ...usageLimit(Date.now()) }, tries(60)]);
    expect(await search(it, { target: 60 })).toMatchObject({
      changes: { count: 2 },
      metric: { tried: 1 },
    });
    expect(prompts(it)[1]).toContain('was interrupted while it changed half');
  });

  test('a note on a finished search is answered as any note, and may not touch the measure', async () => {
    const it = project([
      tries(60),
      tries(60, { 'bench.sh': 'echo 1' }),
      { ...tries(60, { docs: '' }), sh: 'git checkout bench.sh' },
    ]);
    await search(it, { target: 60 });
    leaveNote({ name: 'goal', path: it.path(WORKSPACE) }, 'Document it');
    expect(await search(it)).toMatchObject({
      outcome: 'completed',
      changes: { count: 2 },
      metric: { best: 60, tried: 1, kept: 1 },
    });
  });

  test('a measure needs no prompt, may come from the config, and gives way to another', async () => {
    const it = project([tries(60), tries(200)], config({ minimize: 'echo 0', target: 60 }));
    expect((await search(it, { prompt: undefined })).metric).toMatchObject({ best: 60 });
    expect(prompts(it)[0]).toContain('Lower the number that `sh bench.sh` prints');
    const risen = await run(it, { prompt: undefined, maximize: 'sh bench.sh', target: 200 });
    expect(risen.metric).toMatchObject({ direction: 'maximize', best: 200, tried: 1 });
    expect((await run(it, { prompt: undefined })).metric).toEqual(risen.metric);
  });
});

describe('effort', () => {
  const effortsOf = (it: TempProject) =>
    it.calls().map(({ args }) => args.includes('--effort') && args[args.indexOf('--effort') + 1]);
  const wrongThenRight = [
    { write: { answer: 'wrong' }, claim: { complete: true } },
    { write: { answer: 'right!' }, claim: { complete: true } },
  ];
  const goal = (it: TempProject, effort?: string) =>
    run(it, { checks: ['grep right answer'], effort });

  test.for([
    [{}, 'low,high', ['low', 'high']],
    [{ effort: 'max' }, undefined, ['max', 'max']],
    [{ effort: 'max', agents: { claude: { effort: 'low,medium' } } }, undefined, ['low', 'medium']],
    [{ agents: { claude: { effort: 'low' } } }, '', [false, false]],
  ] as const)('with the config %j and the option %j', async ([settings, effort, expected]) => {
    const it = project(wrongThenRight, config(settings));
    await goal(it, effort);
    expect(effortsOf(it)).toEqual(expected);
  });

  test('a level that the agent lacks is refused, and so is an agent that has none', async () => {
    const it = project([]);
    await expect(goal(it, 'low,huge')).rejects.toThrow("claude has no effort 'huge'");
    const agent = { run: () => Promise.reject(new Error('It was called')) };
    await expect(
      runGoal({
        project: open(it),
        name: 'own',
        prompt: 'Go',
        env: it.env,
        agent,
        options: { effort: 'low' },
      }),
    ).rejects.toThrow('has no setting for effort');
  });
});
