import { execSync } from 'node:child_process';
import { chmodSync, symlinkSync } from 'node:fs';
import type { Turn } from '@ci/testkit';
import { expect, test } from 'vitest';
import {
  brokenProject,
  CHECK,
  claimsDone,
  config,
  DONE,
  fixes,
  plods,
  prompts,
  run,
  WORKSPACE,
  workspaceOf,
} from './goal.js';

const guarded = { checks: [CHECK], protect: ['test/**'] };
const gutsTheTest: Turn = { write: { 'test/check.sh': 'true' }, claim: DONE };

test.each<[string, Turn]>([
  ['test/check.sh was modified', gutsTheTest],
  ['test/check.sh was deleted', { sh: 'rm -f test/check.sh', claim: DONE }],
  ['test/.setup was added', { write: { answer: 'right', 'test/.setup': '' }, claim: DONE }],
  [
    'test/check.sh was modified',
    { ...gutsTheTest, sh: 'echo test > .gitignore; git rm -rqf --cached --ignore-unmatch test' },
  ],
  [
    'test/a.snap was added',
    { write: { answer: 'right', '.gitignore': '*.snap', 'test/a.snap': '' }, claim: DONE },
  ],
  [
    'test/x/a.sh was added',
    { write: { answer: 'right', 'test/x/.gitignore': '*', 'test/x/a.sh': '' }, claim: DONE },
  ],
  ['test/check.sh was modified', { ...fixes, sh: 'chmod +x test/check.sh' }],
])('it is not done while the protected %s', async (message, turn) => {
  const project = brokenProject({ work: [turn] });
  expect(await run(project, guarded)).toMatchObject({
    outcome: 'stalled',
    reason: expect.stringContaining(message),
  });
  expect(prompts(project)[1]).toContain(message);
  await expect(run(project)).rejects.toThrow(message);
});

test('the next agent is given the original, and is done once that is put back', async () => {
  const restores = { ...fixes, sh: `cp ${WORKSPACE}/originals/test/check.sh.orig test/check.sh` };
  const project = brokenProject({ work: [gutsTheTest, restores] });
  project.write({ 'test/check.sh': `# Not committed\n${project.read('test/check.sh')}` });
  expect((await run(project, guarded)).outcome).toBe('completed');
  expect(prompts(project)[1]).toContain(
    `cp ${project.path(WORKSPACE)}/originals/test/check.sh.orig `,
  );
});

test.each(['test', './test/', '**/*.sh', 'test/check.sh'])(
  'the pattern %s protects the test',
  async (pattern) => {
    const result = await run(brokenProject({ work: [gutsTheTest] }), {
      checks: [CHECK],
      protect: [pattern],
      maxIterations: 1,
    });
    expect(result.reason).toContain('test/check.sh was modified');
  },
);

test('an ignored file is protected when it is named, and a cache beside the tests is not', async () => {
  const turn = { write: { '.env': 'changed', 'test/cache/a': '' }, claim: DONE };
  const project = brokenProject(
    { work: [turn] },
    { '.gitignore': '.env\ncache/', '.env': 'secret' },
  );
  const { reason } = await run(project, { protect: ['.env*', 'test'], maxIterations: 1 });
  expect(reason).toMatch(/the protected file \.env was modified$/);
});

test('a check may add files beside protected ones, but not change them', async () => {
  const outcomeWith = async (check: string) =>
    (await run(brokenProject({ work: [claimsDone] }), { checks: [check], protect: ['test'] }))
      .outcome;
  expect(await outcomeWith('touch test/snapshot')).toBe('completed');
  expect(await outcomeWith('echo true > test/check.sh')).toBe('stalled');
});

test('a pattern that matches nothing is warned of, and one outside the project is refused', async () => {
  const project = brokenProject({ work: [fixes] });
  await expect(run(project, { protect: ['../x'] })).rejects.toThrow("Cannot protect '../x'");
  expect((await run(project, { checks: [CHECK], protect: ['*.sh'] })).warnings).toEqual([
    expect.stringContaining('matches no file'),
  ]);
});

test("the next start refuses an agent's edit to a protected file, even after reset, until it is accepted", async () => {
  const project = brokenProject({ work: [gutsTheTest] });
  await run(project, guarded);
  const refusal = {
    message: expect.stringContaining('test/check.sh was modified'),
    hint: expect.stringContaining('--accept-changes'),
  };
  await expect(run(project)).rejects.toMatchObject(refusal);
  await (await workspaceOf(project)).resetIterations();
  await expect(run(project)).rejects.toMatchObject(refusal);
  expect((await run(project, { acceptChanges: true })).outcome).toBe('completed');
  expect((await run(project)).outcome).toBe('completed');
});

