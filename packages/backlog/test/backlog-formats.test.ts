import { beads, ralph, SHOP, task, taskMaster } from '@ci/testkit';
import { describe, expect, test } from 'vitest';
import { parsePlan } from '../src/parse/parse-plan.js';
import { tickFile, tickPlan } from '../src/tick.js';

const parse = (...lines: string[]) => parsePlan(lines.join('\n'), 'PLAN.md');
/** Each step's id, with a star if it is skipped. */
const ids = (...lines: string[]) =>
  parse(...lines)
    .phases.map(({ id, mark }) => id + (mark ? '*' : ''))
    .join(' ');
const order = (...lines: string[]) =>
  parse(...lines).phases.map(({ id, dependsOn }) => `${id}<${dependsOn.join()}`);

describe.for(Object.entries(SHOP))('%s', ([format, text]) => {
  test.for(['\n', '\r\n'])('is read, with %j as its line end', (end) => {
    const plan = parse(text.replaceAll('\n', end));
    expect(plan.format).toBe(format);
    expect(
      plan.phases.map(({ id, title, mark, dependsOn }) => [
        id,
        title.slice(0, 4),
        !!mark,
        dependsOn,
      ]),
    ).toEqual([
      ['1', 'Cart', true, []],
      ['2', 'Till', false, ['1']],
      ['3', 'Rece', false, ['2']],
    ]);
  });

  test('a tick marks its step alone, and keeps the lines and their ends', () => {
    const saved = text.replaceAll('\n', '\r\n');
    const { phases } = parse(saved);
    const ticked = tickPlan(saved, 'PLAN.md', phases.slice(2));
    expect(ids(ticked)).toBe('1* 2 3*');
    const before = saved.split('\r\n');
    expect(ticked.split('\r\n').filter((line, at) => line !== before[at])).toHaveLength(1);
    const all = tickPlan(ticked, 'PLAN.md');
    expect(ids(all)).toBe('1* 2* 3*');
    expect(tickPlan(all, 'PLAN.md')).toBe(all);
  });
});

test('a tick keeps a byte order mark, and other encodings are refused', () => {
  const tick = (content: Buffer) => tickFile(content, 'TODO.md');
  expect(tick(Buffer.from('\ufeff- [ ] Café\n'))).toBe('\ufeff- [x] Café\n');
  expect(() => tick(Buffer.from('- [ ] Café\n', 'latin1'))).toThrow('not UTF-8');
});

