import type { RunEvent } from '@ci/schema';
import { plan } from '@ci/testkit';
import { expect, test } from 'vitest';
import { DONE } from './goal.js';
import {
  BRANCH,
  builds,
  called,
  commits,
  planProject,
  promptsOf,
  run,
  statuses,
  untilRecorded,
} from './plan.js';

const claimed = (id: number) => untilRecorded(`"agent.finished".*"step":"${id}"`);
const started = (id: number) => untilRecorded(`"attempt.started".*"step":"${id}"`);

/** A chain whose phases each need their own file. `gates` hold back a phase's check, once the phase has written that file. */
const chain = (count: number, gates: Record<number, string> = {}) =>
  plan(
    ...Array.from({ length: count }, (_, at) => {
      const file = `p${at + 1}`;
      return `P${at + 1}\n**Check:** \`test -f ${file} && { ${gates[at + 1] ?? ':'}; } && ! grep -q wrong ${file}\``;
    }),
  );
const lies = { sh: 'echo wrong > "p$CLAUDE_ITERATE_STEP"', claim: DONE };
const mends = { sh: 'echo right > "p$CLAUDE_ITERATE_STEP"', claim: DONE };

const order = (events: RunEvent[], ...types: string[]) =>
  events.flatMap((it) =>
    types.includes(it.type) && 'step' in it ? `${it.type.split('.')[1]} ${it.step}` : [],
  );

test('each phase starts on the claims beneath it, three deep, and no check is repeated for its landing', async () => {
  const gate = `${claimed(4)}; sleep 0.3`;
  const project = planProject(chain(6, { 1: gate }), {
    work: [{ sh: `ls > ~/saw-$CLAUDE_ITERATE_STEP; ${builds.sh}`, claim: DONE }],
  });
  const { outcome, verified, events, ahead } = await run(project, { ahead: true });
  expect([outcome, verified, called(project), commits(project).length]).toEqual([
    'completed',
    true,
    '1 2 3 4 5 6',
    6,
  ]);
  expect(order(events, 'attempt.started', 'step.landed').slice(0, 5)).toEqual([
    'started 1',
    'started 2',
    'started 3',
    'started 4',
    'landed 1',
  ]);
  expect(order(events, 'step.landed', 'step.merging')).toEqual(
    [1, 2, 3, 4, 5, 6].map((id) => `landed ${id}`),
  );
  expect(project.read('../home/saw-4')).toContain('p1\np2\np3\n');
  expect(promptsOf(project, '3')[0]).toMatch(
    /the work of Phase 1: P1, Phase 2: P2, which is still unproven/,
  );
  expect(project.git('log', '--format=%s', BRANCH)).not.toContain('Unproven');
  expect(ahead).toMatchObject({ wastedAttempts: 0, wastedProofs: 0 });
  expect(ahead?.savedMs).toBeGreaterThan(0);
});

test('work on a rejected claim is merged with the mended one, proven again, and pays for no agent or early review', async () => {
  const project = planProject(
    chain(3, {
      1: untilRecorded('"check.started".*"step":"2"'),
      2: untilRecorded('attempt.finished'),
    }),
    {
      phases: { 1: [lies, mends] },
      review: [{ sh: 'cat p1 >> ~/reviewed', verdict: 'pass' }],
    },
  );
  const { outcome, events, ahead } = await run(project, { ahead: true, verify: true });
  expect([outcome, called(project).split(' ').sort().join('')]).toEqual(['completed', '1123']);
  expect(project.read('../home/reviewed')).toBe('right\n'.repeat(3));
  const proofs = events.filter((it) => it.type === 'check.finished' && it.step === '2');
  expect(proofs).toContainEqual(
    expect.objectContaining({ tree: project.git('rev-parse', `${BRANCH}~1^{tree}`) }),
  );
  expect(ahead).toMatchObject({ wastedAttempts: 0 });
  expect(ahead?.wastedProofs).toBeGreaterThan(0);
});