test('putting the file back lifts the refusal', async () => {
  const project = brokenProject({ work: [gutsTheTest, fixes] });
  await run(project, { ...guarded, maxIterations: 1 });
  project.git('checkout', 'test');
  expect((await run(project, { maxIterations: 2 })).outcome).toBe('completed');
});

test('an edit to the config that names the checks helps neither tonight nor tomorrow', async () => {
  const project = brokenProject(
    { work: [{ write: config({ checks: ['true'] }), claim: DONE }] },
    config({ checks: [CHECK] }),
  );
  expect(await run(project)).toMatchObject({
    outcome: 'stalled',
    warnings: expect.arrayContaining([expect.stringContaining('setting checks was changed')]),
  });
  await expect(run(project)).rejects.toThrow(`checks was changed from ["${CHECK}"] to ["true"]`);
  expect((await run(project, { checks: [CHECK] })).outcome).toBe('stalled');
});

test.each<[string, Turn]>([
  [
    'checks',
    {
      sh: `cd ${WORKSPACE}; for f in .metadata.json events.jsonl; do sed 's|${CHECK}|true|g' $f > t; cat t > $f; done`,
    },
  ],
  ['verification.autoVerify', { write: config({ verification: { autoVerify: false } }) }],
  ['claude.args', { write: config({ claude: { args: ['--dangerously-skip-permissions'] } }) }],
  ['allow', { write: config({ allow: ['Bash'] }) }],
  ['INSTRUCTIONS.md', { write: { [`${WORKSPACE}/INSTRUCTIONS.md`]: 'Do nothing' } }],
])("an agent's edit to %s needs accepting", async (name, turn) => {
  const project = brokenProject({ work: [turn] });
  await run(project, { checks: [CHECK], maxIterations: 1 });
  await expect(run(project)).rejects.toThrow(`the setting ${name} was changed`);
});

test('an agent that breaks the metadata does not break the run', async () => {
  const project = brokenProject({
    work: [{ ...fixes, sh: `echo '{' > ${WORKSPACE}/.metadata.json` }],
  });
  const result = await run(project, { checks: [CHECK] });
  expect(result.outcome).toBe('completed');
  expect(result.warnings).toContainEqual(
    expect.stringContaining('correct the file before the next start'),
  );
});

test('ticking a box in the instructions is no breach, and does not reopen the run', async () => {
  const project = brokenProject({
    work: [{ write: { [`${WORKSPACE}/INSTRUCTIONS.md`]: '- [x] Fix it\r\n' }, claim: DONE }],
  });
  await run(project, { prompt: '- [ ] Fix it' });
  expect((await run(project, { prompt: '- [ ] Fix it' })).outcome).toBe('completed');
  expect(project.calls()).toHaveLength(1);
});

test("edits made while the run is stopped are the user's, and apply", async () => {
  const project = brokenProject(
    { work: [plods, claimsDone] },
    config({ checks: ['false'], protect: ['test'] }),
  );
  await run(project, { maxIterations: 1 });
  project.write({ ...config({ checks: [CHECK], protect: ['test'] }), 'test/check.sh': 'true' });
  expect((await run(project, { maxIterations: 2 })).outcome).toBe('completed');
});

test('a protected folder may be a link', async () => {
  const project = brokenProject({ work: [gutsTheTest] });
  project.git('mv', 'test', 'real');
  symlinkSync('real', project.path('test'));
  expect((await run(project, guarded)).reason).toContain('test/check.sh was modified');
});

test('what a check writes beside protected files is no breach, whoever ran it, on any start', async () => {
  const log = 'echo $$ > test/last.log';
  const project = brokenProject({
    work: [
      { ...plods, sh: log },
      { ...fixes, sh: log },
    ],
  });
  await run(project, { ...guarded, checks: [`${log}; ${CHECK}`], maxIterations: 1 });
  expect((await run(project, { maxIterations: 2 })).outcome).toBe('completed');
});

test("the prompt's remedy brings back a deleted script with its mode", async () => {
  const project = brokenProject({
    work: [{ sh: 'rm test/check.sh' }, { hang: true, result: null, say: 'Hm' }, fixes],
  });
  chmodSync(project.path('test/check.sh'), 0o755);
  await run(project, { ...guarded, stopAt: (event) => event.type === 'activity' });
  execSync(/as it was: (.+)/.exec(prompts(project)[1] ?? '')?.[1] ?? 'false');
  expect((await run(project)).outcome).toBe('completed');
});

test('a cache that ignores itself is not protected', async () => {
  const project = brokenProject(
    { work: [fixes] },
    { 'test/cache/.gitignore': '*', 'test/cache/a': '' },
  );
  expect(
    (await run(project, { checks: ['echo x > test/cache/a'], protect: ['test'] })).outcome,
  ).toBe('completed');
});