describe('a run of headings', () => {
  test.for([
    ['Stage 1: A', 'Stage 2: B'],
    ['Etapa 1 — A', 'Etapa 2 — B'],
    ['Фаза 1. A', 'Фаза 2. B'],
    ['阶段一：A', '阶段二：B'],
    ['第一阶段：A', '第二阶段：B'],
    ['フェーズ1: A', 'フェーズ2: B'],
    ['1단계: A', '2단계: B'],
    ['🚀 Vaihe 1: A', '🚀 Vaihe 2: B'],
    ['Work package 1: A', 'Work package 2: B'],
    ['Sprint 1 A', 'Sprint 2 B'],
  ])('%s is a phase', (headings) => {
    const { phases } = parse('# Plan', ...headings.map((it) => `## ${it}\nWork.`));
    expect(phases.map(({ id, title }) => id + title)).toEqual(['1A', '2B']);
  });

  test('bold lines stand in where there is no heading', () => {
    expect(ids('## Plan', '**Phase 1: A** ✅', '', '**Phase 2: B**', 'Work.')).toBe('1* 2');
  });

  test.for(['Phase', 'Fase', 'Vaihe'])('asides beside %s are no steps', (word) => {
    const asides = ['Risk 1: X', 'Risk 2: X', 'Risk 3: X', 'Alternative 2: X', '3. Background'];
    const lines = [`${word} 1: A\n1\n2\n3`, `${word} 2: B\n1\n2\n3`, ...asides].map(
      (it) => `## ${it}`,
    );
    expect(parse(...lines).phases.map(({ title }) => title)).toEqual(['A', 'B']);
  });

  test.for([
    ['## Risk 1: A', '## Risk 2: B'],
    ['## Error 404: A', '## Error 500: B'],
    ['# Design', '## 1. Overview', '## 2. Storage'],
    ['# Design', '## Acceptance Criteria', '- [ ] It works'],
    ['# Design', 'Prose.\n'.repeat(30), '## Testing', '- [ ] It works'],
    ['{ "name": "shop" }'],
  ])('%s is no plan, and the refusal offers a draft', (lines) => {
    expect(() => parse(...lines)).toThrow(
      expect.objectContaining({
        hint: expect.stringContaining('plan draft --from PLAN.md') as string,
      }),
    );
  });

  test('steps that begin again in each stage are its details', () => {
    expect(
      ids('## Stage 1: A', '### Step 1: X', '### Step 2: Y', '## Stage 2: B', '### Step 1: Z'),
    ).toBe('1 2');
  });

  test('phases in one chapter of many stay the phases', () => {
    const plan = parse(
      '## Part 1: Why',
      '## Part 2: How',
      '### Phase 1: A',
      '### Phase 2: B',
      '## Part 3: End',
    );
    expect(plan.phases.map(({ label }) => label)).toEqual(['Phase 1', 'Phase 2']);
  });

  test('a second run is a second reading', () => {
    const lines = [
      '## Vaihe 1: A',
      'x',
      '## Vaihe 2: B',
      'y',
      '## Fase 2: Later',
      '## Fase 3: Later still',
    ];
    expect(() => parse(...lines)).toThrow(
      /1\. 2 steps from line 1: Vaihe 1.*\n.*2\. 2 steps from line 5: Fase 2/,
    );
  });

  test('numbers that begin again under another heading are a second run', () => {
    const work = [
      '## Work',
      '### 1단계: Cart',
      'x',
      '### 2단계: Till',
      'y',
      '### 3단계: Receipt',
      'z',
    ];
    const plan = parse(...work, '## How to log in', '### 1단계: Open', '### 2단계: Type');
    expect(plan.phases.map(({ title }) => title)).toEqual(['Cart', 'Till', 'Receipt']);
    expect(plan.warnings).toEqual([]);
  });

  test('a record of progress repeats the phases, and its marks count', () => {
    expect(
      ids(
        '## Work',
        '### Phase 1: A',
        '### Phase 2: B',
        '## Progress',
        '### Phase 1: A',
        '- [x] Built',
        '### Phase 2: B',
      ),
    ).toBe('1* 2');
  });

  test('numbered headings are steps under a heading that says so', () => {
    expect(
      ids(
        '## Files',
        '### 1. a.js',
        '### 2. b.js',
        '## Implementation Steps',
        '### 1. A',
        '### 2. B',
        '### 3. C',
      ),
    ).toBe('1 2 3');
  });

  test('numbered headings are steps if some are marked as done, and ids may be letters', () => {
    expect(ids('# Notes', '## 1. A — DONE', '## 2. B')).toBe('1* 2');
    expect(ids('## Phase BS — A', '- [x] One', '## Phase BXa — B', '- [ ] Two')).toBe('BS* BXa');
  });

  test('a dependency may be written in the language of the plan', () => {
    expect(
      order(
        '## Fase 1: A',
        '## Fase 2: B',
        'Depende de: ninguna',
        '## Fase 3: C',
        '**Depends on:** Fases 1-2',
      ),
    ).toEqual(['1<', '2<', '3<1,2']);
    expect(order('## 阶段一：A', '## 阶段二：B', '## 阶段三：C', '依赖：阶段一')[2]).toBe('3<1');
    expect(order('## M1: A', '## M2: B', '## M3: C', 'Depends on: M1')[2]).toBe('M3<M1');
  });
});

test.for([
  ['Cart (Completed)', 'marked as done'],
  ['Cart — COMPLETE', 'marked as done'],
  ['Cart [x]', 'marked as done'],
  ['Cart（已完成）', 'marked as done'],
  ['Cart\n**Status:** Complete', 'status'],
  ['Cart\n- [x] Add\n- [ ]* Polish', 'boxes are ticked'],
  ['Cart (some day, out of scope for now)', 'some day'],
  ['Cart — deferred to v2', 'deferred'],
  ['Cart (deferred loading)', undefined],
  ['Cart (Done in PR #12)', 'marked as done'],
  ['Cart - Complete', 'marked as done'],
  ['Cart ❌ Cancelled', 'cancelled'],
  ['Cart\n**Status:** ✅ Done (2030-01-05)', 'status'],
  ['Cart\n## Progress\n- [x] Phase 1: Cart', 'list of phases'],
  ['Cart\n## Progress\n| Phase | Status |\n|---|---|\n| 1 | ✅ Done |', 'list of phases'],
  ['Cart\n## Needs\n| Phase | Tests |\n|---|---|\n| 1 | ✅ |', undefined],
  ['Cart（実装済み）', 'marked as done'],
  ['Cart\n- [Done] Add', 'boxes are ticked'],
  ['Cart\n# Success criteria\n## Phase 1: Cart ✅\n- [ ] It sells', undefined],
  ['Cart (Complete rewrite)', undefined],
  ['Show ✓ icon', undefined],
  ['Cart (local) ✓ validate first', undefined],
  ['States (queued, skipped, failed)', undefined],
  ['Cart\n**Status:** ✅ Ready to start', undefined],
  ['Cart\n**Status:** Done except for tests', undefined],
  ['Cart\n- status: completed', undefined],
  ['Cart\nBuild it.\n### Prerequisites\n- [x] Node', undefined],
  ['Cart NOT DONE', undefined],
  ['Orders - completed', undefined],
  ['Cart\n**Status:** Not Started | In Progress | Complete', undefined],
  ['Cart\n**Status:** In progress\n- [x] Add', undefined],
  ['Cart\n- [x] Add\n- [~] Pay', undefined],
  ['Cart\n```\n- [x] Add\n```', undefined],
  ['Cart\n### Part\n**Status:** Complete\n### Other part', undefined],
])('the mark of %j', ([phase, reason]) => {
  const { mark } = parse(`## Phase 1: ${phase}`).phases[0] ?? {};
  expect(mark?.reason ?? 'no mark').toContain(reason ?? 'no mark');
});

