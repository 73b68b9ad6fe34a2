import { plan } from '@ci/testkit';
import { describe, expect, test } from 'vitest';
import { parsePlan } from '../src/parse/parse-plan.js';

const parse = (...lines: string[]) => parsePlan(lines.join('\n'), 'PLAN.md');
const outline = (...lines: string[]) =>
  parse(...lines).phases.map(({ id, title }) => `${id} ${title}`);

describe('headings', () => {
  test.for([
    ['## Phase 2: Build it', '2'],
    ['# PHASE 0 - Build it', '0'],
    ['#### phase 2.5 – Build it', '2.5'],
    ['### Task 35 — Build it', '35'],
    ['## Step A. Build it', 'A'],
    ['## 🚀 **Phase 1: Build it**', '1'],
    ['## **Phase 1:** Build it ##', '1'],
    ['Phase 1: Build it\n---', '1'],
  ])('%s', ([heading = '', id]) => {
    expect(outline(heading, 'Text')).toEqual([`${id} Build it`]);
  });

  test('lookalikes are no phases', () => {
    expect(
      outline(
        '---\ntitle: x\n# Phase 7: A comment in front matter\n---',
        '- [ ] Phase 1: One\n- [ ] Phase 2: Two\n',
        '## Phase 1: One\n````md\n```\n## Phase 8: In a fence\n```\n````',
        '### Phase 1.1: Deeper\n<!--\n## Phase 9: Commented out\n-->',
        '## Phase 2: Two\n## Phase 2 Success\n## Phases to come',
      ),
    ).toEqual(['1 One', '2 Two']);
  });

  test('a phase ends at the next heading of its level or above, and the rest is context', () => {
    const { phases, context } = parse(
      '# Plan',
      'Intro',
      '### Phase 1: A',
      'Own',
      '#### Detail',
      'More',
      '## Risks',
      'Few',
    );
    expect(phases[0]?.text).toBe('### Phase 1: A\nOwn\n#### Detail\nMore');
    expect(context).toBe('# Plan\nIntro\n\n## Risks\nFew');
  });

  test('a phase whose heading has slipped a level is still one', () => {
    expect(outline('# Phase 1: A', '## Phase 2: B', '### Phase 3: C')).toEqual([
      '1 A',
      '2 B',
      '3 C',
    ]);
  });

  test('a heading may mark its phase as done', () => {
    const { phases } = parse(
      '## ✅ Phase 1: A',
      '## Phase 2: B (Done)',
      '## Phase 3: Done criteria',
      '## Phase 4: Show a ✅ badge',
      '## Phase 5: E ✅ PARTIAL',
    );
    expect(phases.map(({ mark }) => mark !== undefined)).toEqual([true, true, false, false, false]);
  });
});

describe('dependencies', () => {
  test.for([
    ['Nothing is said.', '4'],
    ['**Depends on:** Phase 1', '1'],
    ['**Depends on**: Phase 1, Phase 3', '1 3'],
    ['- Dependencies: Phases 1-3', '1 2 3'],
    ['* **Depends on:** 1, 2 and 4', '1 2 4'],
    ['**Prerequisites:** Phase 1', '1'],
    ['Blocked by: Phases 2 and 3', '2 3'],
    ['Requires: Node 20', '4'],
    ['This one\nrequires Phase 1 to be quick.', '4'],
    ['Depends on: none', ''],
    ['Depends on: Phases 1--3', '1 2 3'],
    ['Depends on: Phase 1,\nPhase 3', '1 3'],
    ['Depends on: Phase 1 and Phase 2 which can run in parallel', '1 2'],
    ['**Goal:** Speed. **Depends on:** Phase 1', '1'],
    ['**Depends on**: Nothing (it can run beside Phase 2)', ''],
    ['**Depends on:** Phase 2 (which needs Phase 1)', '2'],
    ['**Dependencies:** react 18, zod 4', '4'],
    ['```\nDepends on: Phase 1\n```', '4'],
  ])('%s', ([line, expected]) => {
    const { phases } = parse(plan('A', 'B', 'C', 'D', `E\n${line}`));
    expect(phases[4]?.dependsOn.join(' ')).toBe(expected);
  });

  test("one below the plan's first is earlier work", () => {
    const { phases, warnings } = parse('## Phase 35: A', '**Depends on:** Phase 34');
    expect([phases[0]?.dependsOn, warnings]).toEqual([
      [],
      [expect.stringMatching(/^PLAN.md:2: .*34/)],
    ]);
  });
});

test('checks are read from a phase, and from the validation commands', () => {
  const { phases, checks } = parse(
    '## Validation Commands\n- `npm test`\n- `npm run lint` (quick)\n',
    plan('A\n**Check:** `test -f a_b*`', 'B\nCheck that `x` works.'),
  );
  expect(checks).toEqual(['npm test', 'npm run lint']);
  expect(phases.map((phase) => phase.checks)).toEqual([['test -f a_b*'], []]);
});

test.for([
  ['# Notes\n- a', /PLAN.md has no phases/, /## Phase 1: /],
  ['## Phase 1: A\n\n## Phase 1: B', /PLAN.md:3: .*line 1/, /id of its own/],
  ['## Phase 1: A\nDepends on: Phase 7', /PLAN.md:2: .*7/, /./],
  [
    '## Phase 1: A\nDepends on: Phase 2\n## Phase 2: B',
    /Phase 1 \(line 1\) → Phase 2 \(line 3\)/,
    /Depends on: none/,
  ],
  ['\n'.repeat(100_001), /limit of 100,000 lines/, /Split/],
  [plan(...Array.from({ length: 5001 }, () => 'A')), /limit of 5,000 phases/, /Split/],
] as const)('error %# names the line and the fix', ([markdown, message, hint]) => {
  expect(() => parse(markdown)).toThrow(message);
  expect(() => parse(markdown)).toThrow(
    expect.objectContaining({ hint: expect.stringMatching(hint) as string }),
  );
});

test.for([
  ['`a` passes and `b -x` passes', ['a', 'b -x']],
  ['in `web/`, run `npm test`', ['cd web/ && npm test']],
  ['`a` prints `OK`', ['a']],
] as const)('**Check:** %s', ([line, checks]) => {
  expect(parse(plan(`A\n**Check:** ${line}`))).toMatchObject({
    phases: [{ checks }],
    warnings: [],
  });
});

test.for(['## Final Phase: Tidy', '**Check:** `a`, or else `b -x`'])('%s is warned of', (line) => {
  expect(parse('## Phase 1: A', '## Phase 2: B', line).warnings).toEqual([
    expect.stringContaining('PLAN.md:3: '),
  ]);
});

test('a plan whose dependencies or checks grow with its square is refused at a stated limit', () => {
  const many = (count: number, line: (at: number) => string) =>
    Array.from({ length: count }, (_, at) => line(at)).join('\n');
  const dense = many(
    1500,
    (at) => `## Phase ${at + 1}\nDepends on: ${at ? `Phases 1-${at}` : 'none'}`,
  );
  expect(() => parsePlan(dense, 'PLAN.md')).toThrow('limit of 1,000,000 dependencies');
  const checked = `## Validation Commands\n${many(1000, (at) => `- \`t ${at}\``)}\n${many(501, (at) => `## Phase ${at + 1}`)}`;
  expect(() => parsePlan(checked, 'PLAN.md')).toThrow('limit of 500,000 checks');
});
