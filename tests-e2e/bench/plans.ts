import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { medians, type Row } from './measure.js';
import { addSources, cli, node, projectWithAgent } from './projects.js';

const AGENT = `#!/bin/sh
sleep 6
echo done > "phase-\${CLAUDE_ITERATE_STEP:-0}.txt"
echo '{"complete": true}' > "\${CLAUDE_ITERATE_STATUS_FILE:-/dev/null}"
echo '{"type":"result","total_cost_usd":0}'
`;

const phase = (id: number, after: string): string =>
  `## Phase ${id}: Part ${id}\n**Depends on:** ${after}\n**Check:** \`test -f phase-${id}.txt\`\n\nBuild part ${id}.\n`;

const FAN = [
  phase(1, 'none'),
  ...[2, 3, 4, 5, 6, 7, 8, 9].map((id) => phase(id, 'Phase 1')),
  phase(10, 'Phases 2-9'),
].join('\n');

/** A plan of 1 → 8 → 1 phases against its critical path, which is the agent alone three times. */
export async function measurePlans(base: string): Promise<Row[]> {
  const small = repository(join(base, 'small'), 50);
  writeFileSync(join(small, 'unchecked.md'), FAN.replace(/.*Check:.*\n/g, ''));
  const large = repository(join(base, 'large'), 5000);
  const run = (root: string, name: string, parallel: number, file = 'PLAN.md'): void =>
    cli(
      root,
      'plan',
      'run',
      file,
      '-q',
      '--name',
      name,
      '--branch',
      '--parallel',
      String(parallel),
    );

  const fan = await medians(3, {
    path: () =>
      execFileSync('sh', ['-c', 'for _ in 1 2 3; do small/agent.sh; done'], { cwd: base }),
    small: (round) => run(small, `fan-${round}`, 8),
    unchecked: (round) => run(small, `unchecked-${round}`, 8, 'unchecked.md'),
    large: (round) => run(large, `fan-${round}`, 8),
  });
  const { serial } = await medians(1, { serial: () => run(small, 'serial', 1) });

  const long = Array.from({ length: 1000 }, (_, at) =>
    phase(at + 1, at < 8 ? 'none' : `${at - 7}, ${at - 2}`),
  );
  writeFileSync(join(small, 'long.md'), long.join('\n'));
  const dry = await medians(11, {
    node: () => node(small, '-e', '0'),
    preview: () => cli(small, 'plan', 'run', 'long.md', '--dry-run', '--json'),
  });
  return [
    { name: '--parallel 8, 50 files', measured: fan.small / fan.path, limit: 1.15, unit: '×' },
    { name: 'The same with no checks', measured: fan.unchecked / fan.path, limit: 1.15, unit: '×' },
    { name: '--parallel 8, 5,000 files', measured: fan.large / fan.path, unit: '×' },
    { name: 'One at a time, 50 files', measured: serial / fan.path, unit: '×' },
    {
      name: '--dry-run, 1,000 phases, against node -e 0',
      measured: dry.preview / dry.node,
      unit: '×',
    },
    { name: '--dry-run, 1,000 phases', measured: dry.preview, limit: 1000, unit: ' ms' },
  ];
}

function repository(root: string, files: number): string {
  writeFileSync(join(projectWithAgent(root, AGENT), 'PLAN.md'), FAN);
  const identity = ['-c', 'user.name=bench', '-c', 'user.email=bench@localhost'];
  execFileSync('git', [...identity, 'commit', '--quiet', '--no-gpg-sign', '-m', 'Begin'], {
    cwd: addSources(root, files),
  });
  return root;
}
