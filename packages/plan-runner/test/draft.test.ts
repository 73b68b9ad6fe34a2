import { gitProject, type TempProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { draftPlan } from '../src/index.js';
import { config, open } from './goal.js';
import { plan } from './plan.js';

const GOOD = `# Auth\n\n${plan('Model\n**Check:** `npm test`\n\n```js\nuser()\n```', 'Routes')}`;

function draft(project: TempProject, more = {}) {
  return draftPlan({ project: open(project), goal: 'Add sign-in', env: project.env, ...more });
}

function projectSaying(...answers: string[]) {
  const project = gitProject();
  project.script({ work: answers.map((say) => ({ say })) });
  return project;
}

test.for([GOOD, `Here it is.\n\n${GOOD}`, `Here:\n\n\`\`\`markdown\n${GOOD}\`\`\`\nEnjoy!`])(
  'draft %# is saved as the plan alone',
  async (answer) => {
    const project = projectSaying(answer);
    expect((await draft(project)).steps).toMatchObject([
      { checks: ['npm test'] },
      { dependsOn: ['1'] },
    ]);
    expect(project.read('PLAN.md')).toBe(GOOD);
    expect(project.calls()[0]?.prompt).toContain('Add sign-in');
  },
);

test('a draft that does not parse goes back with the error', async () => {
  const project = projectSaying(plan('A\nDepends on: Phase 5'), GOOD);
  expect((await draft(project)).costUsd).toBe(0.5);
  expect(project.calls()[1]?.prompt).toMatch(/could not be read[^]*PLAN.md:2/);
});

test('one that never parses is kept outside the project', async () => {
  const project = projectSaying('No plan, sorry.');
  const { hint } = await draft(project).then(
    () => ({ hint: '' }),
    (error: { hint: string }) => error,
  );
  expect(project.read(/\/\S+PLAN\.md/.exec(hint)?.[0] ?? '')).toBe('No plan, sorry.\n');
  expect([project.exists('PLAN.md'), project.calls().length]).toEqual([false, 3]);
});

test('a file is not overwritten unasked, and that is found out before an agent is paid for', async () => {
  const project = projectSaying(GOOD);
  project.write({ 'PLAN.md': 'Mine' });
  await expect(draft(project)).rejects.toMatchObject({ code: 'FILE_EXISTS' });
  expect([project.read('PLAN.md'), project.calls()]).toEqual(['Mine', []]);
  await draft(project, { overwrite: true });
  expect(project.read('PLAN.md')).toBe(GOOD);
});

test('a draft from a document keeps its text and its marks, though the agent drops them', async () => {
  const project = projectSaying(
    plan('Cart\n**Check:** `a`', 'Till\n**Depends on:** none\nUse cents.'),
  );
  project.write({ 'TODO.md': '- [x] Cart\n- [ ] Till\n  Use cents.\n  Never round up.\n' });
  const { warnings, steps } = await draft(project, { goal: '', from: 'TODO.md' });
  expect(project.calls()[0]?.prompt).toMatch(/word for word/);
  expect(project.calls()[0]?.prompt).toContain('- [ ] Till');
  expect(steps).toMatchObject([{ checks: ['a'] }, { dependsOn: [] }]);
  expect(project.read('PLAN.md')).toMatch(
    /Cart ✅[^]*Use cents[^]*More from TODO.md[^]*Never round up/,
  );
  expect(warnings).toEqual([expect.stringContaining('1 line of TODO.md')]);
});

test('a missing document is refused before an agent is paid for', async () => {
  const project = projectSaying(GOOD);
  await expect(draft(project, { from: 'NOTES.md' })).rejects.toThrow('NOTES.md is missing');
  expect(project.calls()).toEqual([]);
});

test('a draft that marks open work goes back, and one that retitles finished work keeps its mark', async () => {
  const project = projectSaying(
    plan('Hex\nParse hex', 'Binary ✅\nParse binary'),
    plan('Hex\nParse hex', 'Binary\nParse binary'),
  );
  project.write({ 'TODO.md': '- [x] Parse hex\n- [ ] Parse binary\n  **Check:** `b`\n' });
  const { warnings } = await draft(project, { goal: '', from: 'TODO.md' });
  expect(project.calls()[1]?.prompt).toContain('Phase 2 is marked, and is open in TODO.md');
  expect(project.read('PLAN.md')).toMatch(/Hex ✅[^]*Binary\n/);
  expect(warnings).toContain('Phase 2 has lost its check `b`.');
});

test('the planner is told what the agents of its plan may run', async () => {
  const told = async (files: Record<string, string>, more = {}) => {
    const project = projectSaying(GOOD);
    project.write({ 'package.json': '{"scripts": {"test": "node a.js"}}', ...files });
    await draft(project, more);
    return project.calls()[0]?.prompt;
  };
  expect(await told({})).toContain('no other command, unless the user runs the plan with `--auto`');
  expect(await told(config({ sandbox: false }), { auto: true })).toMatch(
    /`npm test` is run after every phase[^]*`Bash\(npm run:\*\)`/,
  );
  expect(await told(config({ auto: true, sandbox: true }))).toMatch(
    /can run any command, in a sandbox .* reach only \*\.npmjs\.org/,
  );
});
