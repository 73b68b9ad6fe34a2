import { describe, expect, test } from 'vitest';
import { parsePlan, type ReadingChoice, tickPlan } from '../src/index.js';

/** Each step's title, with a star if it is skipped. */
const titles = (text: string, reading?: ReadingChoice) =>
  parsePlan(text, 'PLAN.md', { reading })
    .phases.map(({ title, mark }) => title + (mark ? '*' : ''))
    .join(', ');
const table = (...rows: string[]) =>
  `| Stage | Work |\n|---|---|\n${rows.map((it, at) => `| ${at + 1} | ${it} |\n`).join('')}`;
const PROSE = 'Prose.\n'.repeat(40);

test.for([
  ['#### 1.Cart----finished\n#### 2.Till', 'Cart----finished*, Till'],
  [
    '☐ Build the till\n☐ Print the receipt\nLast:\n- [ ] A sale went through',
    'Build the till, Print the receipt, A sale went through',
  ],
  ['✅ Cart\n☑ Till\n☐ Receipt', 'Cart*, Till*, Receipt'],
  ['**M0 — Cart**\n\n**M1 — Till**', 'Cart, Till'],
  ['## Fases de implementación\n1. Cart\n2. Till\n## Roles\n'.concat(PROSE), 'Cart, Till'],
  ['- [ ] Not started\n- [~] In progress\n- [x] Done\n## Tasks\n- [ ] Cart', 'Cart'],
  ['✅ It is fast\n\n- [ ] Cart', 'Cart'],
  [
    '## Phase 1: Cart\n## Phase 2 (some day, and out of scope)',
    'Cart, (some day, and out of scope)*',
  ],
  ['## Phase 1: Cart `[x]`\n## 二、Phase 2：Till', 'Cart `[x]`*, Till'],
  [`${table('All of the cart', 'Paying')}## Stage 1: Cart\n## Stage 2: Till`, 'Cart, Till'],
  [
    '## Phase 1: Cart\n## Phase 2: Till\n# Dates\n**Phase 1: Cart**\n\n**Phase 2: Till**',
    'Cart, Till',
  ],
  ['## Phase 1: Cart\n## Phase 2: Till\n## Next steps\n1. Rest\n2. Celebrate', 'Cart, Till'],
  ['## Backlog\n- #1 - Cart (deferred)\n- #2 - Till', '#1 - Cart (deferred)*, #2 - Till'],
  ['## Phase 1: Cart\n### Subphase 1a: Add\n### Subphase 1b: Drop\n**Depends on:** 1a', 'Cart'],
  ['## 1. Cart context ✅\n## 2. Till ✅\n## 3. Tax', 'Cart context ✅*, Till ✅*, Tax'],
  [`${PROSE}## Scope / Phases\n### P0 — Cart\n### P1 — Till\n### P2 — Tax`, 'Cart, Till, Tax'],
  [`${PROSE}## MVP build order\n1) Cart\n2) Till`, 'Cart, Till'],
  [`${PROSE}## Remaining work\n- Cart\n- Till`, 'Cart, Till'],
  ['| # | Sprint |\n|---|---|\n| 1 | Cart |\n| 2 | Till |', 'Cart, Till'],
  ['## Stage 1: Cart\n### Subtask 1.1: Add\n## Stage 2: Till\n### Subtask 2.1: Pay', 'Cart, Till'],
  ['- Cart\n- Till', 'Cart, Till'],
  ['## Task 1: [x] Cart\n## Task 2: Till', '[x] Cart*, Till'],
  ['**M0 — Cart** ✅ Adding\n\n**M1 — Till** Paying', 'Cart ✅ Adding*, Till Paying'],
  [
    '| # | Status | Stage |\n|---|---|---|\n| 1 | Done | Cart |\n| 2 | To do | Till |',
    'Cart*, Till',
  ],
  [`${PROSE}## Langkah Implementasi\n1. Cart\n2. Till`, 'Cart, Till'],
  [
    '## Numbered task breakdown\n### 3.1 Cart\n### 3.2 Till\n## Dependencies between tasks\n- One\n- Two',
    'Cart, Till',
  ],
  ['- [ ] Cart\n## Future enhancements\n- [ ] Till', 'Cart, Till*'],
  ['## Phase 1: Future proofing\n## Phase 2: Till (future)', 'Future proofing, Till (future)*'],
  ['Phase 1: Cart\n\n- Add\n\nPhase 2: Till\n\n- Pay', 'Cart, Till'],
  [
    `${PROSE}## Timeline\n- Phase 1: Cart\n- Phase 2: Till\n- Phase 3: Tax`,
    'Phase 1: Cart, Phase 2: Till, Phase 3: Tax',
  ],
  ['# TODO\n## Cart\n- Add\n## Till\nPay.\n## Notes\nNone.\n## Done\nTax.', 'Cart, Till, Done*'],
  [`# Shop\n${PROSE}## Proposed Changes\n### Cart\nAdd.\n### Till\nPay.`, 'Cart, Till'],
  ['# Roadmap\n## Now\n- Cart\n- Till\n## Open questions\n- Which tax?', 'Cart, Till'],
  ['## Legend\n- [ ] Open\n## Work\n- [ ] Cart', 'Cart'],
  ['- [ ] Cart\n## Open questions\n- [ ] Which tax?', 'Cart'],
  [`${PROSE}## 三、实施步骤\n1. Cart\n2. Till`, 'Cart, Till'],
  ['## Phase BS - Cart\n## Phase AI\n## Phase BT - Tax', 'Cart, Phase AI, Tax'],
  ['## Phase 6-0 — Cart\n## Phase 6 — Till', 'Cart, Till'],
  [
    '## Week 1: Cart\n```markdown\n## Example\n```ts\nadd()\n```\n- [ ] Quoted\n```\n## Week 2: Till\n```sh\npay\n```',
    'Cart, Till',
  ],
  ['## Steps\n1. DONE: Cart\n2. Deferred: Tax\n3. Till', 'DONE: Cart*, Deferred: Tax*, Till'],
  ['## Step 1: Cart\n## ⏸ Step 2: Tax\n## Step 3: Tip — STASHED', 'Cart, Tax*, Tip — STASHED*'],
  ['## Step 1: Cart\n## Plan B: by hand\n### Step 2: Till', 'Cart, Till*'],
])('%j has one reading', ([text = '', expected]) => {
  expect(titles(text)).toBe(expected);
  const { phases } = parsePlan(text, 'PLAN.md');
  expect(titles(tickPlan(text, 'PLAN.md'), phases)).not.toMatch(/[^*](,\s[A-Z]|$)/);
});