test.for([
  '<!-- todo\n## Phase 2: B',
  '<!-- todo\n## Phase 2: B\n<!-- note -->',
  '```sh\nmake\n## Phase 2: B\n```sh\nmake\n```',
  '```\n## Phase 2: B',
  '<div>\n## Phase 2: B',
  '\n    ## Phase 2: B',
  '> ## Phase 2: B',
  '##Phase 2: B',
  '\n**Phase 2: B**',
  '<h2>Phase 2: B</h2>',
  '| Phase 2 | B |',
  '## After the launch, Phase 2: B',
  '\n<details><summary>Phase 2: B</summary>',
])('a phase that is hidden by %j is named', (text) => {
  expect(parse('## Phase 1: A', text).warnings).toEqual([
    expect.stringContaining('Phase 2 is not read'),
  ]);
});

test('open boxes outside the phases are listed, apart from an index of them', () => {
  const plan = parse(
    '- [ ] Phase 1: A',
    '## Phase 1: A',
    '## By hand',
    '- [ ] Look at it',
    '- [x] Ask',
  );
  expect(plan.openBoxes).toEqual(['Look at it']);
});

test('a box holds its indented lines, its checks and its dependencies', () => {
  const { phases } = parse(
    '## Now',
    '- [ ] A',
    '  Detail',
    '  **Check:** `a`',
    '- [ ] B',
    '  Depends on: none',
    '',
    'Prose',
    '## Out of scope',
    '- [ ] C',
  );
  expect(phases).toMatchObject([
    { text: expect.stringMatching(/Detail[^]*under "Now"/) as string, checks: ['a'] },
    { text: expect.not.stringContaining('Prose') as string, dependsOn: [] },
    { mark: { reason: 'marked "out of scope"' } },
  ]);
});

test("spec-kit's closing section gives the order where it is plain", () => {
  const titles = [
    'Setup',
    'Foundational',
    'User Story 1 - A',
    'User Story 2 - B',
    'User Story 3 - C',
    'Polish',
  ];
  expect(
    order(
      ...titles.map((title, at) => `## Phase ${at + 1}: ${title}\n- [ ] T00${at} Do`),
      '## Dependencies & Execution Order',
      '- **Setup (Phase 1)**: No dependencies - can start immediately',
      '- **Foundational (Phase 2)**: Depends on Setup completion - BLOCKS all user stories',
      '- **User Stories (Phase 3+)**: All depend on Foundational phase completion',
      '- **Polish (Final Phase)**: Depends on all desired user stories being complete',
      '- **User Story 2 (P2)**: Can start after Foundational (Phase 2) - May integrate with US1',
      '- **User Story 3 (P3)**: Depends on US1',
    ),
  ).toEqual(['1<', '2<1', '3<2', '4<2', '5<2,3', '6<1,2,3,4,5']);
});

test('a GSD task is a step, its verify is no check, and a checkpoint is left to a person', () => {
  const plan = parse(
    '<objective>A shop</objective>\n<tasks>',
    '<task type="auto">\n  <name>Task 1: Cart</name>\n  <action>If a < b & c</action>\n  <verify>`npm test`</verify>\n</task>',
    '<task type="checkpoint:human-verify">\n  <what-built>The cart</what-built>\n</task>\n</tasks>',
  );
  expect(plan).toMatchObject({
    format: 'GSD',
    context: expect.stringContaining('A shop') as string,
    phases: [
      { id: '1', title: 'Cart', checks: [], text: expect.stringContaining('a < b & c') as string },
      { mark: { reason: expect.stringContaining('person') as string } },
    ],
  });
});

