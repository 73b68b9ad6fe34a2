import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readEvents } from '@ci/status';
import { Journal } from '@ci/status/internal';
import { median, medians, type Row } from './measure.js';
import { addSources, cli, node, peakMemory, projectWithAgent } from './projects.js';

const RESULT = `echo '{"type":"result","total_cost_usd":0}'`;
const RUN = ['run', 'task', '--prompt', 'Go', '--no-verify', '--no-delay', '-q'];

/** Changes a file in every attempt, so that each takes a full checkpoint, and claims done in the last. */
const worker = (attempts: number): string => `#!/bin/sh
echo "$CLAUDE_ITERATE_ATTEMPT" > work.txt
[ "$CLAUDE_ITERATE_ATTEMPT" -ge ${attempts} ] && complete=true || complete=false
echo "{\\"complete\\": $complete}" > "\${CLAUDE_ITERATE_STATUS_FILE:-/dev/null}"
${RESULT}
`;

/** Times `node -e 0` within each attempt, so that both sides of a ratio meet the same load. */
const TIMING = `began=$(date +%s%N); '${process.execPath}' -e 0; echo "$began $(date +%s%N)" >> "$CLAUDE_ITERATE_WORKSPACE/times"`;

/** What the runner adds to an attempt, and how `show` fares after very many. */
export async function measureAttempts(base: string): Promise<Row[]> {
  const small = repository(join(base, 'small'), 50, 1000);
  const large = repository(join(base, 'large'), 50_000, 21);
  const added = addedToEachAttempt(small);

  lengthen(small, 10);
  const shown = await medians(31, {
    node: () => node(small, '-e', '0'),
    show: () => cli(small, 'show', 'task'),
  });
  return [
    {
      name: 'Added to attempts 1 to 100, 50 files',
      measured: median(added.slice(0, 100)),
      limit: 1.5,
      unit: '×',
    },
    {
      name: 'Added to attempts 901 to 1,000',
      measured: median(added.slice(-100)),
      limit: 1.5,
      unit: '×',
    },
    {
      name: 'Added to an attempt, 50,000 files',
      measured: median(addedToEachAttempt(large)),
      unit: '×',
    },
    { name: 'show, 10,000 attempts', measured: shown.show / shown.node, limit: 3, unit: '×' },
  ];
}

/** Peak memory while an agent prints much: as answers, tool results, junk, and lines of 20 MB. */
export function measureOutput(base: string): Row[] {
  const answer = (size: number): string =>
    JSON.stringify({
      type: 'assistant',
      message: { content: [{ type: 'text', text: 'word '.repeat(size / 5) }] },
    });
  const toolResult = JSON.stringify({ type: 'user', message: { content: 'line\n'.repeat(8000) } });
  const mix = `${answer(2000)}\n${toolResult}\nnot JSON\n`;
  const block = `${answer(20e6)}\n${mix.repeat(Math.ceil(30e6 / mix.length))}`;
  writeFileSync(join(base, 'output'), block);

  const peakFor = (megabytes: number): number => {
    const agent = `#!/bin/sh\nfor i in $(seq ${megabytes / 50}); do cat ../output; done\n${worker(1).replace(/.*\n/, '')}`;
    return peakMemory(projectWithAgent(join(base, `output-${megabytes}`), agent), ...RUN);
  };
  return [
    { name: 'Peak memory, 200 MB of output', measured: peakFor(200), limit: 150, unit: ' MB' },
    { name: 'Peak memory, 2 GB of output', measured: peakFor(2000), limit: 150, unit: ' MB' },
  ];
}

function repository(root: string, files: number, attempts: number): string {
  return addSources(projectWithAgent(root, `${worker(attempts)}${TIMING}`), files);
}

/** Runs the goal, and gives the time between each two attempts' `node -e 0`, against that. */
function addedToEachAttempt(root: string): number[] {
  cli(root, ...RUN, '-m', '1000');
  const lines = readFileSync(join(dirname(journalOf(root)), 'times'), 'utf8')
    .trim()
    .split('\n');
  const times = lines.map((line) => line.split(' ').map(Number) as [began: number, ended: number]);
  return times
    .slice(1)
    .map(([began, ended], index) => (began - (times[index]?.[1] ?? 0)) / (ended - began));
}

/** Appends the run's own events again, as if it had been started that many times. */
function lengthen(root: string, times: number): void {
  const events = [...readEvents(journalOf(root))];
  const journal = new Journal(journalOf(root));
  for (let round = 1; round < times; round += 1) for (const event of events) journal.append(event);
  journal.close();
}

function journalOf(root: string): string {
  return join(root, 'claude-iterate/workspaces/task/events.jsonl');
}
