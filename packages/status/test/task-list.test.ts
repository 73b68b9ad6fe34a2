import { plainProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { readTaskList, tasksLeft } from '../src/index.js';

const read = (text: string | Buffer) =>
  readTaskList(plainProject({ 'tasks.md': text }).path('tasks.md'));

test('any bullet, depth and box is read, and an unknown box is never done', () => {
  const tasks = read(
    '\ufeff- [ ] **T1** a\r\n  * [-] b\r\n\r\n          + [X] c\r\n1. [~] d\r\n- [ ]\\* e\r\n- [x]* f\r\n- [?] g\r\n- [ ]**h**',
  );
  expect(
    tasks.map(({ title, status, isOptional }) => `${title} ${status}${isOptional ? '*' : ''}`),
  ).toEqual([
    'T1 a pending',
    'b in-progress',
    'c done',
    'd blocked',
    'e pending*',
    'f done*',
    'g pending',
    'h pending',
  ]);
});

test.for([
  '```\n- [ ] a\n```',
  '~~~md\n- [ ] a\n~~~',
  'Say:\n\n    - [ ] a',
  '<!--\n- [ ] a\n-->',
  '- `[ ]` a',
  'Mark it [x]',
  '- [x](link)',
  '- [P] a',
  '',
])('%j has no task, which is an error', (text) => {
  expect(() => read(text)).toThrow('No task is recognised');
});

test('a fence that is never closed hides no task', () => {
  expect(read('- [x] a\n\n```\n- [ ] b')).toHaveLength(2);
});

test('what is left is the open tasks that wait for no subtask', () => {
  const tasks = read(
    '- [-] 1\n  - [x] 1.1\n  - [ ] 1.2\n- [-] 2\n  - [ ]* 2.1\n- [x] 3\n  - [~] 3.1',
  );
  expect(tasksLeft(tasks).map(({ title }) => title)).toEqual(['1.2', '2', '3.1']);
});

test.each([
  '- [o] Open',
  '- [WIP] Open',
  '- [⚠️] Open',
  '- [  ] Open',
  '## [ ] Open',
  '- **[ ] Open**',
  '- 2. [ ] Open',
  '2.1 [ ] Open',
  '[ ] Open',
  '• [ ] Open',
  '- \\[ \\] Open',
  '- [ ][P] Open',
  '- [ ](urgent) Open',
  '- [ ]*Very* open',
])('%s is work that is left', (line) => {
  const project = plainProject({
    'tasks.md': `- [x] Done\n- [P] marks what can go in parallel\n\n${line}\n`,
  });
  expect(tasksLeft(readTaskList(project.path('tasks.md')))).toMatchObject([
    { title: expect.stringMatching(/open/i) },
  ]);
});
