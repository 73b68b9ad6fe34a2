import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Row } from './measure.js';
import { FAN, planOf, repository } from './plans.js';
import { ADDS_TEST, bareEnv, CLI, RUNS_TESTS } from './projects.js';

const CHAIN = ['none', '1', '2', '3', '4', '5', '6', '7'];

const VERDICT =
  '{"type":"result","total_cost_usd":0,"structured_output":{"verdict":"pass","summary":"Fine","issues":[]}}';
const REVIEWS = `case $* in *--json-schema*) sleep 3; echo '${VERDICT}'; exit ;; esac`;
/** The first claims of phases 2 and 6 are false. */
const LIES =
  'case $CLAUDE_ITERATE_STEP.$CLAUDE_ITERATE_ATTEMPT in 2.1 | 6.1) touch wrong ;; 2.* | 6.*) rm -f wrong ;; esac';

interface Shape {
  name: string;
  limit?: number;
  plan?: string[];
  /** The seconds that a check takes. */
  check: number;
  isShared?: boolean;
  hasReviews?: boolean;
  hasLies?: boolean;
  isWithoutFlag?: boolean;
  files?: number;
}

const SHAPES: Shape[] = [
  { name: 'A chain of eight, 6 s checks', check: 6, limit: 0.62 },
  { name: '  with 3 s reviews', check: 6, hasReviews: true, limit: 0.55 },
  { name: '  one claim in four false, against no flag', check: 6, hasLies: true, limit: 0.8 },
  { name: '1 → 8 → 1, 2 s checks', plan: FAN, check: 2, limit: 1 },
  { name: '  without the flag', plan: FAN, check: 2, isWithoutFlag: true, limit: 1.2 },
  { name: 'The chain, one shared check and new tests', check: 6, isShared: true },
  { name: 'The chain, 0.2 s checks', check: 0.2 },
  { name: 'The chain, 18 s checks', check: 18 },
  { name: 'The chain, 6 s checks, 50,000 files', check: 6, files: 50_000 },
];

/** Plans with `--ahead` at `--parallel 8`, against their critical paths. */
export async function measureAhead(base: string): Promise<Row[]> {
  const prepared = SHAPES.map((shape, index) => prepare(shape, join(base, `shape-${index}`)));
  // These mostly sleep, so they can run together.
  const references = await Promise.all(prepared.map(({ reference }) => reference()));
  const rows: Row[] = [];
  for (const [index, { name, limit, run }] of prepared.entries())
    rows.push({
      name,
      measured: (await run('timed')) / (references[index] ?? 0),
      limit,
      unit: '×',
    });
  return rows;
}

function prepare(
  shape: Shape,
  root: string,
): Shape & { reference: () => Promise<number>; run: (name: string) => Promise<number> } {
  const { plan = CHAIN, check, isShared, hasReviews, hasLies, isWithoutFlag, files = 50 } = shape;
  const work = [hasReviews && REVIEWS, 'sleep 6', hasLies && LIES, isShared && ADDS_TEST];
  const own = `sleep ${check}${hasLies ? '; test ! -f wrong || exit 1' : ''}`;
  repository(
    root,
    work.filter(Boolean).join('\n'),
    planOf(plan, isShared ? undefined : own),
    files,
  );
  const flags = [
    ...(isShared ? ['--check', `${own}; ${RUNS_TESTS}`] : []),
    ...(hasReviews ? ['--verify'] : []),
  ];
  async function time(command: string, args: string[]): Promise<number> {
    const began = performance.now();
    await promisify(execFile)(command, args, { cwd: root, env: bareEnv(root) });
    return performance.now() - began;
  }
  const run = (name: string, isAhead = !isWithoutFlag): Promise<number> =>
    time(process.execPath, [
      CLI,
      'plan',
      'run',
      '-q',
      '--name',
      name,
      '--parallel',
      '8',
      isAhead ? '--ahead' : '--no-ahead',
      ...flags,
    ]);
  const link = `(cd ..; ${root}/agent.sh); sleep ${check}${hasReviews ? `; ${root}/agent.sh --json-schema` : ''}`;
  const path = Array<string>(plan === CHAIN ? 8 : 3)
    .fill(link)
    .join('; ');
  return {
    ...shape,
    run,
    reference: () => (hasLies ? run('behind', false) : time('sh', ['-c', path])),
  };
}
