const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export const taskMaster = (...tasks: object[]): string => json({ master: { tasks, metadata: {} } });
export const ralph = (...userStories: object[]): string => json({ project: 'Shop', userStories });
export const beads = (...issues: object[]): string =>
  issues.map((it) => `${JSON.stringify(it)}\n`).join('');

export const task = (id: number, title: string, more: object = {}): object => ({
  id,
  title,
  description: `Build the ${title}.`,
  status: 'pending',
  dependencies: [],
  ...more,
});

/** The same backlog in each format that has a mark: a cart that is done, and then a till and a receipt. */
export const SHOP = {
  'Markdown phases':
    '## Fase 1: Cart ✅\n\n## Fase 2: Till\nTake money.\n\n## Fase 3: Receipt\n**Estado:** pendiente\n',
  'spec-kit':
    '## Phase 1: Cart\n- [X] T001 Add\n## Phase 2: Till\n- [ ] T002 [P] Pay\n- [ ] T003 Change\n## Phase 3: Receipt\n- [ ] T004 Print\n',
  OpenSpec:
    '## 1. Cart\n- [x] 1.1 Add\n## 2. Till\n- [ ] 2.1 Pay\n## 3. Receipt\n- [ ] 3.1 Print\n## 4. Background\nProse.\n',
  'BMAD story':
    '## Acceptance Criteria\n- [ ] It sells\n## Tasks / Subtasks\n- [x] Cart\n- [ ] Till\n  - [ ] Pay\n- [ ] Receipt\n## Review\n- [ ] Read it\n',
  'Kiro or spec-workflow tasks':
    '- [x] 1. Cart\n  - [ ]* 1.1 Tests\n- [-] 2. Till\n- [ ] 2.1 Pay\n  - _Requirements: 1.2_\n- [ ] 3. Receipt\n',
  checklist: '# To do\n\n- [x] Cart\n- [ ] Till\n- [ ] Receipt\n',
  'Task Master': taskMaster(
    task(1, 'Cart', { status: 'done' }),
    task(2, 'Till', { status: 'in-progress', dependencies: [1] }),
    task(3, 'Receipt', { dependencies: ['2.1'] }),
  ),
  Ralph: ralph(
    { id: 3, title: 'Receipt', priority: 10, passes: false },
    { id: 1, title: 'Cart', priority: 1, passes: true },
    { id: 2, title: 'Till', priority: 2 },
  ),
  Beads: beads(
    { id: 'shop', title: 'Shop', issue_type: 'epic', status: 'closed' },
    { id: '1', title: 'Cart', status: 'closed' },
    {
      id: '2',
      title: 'Till',
      status: 'open',
      dependencies: [{ depends_on_id: '1', type: 'blocks' }],
    },
    {
      id: '3',
      title: 'Receipt',
      dependencies: [
        { depends_on_id: '2', type: 'blocks' },
        { depends_on_id: '1', type: 'related' },
      ],
    },
  ),
};

/** Each argument is a phase's title, and then its lines. Phases are numbered from 1. */
export function plan(...phases: string[]): string {
  return phases.map((text, index) => `## Phase ${index + 1}: ${text}\n`).join('\n');
}
