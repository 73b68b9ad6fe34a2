import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { plainProject, until } from '@ci/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { TaskTracker } from '../src/tasks/task-tracker.js';
import { DONE, OPEN, stage } from './stage.js';

test('an idle agent is nudged retry_attempts times, and progress earns it more', async () => {
  const run = await stage('ready', {
    tasks: `${OPEN}- [ ] 3. More`,
    settings: { idle_timeout: 10, retry_attempts: 2 },
  });
  await run.pass(25);
  run.setTasks(`${DONE}- [ ] 3. More`);
  await run.pass(60);
  expect([run.typed.map((it) => /"(\d)/.exec(it)?.[1]), run.ending?.outcome]).toEqual([
    ['2', '2', '3', '3'],
    'stalled',
  ]);
});

test.for(['ready', 'answer-like-an-error', 'answer-like-a-stop'])(
  'with no task list, %s is left alone',
  async (name) => {
    const run = await stage(name);
    await run.pass(200);
    expect([run.typed, run.ending]).toEqual([[], undefined]);
  },
);

test('with all but optional tasks done, it ends after the cool-down at a ready prompt', async () => {
  const run = await stage('working', { tasks: `${DONE}- [ ]* Polish`, settings: { cooldown: 20 } });
  await run.pass(100);
  run.show('ready');
  await run.pass(19);
  const early = run.ending;
  await run.pass(2);
  expect([early, run.ending?.outcome, run.typed]).toEqual([undefined, 'completed', []]);
});

test('a task that is added in the cool-down is seen, though no poll is due', async () => {
  const run = await stage('ready', {
    tasks: DONE,
    settings: { cooldown: 5, task_check_interval: 3600 },
  });
  run.setTasks(OPEN);
  await run.pass(35);
  expect([run.ending, run.typed.length]).toEqual([undefined, 1]);
});

test('in a terminal it goes passive instead, and wakes for new tasks', async () => {
  const run = await stage('ready', { tasks: DONE, terminal: { isAttended: true } });
  await run.pass(65);
  run.show('context-limit');
  await run.pass(60);
  const early = [...run.typed];
  run.setTasks(OPEN);
  await run.pass(32);
  expect([early, run.typed[0], run.ending]).toEqual([[], '/compact', undefined]);
  expect(run.events.map(({ type }) => type).filter((it) => it.startsWith('supervision'))).toEqual([
    'supervision.passive',
    'supervision.woke',
  ]);
});

test.for([
  ['- [ ] 1. Parent\n  - [~] 1.1 Needs a key\n  - [x] 1.2', 'blocked'],
  ['Nothing here', 'error'],
])('a list that becomes %j ends as %s, with no nudge', async ([text = '', outcome]) => {
  const run = await stage('ready', { tasks: OPEN });
  run.setTasks(text);
  await run.pass(100);
  expect([run.typed, run.ending?.outcome]).toEqual([[], outcome]);
});

test('the one open list is found, and once it is done a new one is followed', () => {
  const project = plainProject({
    '.kiro/specs/a/tasks.md': OPEN,
    'specs/old/tasks.md': DONE,
    'specs/odd/tasks.md': 'Prose',
    'specs/README.md': '',
  });
  const tracker = new TaskTracker({ root: project.root });
  expect([tracker.tasks?.file, tracker.warnings.length]).toEqual(['.kiro/specs/a/tasks.md', 1]);
  project.write({ '.kiro/specs/a/tasks.md': DONE });
  expect(tracker.refresh()?.standing).toBe('done');
  rmSync(project.path('.kiro'), { recursive: true });
  expect(tracker.refresh()?.standing).toBe('done');
  project.write({ '.spec-workflow/specs/b/tasks.md': OPEN });
  expect(tracker.refresh()).toMatchObject({
    file: '.spec-workflow/specs/b/tasks.md',
    next: '2. Add the parser',
  });
});

test.for([
  [{ 'specs/a/tasks.md': OPEN, '.claude/specs/b/tasks.md': OPEN }, undefined, 'SEVERAL_TASK_LISTS'],
  [{ 'specs/a/tasks.md': DONE, 'specs/b/tasks.md': 'Prose' }, undefined, 'NO_TASKS'],
  [{}, 'tasks.md', 'TASKS_NOT_FOUND'],
] as const)('%j is refused', ([files, file, code]) => {
  expect(() => new TaskTracker({ root: plainProject(files).root, file })).toThrow(
    expect.objectContaining({ code }),
  );
});

test('a list is watched', async () => {
  const project = plainProject();
  mkdirSync(project.path('a'));
  writeFileSync(project.path('a/tasks.md'), OPEN);
  const tracker = new TaskTracker({ root: project.root, file: 'a/tasks.md' });
  onTestFinished(() => tracker.close());
  tracker.watch(
    () => tracker.refresh(),
    () => undefined,
  );
  project.write({ 'a/tasks.md': DONE });
  expect(await until(() => tracker.tasks?.standing === 'done')).toBe(true);
});

test('a task that is deleted instead of done is alerted', async () => {
  const run = await stage('working', { tasks: OPEN, settings: { task_check_interval: 1 } });
  run.setTasks('- [x] 1. Set up');
  await run.pass(2);
  expect(run.messages('alert')).toEqual([expect.stringMatching(/^1 open task left tasks\.md/)]);
});

test.for([
  [['- [x] A'], 'blocked'],
  [['- [ ] A\n- [ ] B\n- [ ]* C', '- [x] A\n- [x] B\n- [ ]* C'], 'blocked'],
  [['- [ ] A', 'half written', '- [x] A\n- [x] B\n- [x] C, reworded'], 'completed'],
  [['- [x] A\n- [ ] B\n- [ ] C', '- [ ] B\n- [ ] C', '- [x] B\n- [x] C'], 'completed'],
] as const)('three open tasks that become %j are %s', async ([lists, outcome]) => {
  const it = await stage('ready', {
    tasks: '- [ ] A\n- [ ] B\n- [ ] C',
    settings: { task_check_interval: 1 },
  });
  for (const list of lists) {
    it.setTasks(list);
    await it.pass(2);
  }
  await it.pass(70);
  expect(it.ending?.outcome).toBe(outcome);
});

test('a list that was finished long ago can be passed over, until one is open', () => {
  const project = plainProject({ 'specs/old/tasks.md': DONE });
  const tracker = new TaskTracker({ root: project.root }, { skipsFinished: true });
  expect(tracker.tasks).toBeUndefined();
  project.write({ 'specs/new/tasks.md': OPEN });
  expect(tracker.refresh()?.standing).toBe('open');
  project.write({ 'specs/new/tasks.md': DONE });
  expect(tracker.refresh()?.standing).toBe('done');
});