test('a Task Master task tells its agent everything, and other tags are pointed out', () => {
  const subtasks = [{ id: 1, title: 'Coins', status: 'done' }];
  const tasks = [
    task(1, 'Till', { details: ['Use cents.'], testStrategy: 'Pay twice.', subtasks }),
  ];
  const plan = parse(JSON.stringify({ next: { tasks }, master: { tasks } }));
  expect(plan.phases[0]?.text).toMatch(/Build the Till[^]*Use cents[^]*Pay twice[^]*\[x\] Coins/);
  expect(plan.warnings).toEqual([expect.stringContaining('"next" is not run')]);
  expect(
    ids(JSON.stringify({ tasks: [task(1, 'A', { status: 'cancelled' }), task(2, 'B')] })),
  ).toBe('1* 2');
});

test('in Beads, what blocks an epic blocks its issues, unless that would close a cycle', () => {
  const issue = (id: string, links: Record<string, string> = {}, issue_type = 'task') => ({
    id,
    title: id,
    issue_type,
    dependencies: Object.entries(links).map(([depends_on_id, type]) => ({ depends_on_id, type })),
  });
  expect(
    order(
      beads(
        issue('one', {}, 'epic'),
        issue('two', { one: 'blocks' }, 'epic'),
        issue('a', { one: 'parent-child' }),
        issue('b', { one: 'parent-child', 'c d': 'blocks' }),
        issue('c d', { two: 'parent-child' }),
      ),
    ),
  ).toEqual(['a<', 'b<c d', 'c d<a']);
});

test.for([
  [
    taskMaster(task(1, 'A', { dependencies: [2] }), task(2, 'B', { dependencies: [1] })),
    /:4: .*cycle: Task 1 \(line 4\) → Task 2/,
    /Remove one/,
  ],
  [
    taskMaster(task(1, 'A', { dependencies: [9] })),
    /:4: Task 1 depends on 9/,
    /name one that is there: 1/,
  ],
  [
    taskMaster(task(1, 'A'), task(1, 'B')),
    /:11: Task 1 has the same id as the one on line 4/,
    /id of its own/,
  ],
  [
    taskMaster(task(1, 'A', { dependencies: 'none' })),
    /:9: master.tasks\[0\].dependencies: expected array/,
    /type/,
  ],
  ['{ "tasks": {} }', /:1: tasks: expected array/, /type/],
  [ralph({ id: 'a', passes: 'false' }), /:6: userStories\[0\].passes: expected boolean/, /type/],
  [`${beads({ id: 'a', title: 'A' })}{"id": "b",\n`, /:2: This is not valid JSON/, /Correct/],
  [beads({ id: 'a\0', title: 'A' }), /:1: id: /, /type/],
  [`{ "tasks": ${'['.repeat(100_000)}`, /nested too deeply/, /Correct/],
  [
    taskMaster(...Array.from({ length: 5001 }, (_, at) => task(at, 'A'))),
    /limit of 5,000/,
    /Split/,
  ],
] as const)('bad JSON %# is refused with the place and the fix', ([text, message, hint]) => {
  expect(() => parse(text)).toThrow(message);
  expect(() => parse(text)).toThrow(
    expect.objectContaining({ hint: expect.stringMatching(hint) as string }),
  );
});

test('a status is read in any case, and one that is not known is open, with a warning', () => {
  const text = beads(
    { id: 'a', title: 'A', status: ' Closed' },
    { id: 'b', title: 'B', status: 'shipped' },
  );
  expect([ids(text), parse(text).warnings]).toEqual([
    'a* b',
    [expect.stringContaining(':2: The status "shipped"')],
  ]);
});

test("a story's status is read in the same way", () => {
  const text = ralph({ status: ' Done' }, { status: 'cancelled' }, { status: 'done.' });
  expect([ids(text), parse(text).warnings]).toEqual([
    '1* 2* 3',
    [expect.stringContaining('"done."')],
  ]);
});

test('a no-break space after the marks of a heading, and a comment above JSON, change nothing', () => {
  expect(ids('##\u00a0Phase 1: A', '## Phase 2: B')).toBe('1 2');
  expect(ids('// Edited by hand', SHOP.Ralph)).toBe('1* 2 3');
});