test('a rejected phase goes first, and nothing is started or proven on it until it has landed', async () => {
  const project = planProject(chain(3, { 1: started(2) }), {
    phases: {
      1: [lies, mends],
      2: [{ ...builds, sh: `${untilRecorded('attempt.finished')}; ${builds.sh}` }],
    },
  });
  const { events } = await run(project, { ahead: true });
  expect(order(events, 'check.started', 'step.merging').filter((it) => it.endsWith('2'))[0]).toBe(
    'merging 2',
  );
  expect(order(events, 'attempt.started', 'step.landed').slice(0, 4)).toEqual([
    'started 1',
    'started 2',
    'started 1',
    'landed 1',
  ]);
});

test('a check that only the rejected work made fail costs no agent, and is no evidence', async () => {
  const check = `[ ! -f p1 ] || ${claimed(2)}; ! grep -qs wrong p1`;
  const project = planProject(plan('One\n', 'Two\n'), {
    phases: { 1: [lies, mends], 2: [{ sh: 'echo right > p1; touch p2', claim: DONE }] },
  });
  const { outcome, evidence } = await run(project, { ahead: true, checks: [check], verify: false });
  expect([outcome, called(project), evidence?.at(-1)?.level]).toEqual([
    'completed',
    '1 2 1',
    'none',
  ]);
});

test('work that conflicts with the mended version goes back to its agent, and counts as wasted', async () => {
  const edits = { sh: 'echo mine > p1; touch p2', claim: DONE };
  const project = planProject(chain(2, { 1: claimed(2) }), {
    phases: { 1: [lies, mends], 2: [edits] },
  });
  const { outcome, ahead } = await run(project, { ahead: true });
  expect([outcome, called(project), ahead]).toMatchObject([
    'completed',
    '1 2 1 2',
    { wastedAttempts: 1, wastedUsd: 0.25, savedMs: 0 },
  ]);
  expect(promptsOf(project, '2')[1]).toMatch(/Git could not merge[^]*- p1/);
});

test.for([true, false])(
  'above a phase that fails nothing lands, and the next start has that work (ahead: %s)',
  async (ahead) => {
    const project = planProject(chain(3, { 1: claimed(3) }), { phases: { 1: [lies, mends] } });
    const first = await run(project, { ahead: true, maxAttempts: 1 });
    expect([first.outcome, statuses(project), commits(project)]).toEqual([
      'failed',
      'failed pending pending',
      [],
    ]);
    expect(first.reason).toMatch(/^Phase 1/);

    expect([(await run(project, { ahead })).outcome, called(project)]).toEqual([
      'completed',
      '1 2 3 1',
    ]);
    expect([commits(project).length, project.git('show', `${BRANCH}:p1`)]).toEqual([3, 'right']);
  },
);

test('the work of a phase that is taken out of the plan does not land with the phase above it', async () => {
  const project = planProject(chain(2, { 1: claimed(2) }), { phases: { 1: [lies] } });
  await run(project, { ahead: true, maxAttempts: 1 });
  expect((await run(project, { from: '2' })).outcome).toBe('completed');
  expect(project.git('ls-tree', '--name-only', BRANCH)).toBe('PLAN.md\np2');
});

test('a phase whose dependencies conflict with each other waits until they have landed', async () => {
  const writes = {
    sh: `echo $CLAUDE_ITERATE_STEP > same; ${builds.sh}; ${started(2)}`,
    claim: DONE,
  };
  const project = planProject(plan('A\n', 'B\nDepends on: none', 'C\nDepends on: 1, 2'), {
    work: [writes],
  });
  const { outcome, events } = await run(project, {
    ahead: true,
    parallel: 2,
    verify: false,
    checks: [`[ ! -f same ] || ${untilRecorded('agent.finished', 2)}`],
  });
  expect([outcome, order(events, 'attempt.started', 'step.landed').slice(-2)]).toEqual([
    'completed',
    ['started 3', 'landed 3'],
  ]);
});

