// Puts each of the last 200 commits of the given repositories through the gate, and prints what it stops.
// Usage: npx tsx tests-e2e/bench/gate-history.ts REPOSITORY…
import { Secrets } from '@ci/files/internal';
import { gitIn } from '@ci/git/internal';
import { Gate } from '../../packages/plan-runner/src/model/gate.js';

const gate = new Gate(new Secrets({}), []);
for (const folder of process.argv.slice(2)) {
  const git = gitIn(folder, process.env);
  const log = await git(['log', '--no-merges', '--min-parents=1', '-200', '--format=%P %H']);
  const commits = log.toString().trim().split('\n');
  const began = performance.now();
  const stopped: string[] = [];
  for (const [from = '', to = ''] of commits.map((it) => it.split(' '))) {
    const stops = await gate.screen({ git, from, to, prefix: '' });
    const places = stops
      .slice(0, 3)
      .map(({ path, line = 0, reason }) => `${path}:${line} ${reason}`);
    if (stops.length > 0) stopped.push(`  ${to.slice(0, 10)} ${places.join('; ')}\n`);
  }
  const each = ((performance.now() - began) / commits.length).toFixed(1);
  process.stdout.write(
    `${folder}: ${stopped.length} of ${commits.length} stopped, ${each} ms each\n${stopped.join('')}`,
  );
}
