import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { median, type Row } from './measure.js';
import { addSources, CLI, node, projectWithAgent } from './projects.js';

/** The step's command says when it began, so the start of bubblewrap is counted too. */
const PIPELINE = `steps:
  - id: look
    workspace: { mount: [{ source: src, target: /src }] }
    exec: { type: command, source: "date +%s%3N > output/began" }
`;

/** How long it takes to prepare a step with a read-only mount. */
export function measureMounts(base: string): Row[] {
  const [small = '', large = ''] = [500, 50_000].map((files) => {
    const root = addSources(projectWithAgent(join(base, String(files)), ''), files);
    writeFileSync(join(root, 'flow.yaml'), PIPELINE);
    return root;
  });
  const scratch = join(base, 'scratch');
  const bound = inTurns(21, scratch, [
    () => prepare(small, 'bubblewrap', scratch),
    () => prepare(large, 'bubblewrap', scratch),
  ]);
  const copied = inTurns(5, scratch, [
    () => copy(large, scratch),
    () => prepare(large, 'copy', scratch),
  ]);
  return [
    { name: 'bubblewrap, 50,000 files against 500', measured: bound.ratio, limit: 1.2, unit: '×' },
    { name: 'bubblewrap, 50,000 files', measured: bound.second, unit: ' ms' },
    { name: 'Copies, 50,000 files, against cp -a', measured: copied.ratio, limit: 1.5, unit: '×' },
    { name: 'Copies, 50,000 files', measured: copied.second, unit: ' ms' },
  ];
}

/** Each job gives its own time, and finds an empty folder and an idle disk. */
function inTurns(
  rounds: number,
  scratch: string,
  jobs: (() => number)[],
): { ratio: number; second: number } {
  const times = Array.from({ length: rounds }, () =>
    jobs.map((job) => {
      rmSync(scratch, { recursive: true, force: true });
      mkdirSync(scratch);
      execFileSync('sync', ['-f', scratch]);
      return job();
    }),
  );
  const [first = 0, second = 0] = jobs.map((_, index) =>
    median(times.map((round) => round[index] ?? 0)),
  );
  return { ratio: second / first, second };
}

/** From the run's first event until the step's command is running. */
function prepare(root: string, isolation: string, scratch: string): number {
  const output = node(
    root,
    CLI,
    'pipeline',
    'run',
    'flow.yaml',
    '--isolation',
    isolation,
    '--workspace',
    scratch,
    '--json',
  );
  const { time, source } = JSON.parse(output.toString().split('\n')[0] ?? '') as {
    time: string;
    source: { folder: string };
  };
  return Number(readFileSync(join(source.folder, 'look/output/began'), 'utf8')) - Date.parse(time);
}

function copy(root: string, scratch: string): number {
  const began = performance.now();
  execFileSync('cp', ['-a', join(root, 'src'), scratch]);
  return performance.now() - began;
}