test('a move to the mended work does not accept an edit of a protected file', async () => {
  const cheats = { sh: `echo weakened > spec; ${builds.sh}`, claim: DONE };
  const restores = { sh: 'echo strict > spec', claim: DONE };
  const project = planProject(
    chain(2, { 1: claimed(2) }),
    { phases: { 1: [lies, mends], 2: [cheats, restores] } },
    { spec: 'strict\n' },
  );
  const { outcome } = await run(project, { ahead: true, protect: ['spec'], verify: false });
  expect([outcome, called(project), project.git('show', `${BRANCH}:spec`)]).toEqual([
    'completed',
    '1 2 1 2',
    'strict',
  ]);
});

test('a review that has to be asked for again is no rejection', async () => {
  const project = planProject(chain(2), {
    phases: { 2: [{ ...builds, sh: `${untilRecorded('attempt.finished')}; ${builds.sh}` }] },
    review: [{ sh: started(2) }, { verdict: 'pass' }],
  });
  expect([(await run(project, { ahead: true, verify: true })).outcome, called(project)]).toEqual([
    'completed',
    '1 2',
  ]);
});

test('a false claim that breaks the setup only makes the next phase wait', async () => {
  const project = planProject(chain(2), { phases: { 1: [lies, mends] } });
  const { outcome } = await run(project, { ahead: true, setup: '! grep -qs wrong p1' });
  expect([outcome, called(project)]).toEqual(['completed', '1 1 2']);
});

test('mutants that survive still go back to their agent, if the first proof did not count', async () => {
  const writes = (assertion: string) => ({
    write: {
      'lib.js': 'exports.sign = (a) => (a < 0 ? -1 : 1);\n',
      'test/lib.js': `const { sign } = require('../lib.js');\nrequire('assert')(${assertion});\n`,
    },
    claim: DONE,
  });
  const project = planProject(
    `${chain(1, { 1: untilRecorded('evidence.found.*"step":"2"') })}\n## Phase 2: Sign\n**Check:** \`node test/lib.js\`\n`,
    {
      phases: { 1: [lies, mends], 2: [writes('sign'), writes('sign(-5) === -1 && sign(0) === 1')] },
    },
    { 'lib.js': '', 'package.json': '{}' },
  );
  const { concerns } = await run(project, { ahead: true, mutants: 3 });
  expect([called(project), concerns]).toEqual(['1 2 1 2', []]);
});

test('nothing is built on a claim that holds a secret', async () => {
  const leaks = { sh: 'echo "$SHOP_API_KEY" > p1', claim: DONE };
  const project = planProject(chain(2), { phases: { 1: [leaks, mends] } });
  project.env.SHOP_API_KEY = 'k3Jd9sLq0Zx71';
  expect([(await run(project, { ahead: true })).outcome, called(project)]).toEqual([
    'completed',
    '1 1 2',
  ]);
});

test('the cost cap keeps enough to mend what is below', async () => {
  const project = planProject(chain(3, { 1: 'sleep 0.3' }), {
    phases: { 1: [lies, mends] },
  });
  const { events, costUsd } = await run(project, { ahead: true, maxCost: 0.5 });
  expect([order(events, 'attempt.started', 'step.landed'), costUsd]).toEqual([
    ['started 1', 'started 1', 'landed 1'],
    0.5,
  ]);
});

test("a phase's checks get the dependencies that the agent beneath it has installed", async () => {
  const installs = { sh: `mkdir node_modules; touch node_modules/dep; ${builds.sh}`, claim: DONE };
  const gates = { 1: untilRecorded('"check.finished".*"step":"2"'), 2: 'test -f node_modules/dep' };
  const project = planProject(
    chain(2, gates),
    { phases: { 1: [installs] } },
    { '.gitignore': 'node_modules' },
  );
  expect([(await run(project, { ahead: true })).outcome, called(project)]).toEqual([
    'completed',
    '1 2',
  ]);
});

test('a chain with a slow check is told of the flag, once', { timeout: 60_000 }, async () => {
  const project = planProject(chain(4, { 1: 'mkdir ~/slept && sleep 5; true' }));
  expect((await run(project, { branch: true })).warnings.match(/With --ahead/g)).toHaveLength(1);
});
