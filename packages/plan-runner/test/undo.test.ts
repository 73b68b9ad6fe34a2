import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { describeTree, gitProject, plainProject, type TempProject, type Turn } from '@ci/testkit';
import { expect, test } from 'vitest';
import { type UndoRequest, undoRun } from '../src/index.js';
import { brokenProject, DONE, open, prompts, run, workspaceOf } from './goal.js';

const first: Turn = {
  write: { answer: 'first', 'new/deep/[a]*': 'a' },
  sh: 'chmod +x answer; ln -s answer link',
};
const second: Turn = {
  write: { answer: 'second' },
  sh: 'rm -r test; echo file > test',
  claim: DONE,
};

const undo = (project: TempProject, request: Partial<UndoRequest> = {}) =>
  undoRun({ project: open(project), name: 'goal', env: project.env, ...request });
const filesOf = (project: TempProject) =>
  describeTree(project.root).filter((line) => !/^(\.git[/ ]|claude-iterate)/.test(line));

test.each([
  ['in git', gitProject],
  ['outside git', plainProject],
])(
  'undo goes to any attempt and back %s, with modes, links and folders',
  async (_where, makeProject) => {
    const project = brokenProject({ work: [first, second] }, {}, makeProject);
    project.write({ answer: 'not committed' });
    const trees = [filesOf(project)];
    for (const maxIterations of [1, 2]) {
      await run(project, { maxIterations });
      trees.push(filesOf(project));
    }
    for (const to of [1, 0, 2]) {
      await undo(project, { to });
      expect(filesOf(project)).toEqual(trees[to]);
    }
    expect(await undo(project)).toMatchObject({ from: { attempt: 2 }, to: { attempt: 0 } });
    expect(await undo(project)).toMatchObject({ from: { attempt: 0 }, to: { attempt: 2 } });
    expect(filesOf(project)).toEqual(trees[2]);
  },
);

test("it leaves the user's other files, index and branch alone, and the run is no longer done", async () => {
  const project = brokenProject({ work: [first, second, {}] });
  await run(project);
  project.write({ mine: 'mine' });
  project.git('add', 'mine');
  const look = () => [
    readFileSync(project.path('.git/index')),
    project.git('reflog'),
    project.read('mine'),
  ];
  const before = look();
  await undo(project, { to: 1 });
  expect(look()).toEqual(before);
  expect(await (await workspaceOf(project)).isComplete()).toBe(false);
  await run(project, { maxIterations: 3 });
  expect(prompts(project)[2]).toMatch(
    /Iteration 1: [^\n]*claim\.\n- Iteration 2: [^\n]*since undone/,
  );
});

test('a file edited since is refused, with nothing changed, or kept on request', async () => {
  const project = brokenProject({ work: [first, second] });
  await run(project);
  project.write({ answer: 'mine' });
  const before = filesOf(project);
  await expect(undo(project)).rejects.toThrow('Edited since the run changed them: answer');
  expect(filesOf(project)).toEqual(before);
  expect((await undo(project, { edited: 'keep' })).kept).toEqual(['answer']);
  expect([project.read('answer'), project.exists('new')]).toEqual(['mine', false]);
});

test('an edit between two attempts, or while the question stands, is not lost either', async () => {
  const project = brokenProject({ work: [first, second] });
  await run(project, { maxIterations: 1 });
  project.write({ answer: 'mine' });
  await run(project, { maxIterations: 2 });
  await expect(undo(project)).rejects.toThrow('answer');
  await expect(
    undo(project, { to: 1, confirm: async () => project.write({ test: 'mine too' }) }),
  ).rejects.toThrow('test');
  await undo(project, { to: 1, edited: 'keep' });
  expect([project.read('answer'), project.read('test')]).toEqual(['mine', 'mine too']);
});

test("what a check reformats is the run's, and a file that was merely ignored is the user's", async () => {
  const project = brokenProject(
    {
      work: [
        { write: { answer: 'right', '.gitignore': '' }, sh: 'cp .env t; mv t .env', claim: DONE },
      ],
    },
    { '.gitignore': '.env', '.env': 'secret' },
  );
  await run(project, { checks: ['echo >> answer'] });
  await undo(project);
  expect([project.read('answer'), project.read('.env')]).toEqual(['wrong', 'secret']);
});

test('a file that changed only while the checks ran is named, can be kept, and comes back with a redo', async () => {
  const project = brokenProject({ work: [{ write: { answer: 'right' }, claim: DONE }] });
  await run(project, { checks: ['echo mine > notes; echo >> answer'] });
  expect((await undo(project)).duringChecks).toEqual(['notes']);
  expect(project.exists('notes')).toBe(false);
  expect((await undo(project)).kept).toEqual([]);
  expect((await undo(project, { edited: 'keep' })).kept).toEqual(['notes']);
  expect([project.read('answer'), project.read('notes')]).toEqual(['wrong', 'mine\n']);
});

test("a folder of the user's is not wiped to make room for a file", async () => {
  const project = brokenProject({ work: [{ sh: 'rm answer', claim: DONE }] });
  await run(project);
  project.write({ 'answer/mine': '' });
  await expect(undo(project)).rejects.toThrow('answer');
  rmSync(project.path('answer'), { recursive: true });
  expect((await undo(project)).files).toEqual([{ path: 'answer', action: 'restore' }]);
});

test('it refuses an attempt that never was, and a run that was reset', async () => {
  const project = brokenProject({ work: [second] });
  await run(project);
  await expect(undo(project, { to: 2 })).rejects.toThrow('no checkpoint of iteration 2');
  await (await workspaceOf(project)).resetIterations();
  await expect(undo(project)).rejects.toMatchObject({ code: 'NOTHING_TO_UNDO' });
});

test('a rename is undone, and a private file stays private', async () => {
  const project = brokenProject({
    work: [{ sh: 'mv test moved; echo more >> answer', claim: DONE }],
  });
  chmodSync(project.path('answer'), 0o600);
  const before = filesOf(project);
  await run(project);
  await undo(project);
  expect(filesOf(project)).toEqual(before);
});

test('undoing an undo brings back what was there, edits included, and not what was undone before', async () => {
  const project = brokenProject({ work: [{ write: { junk: '' }, claim: DONE }, second] });
  await run(project);
  await undo(project);
  await run(project);
  project.write({ answer: 'mine' });
  const before = filesOf(project);
  const { from } = await undo(project, { edited: 'overwrite' });
  expect(project.read('answer')).toBe('wrong');
  await undo(project, { to: from.name });
  expect(filesOf(project)).toEqual(before);
});