test.for([
  [
    '**Status:** Not started | **Owner:** Ann',
    '## Phase 1: A\n**Status:** Complete | **Owner:** Ann',
  ],
  ['- status: 201', '## Phase 1: A ✅\n- status: 201'],
  ['**Status:** Pending a talk with Ann', '## Phase 1: A ✅\n**Status:** Pending a talk with Ann'],
  ['- [ ] Build\n- [ ] Deploy (deferred)', '## Phase 1: A\n- [x] Build\n- [ ] Deploy (deferred)'],
  [
    '- [ ] Build\n### Manual Verification\n- [ ] Look',
    '## Phase 1: A ✅\n- [x] Build\n### Manual Verification\n- [ ] Look',
  ],
  ['## Progress\n- [ ] Phase 1: A', '## Phase 1: A\n## Progress\n- [x] Phase 1: A'],
])('a tick of a phase with %j loses no text, and claims only what was done', ([body, ticked]) => {
  expect(tickPlan(`## Phase 1: A\n${body}`, 'PLAN.md')).toBe(ticked);
  expect(ids(ticked ?? '')).toBe('1*');
});

test('a tag may stand before a phase, and a section above may mark it', () => {
  expect(
    ids('## Completed', '### Phase 1: A', '## Open', '### [WIP] Phase 2: B', '### NEW: Phase 3: C'),
  ).toBe('1* 2 3');
  expect(ids('-[ ] A', '## Out of scope', '### Mobile', '- [ ] B')).toBe('1 2*');
});

test('an open box under a ticked one is listed', () => {
  expect(parse('- [x] Auth', '  - [ ] Log out', '- [ ] Cart').openBoxes).toEqual(['Log out']);
});

describe('steps with no phase headings and no boxes', () => {
  const prose = 'Prose.\n'.repeat(30);
  const table =
    '| Phase | Work | Status |\n|---|---|---|\n| 1 | Cart | Done |\n| **2** | Till | Pending |';

  test.for([
    [
      'a list under its heading',
      `# Shop\n## 1. Goals\n${prose}## 2. Implementation order\n1. Cart ✅\n2. Till\n   - Coins`,
    ],
    [
      'a list beside tests',
      '## Steps\n1. ~~Cart~~\n\nMind the tax.\n\n2. Till\n## Verification\n- [ ] It sells',
    ],
    [
      'a list beside a lesser run',
      `## Design\n${prose}### Layer 1: A\n### Layer 2: B\n## Tasks\n- Cart (done)\n- Till`,
    ],
    [
      'a table',
      `## Design\n${prose}## Schedule\n${table}\n## Week 0 — first\n## Criteria\n- [ ] It sells`,
    ],
    [
      'a table with no status',
      '## Tasks\n| # | What | Who |\n|---|---|---|\n| 1 | Cart | ✅ A |\n| 2 | Till | B |',
    ],
    ['a plain list', '# To do\n* Cart ✅\n* Till'],
    ['a list that Markdown would not see', '## Steps\n1. Cart ✅\n\nThen:\n2. Till'],
    [
      'tasks under any name',
      JSON.stringify({ master: [task(1, 'Cart', { status: 'done' }), task(2, 'Till')] }),
    ],
    [
      'numbered headings',
      '# Plan\n## 1. Cart\n**Status:** Done\n### Changes\n- a\n- b\n## 2. Till',
    ],
    [
      'stories within epics',
      JSON.stringify({
        epics: [{ stories: [{ title: 'Cart', status: 'done' }] }, { stories: [{ name: 'Till' }] }],
      }),
    ],
  ])('%s is read and ticked', ([, text = '']) => {
    const { phases, warnings } = parse(text);
    expect(phases.map(({ id, title }) => id + title.slice(0, 4))).toEqual(['1Cart', '2Till']);
    expect([ids(text), ids(tickPlan(text, 'PLAN.md'))]).toEqual(['1* 2', '1* 2*']);
    expect(warnings).toEqual([]);
  });

  test('steps to reproduce or to verify are not the work', () => {
    expect(() => parse('# Bug', '## Reproduction steps', '1. Open', '2. Pay')).toThrow('no phases');
  });

  test('the numbered list of a short note is its work, and its bullets are not', () => {
    expect(ids('# Lint', '## Errors', '1. A ✅', '2. B', '3. C', '## Remarks', '- D')).toBe(
      '1* 2 3',
    );
    expect(() => parse('# Notes', '- A', '- B', '- C')).toThrow('no phases');
  });

  test('an item keeps the text between it and the next', () => {
    expect(parse('## Steps', '1. A', '', 'Mind the tax.', '', '2. B').phases[0]?.text).toContain(
      'tax',
    );
  });

  test('a small run with an unusual word may not be the plan, and ids may count in tens', () => {
    const lines = ['### BUILD-010 — A', prose, '### BUILD-020 — B', '## Notes', prose, prose];
    expect(() => parse(...lines)).toThrow(/BUILD-020.*\n.*The whole file/);
  });
});