test.for([
  '## Core architecture\n### 1. Fetching\n### 2. Filtering',
  '# TODO\n## Background\nWe sell.\n## Till\nTake payments.',
  `1. Scenarios\n${PROSE}2. Tools\n${PROSE}3. Risks`,
])('%j has no list of all its work', (text) => {
  expect(() => titles(text)).toThrow('has no phases');
});

describe.for([
  [
    'a heading for two phases',
    '## Phase 1: Cart\n## Phases 2–3: Till\n## Phase 4: Tax',
    'Cart, Tax',
    'Cart, Phases 2–3: Till, Tax',
  ],
  [
    'a first phase with no colon',
    '## Phase 1 Tasks\n- [ ] Add\n## Phase 2: Till\n## Phase 3: Tax',
    'Till, Tax',
    'Phase 1 Tasks, Till, Tax',
  ],
  [
    'headings, and bold lines',
    '## Architecture\n### Phase 1: Input\n### Phase 2: Lookup\n## Phasing\n**Phase 1: Prototype**\n\n**Phase 2: Release**',
    'Input, Lookup',
    'Prototype, Release',
  ],
  [
    'parts of one block',
    '# 🛒 Block 1 · Cart\n## Part A - Adding\n## Part B - Removing\n# 💳 Block 2 · Till',
    'Adding, Removing',
    'Cart, Till',
  ],
  [
    'a table with more stages than have headings',
    `${table('Cart', 'Till', 'Receipt', 'Refund')}## Stage 1: Cart\n## Stage 2: Till`,
    'Cart, Till',
    'Cart, Till, Receipt, Refund',
  ],
  [
    'two lists',
    '## Roadmap\n- Cart\n- Till\n## Next steps\n- Hire\n- Rent',
    'Cart, Till',
    'Hire, Rent',
  ],
  [
    'finished boxes, and a list',
    '- [x] Cart\n## Next steps\n- Hire\n- Rent',
    'Cart*',
    'Hire, Rent',
  ],
  [
    'a late phase of a long document',
    `${PROSE}## Phase 2: Cart\n## Phase 3: Till`,
    'Cart, Till',
    'The whole file',
  ],
  [
    'numbered sections of a long document',
    `# Shop\n## 0. Guardrails\n${PROSE}## 1. Cart`,
    'Guardrails, Cart',
    'The whole file',
  ],
  [
    'two boxes in a long document',
    `${PROSE.repeat(3)}## A fix\n- [ ] Cart\n- [ ] Till`,
    'Cart, Till',
    'The whole file',
  ],
  [
    'boxes beside an unusual series',
    '## Setup\n- [ ] Hire\n- [ ] Rent\n## Feature 1: Cart\n- [ ] Add\n## Feature 2: Till\n- [ ] Pay',
    'Cart, Till',
    'Hire, Rent, Add, Pay',
  ],
  [
    'a table within numbered chapters',
    `## 1. Why\n## 2. How\n${table('Cart', 'Till', 'Receipt')}`,
    'Why, How',
    'Cart, Till, Receipt',
  ],
  [
    'finished boxes, and numbered headings',
    '## Shipped\n- [x] Cart\n- [x] Till\n- [x] Tax\n- [x] Tip\n## Open\n### 1. Hire\n### 2. Rent',
    'Cart*, Till*, Tax*, Tip*',
    'Hire, Rent',
  ],
  [
    'a phase that a fence hides',
    '## Phase 1: Cart\n```\n## Phase 2: Till\n```\n## Phase 3: Tax',
    'Cart, Tax',
    'Cart, Phase 2: Till, Tax',
  ],
  [
    'finished boxes, and numbered items',
    '- [x] Cart\n## Then\n1. Hire\n2. Rent\n3. Open',
    'Cart*',
    'Hire, Rent, Open',
  ],
  ['a list in which only some items have a box', '- Hire\n- [ ] Cart', 'Cart', 'Hire, Cart'],
  ['a few ticks in a design', `${'Prose.\n'.repeat(9)}- [x] Cart`, 'Cart*', 'The whole file'],
  [
    'lists that start again',
    '## Look\n1. Cart\n2. Till\n## Feel\n1. Tax',
    'Cart, Till, Tax',
    'The whole file',
  ],
  [
    'the sections of a roadmap',
    '# Roadmap\n## Cart\nAdd.\n## Till\nPay.',
    'Cart, Till',
    'The whole file',
  ],
  [
    'a table of stages, and phases of something else',
    `${table('Cart', 'Till', 'Tax')}## Staff\n### Phase 1: Hire\n### Phase 2: Train`,
    'Hire, Train',
    'Cart, Till, Tax',
  ],
  [
    'bold phases, and boxes elsewhere',
    '- [ ] Hire\n- [ ] Rent\n- [ ] Open\n\n**Phase 1: Cart**\n\n**Phase 2: Till**',
    'Cart, Till',
    'Hire, Rent, Open',
  ],
  [
    'finished phases, and work that remains',
    '## Phase 1: Cart ✅\n## Phase 2: Till ✅\n## Remaining work\n- Hire\n- Rent',
    'Cart ✅*, Till ✅*',
    'Hire, Rent',
  ],
  [
    'phases of something else, and numbered steps',
    '## Failures\n### Phase 1: Boot\n### Phase 2: Run\n## Implementation steps\n### 1. Cart\n### 2. Till',
    'Boot, Run',
    'Cart, Till',
  ],
  [
    'phases, and steps elsewhere',
    '## Failures\n### Phase 1: Boot\n### Phase 2: Run\n## Fixes\n### Step 1: Cart\n### Step 2: Till',
    'Boot, Run',
    'Cart, Till',
  ],
  [
    'two lists in JSON',
    '{"features": [{"title": "Cart"}, {"title": "Till"}], "issues": [{"title": "Leak"}, {"title": "Typo"}]}',
    'Cart, Till',
    'Leak, Typo',
  ],
])('%s', ([, text = '', first = '', second = '']) => {
  test('is refused, with each reading and both ways out', () => {
    const [one, two] = [first, second].map((it) => it.split(/[,*]/)[0]);
    expect(() => titles(text)).toThrow(
      expect.objectContaining({
        code: 'AMBIGUOUS_PLAN',
        message: expect.stringMatching(
          new RegExp(`readings:\\n  1\\. .*${one}.*\\n  2\\. .*${two}`),
        ),
        hint: expect.stringMatching(/--reading N.*plan draft --from PLAN.md/),
      }),
    );
    expect(() => titles(text, 9)).toThrow('has no reading 9');
  });

  test('is read by number, or as it was read before', () => {
    const before = [1, 2].map((reading) => parsePlan(text, 'PLAN.md', { reading }).phases);
    expect([1, 2, ...before].map((it) => titles(text, it))).toEqual([first, second, first, second]);
  });
});

test('a refusal names the fence that hides every phase', () => {
  expect(() => titles('# Shop\n```\n## Step 1: Cart\n```')).toThrow('opens on line 2');
});
