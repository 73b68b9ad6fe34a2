import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Journal } from '@ci/status/internal';

export const CLI = join(import.meta.dirname, '../../apps/cli/dist/claude-iterate.cjs');

/** Claims done on its fifth attempt, and passes a review. */
const AGENT = `#!/bin/sh
echo "$CLAUDE_ITERATE_ATTEMPT" > work.txt
[ "$CLAUDE_ITERATE_ATTEMPT" -ge 5 ] && complete=true || complete=false
echo "{\\"complete\\": $complete, \\"summary\\": \\"Did an item\\"}" > "$CLAUDE_ITERATE_STATUS_FILE"
echo '{"type":"result","total_cost_usd":0,"structured_output":{"verdict":"pass","summary":"Fine","issues":[]}}'
`;

/** A phase's test, which fails without that phase's file, so that both cross runs are made. */
export const ADDS_TEST =
  'mkdir -p tests; echo "test -f phase-$CLAUDE_ITERATE_STEP.txt" > "tests/$CLAUDE_ITERATE_STEP.sh"';
export const RUNS_TESTS = 'cat tests/*.sh 2>/dev/null | sh -e';

/** Built from nothing: NODE_EXTRA_CA_CERTS alone doubles Node's start-up. */
export function bareEnv(home: string): NodeJS.ProcessEnv {
  return { HOME: home, XDG_STATE_HOME: join(home, '../state'), PATH: process.env.PATH };
}

export function node(cwd: string, ...args: string[]): Buffer {
  return execFileSync(process.execPath, args, { cwd, env: bareEnv(cwd), stdio: 'pipe' });
}

export function cli(cwd: string, ...args: string[]): void {
  node(cwd, CLI, ...args);
}

/** Makes a project with workspaces `task-0` and up, each a copy of a real five-iteration run. */
export function projectWith(count: number, root: string): string {
  projectWithAgent(root, AGENT);
  cli(root, 'run', 'task-0', '--prompt', 'Do five items', '--check', 'true', '--no-delay');

  const workspace = (index: number): string =>
    join(root, `claude-iterate/workspaces/task-${index}`);
  for (let index = 1; index < count; index += 1) {
    cpSync(workspace(0), workspace(index), { recursive: true });
    // A copied journal has lost its cached fold. Any write brings it back, as in real use.
    const journal = new Journal(join(workspace(index), 'events.jsonl'));
    journal.append({ type: 'warning', time: new Date().toISOString(), message: 'Copied' });
    journal.close();
  }
  return root;
}

/** Makes a git project whose agent is this shell script. */
export function projectWithAgent(root: string, script: string): string {
  mkdirSync(root);
  writeFileSync(join(root, 'agent.sh'), script, { mode: 0o755 });
  writeFileSync(join(root, '.claude-iterate.json'), '{"claude": {"command": "./agent.sh"}}');
  execFileSync('git', ['init', '--quiet'], { cwd: root });
  return root;
}

/** Runs a command, and gives the most memory that it held, in MB. */
export function peakMemory(cwd: string, ...args: string[]): number {
  const hook = join(cwd, '../memory.cjs');
  // Not `resourceUsage`, whose figure includes what the parent held when it forked.
  writeFileSync(
    hook,
    `process.on('exit', () => require('fs').writeSync(1, require('fs').readFileSync('/proc/self/status')));`,
  );
  return (
    (Number(/VmHWM:\s*(\d+)/.exec(node(cwd, '--require', hook, CLI, ...args).toString())?.[1]) *
      1024) /
    1e6
  );
}

/** Fills a project with that many small source files, and stages all that it has. */
export function addSources(root: string, files: number): string {
  for (let index = 0; index < files; index += 1) {
    const folder = join(root, `src/${Math.floor(index / 50)}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${index}.js`), `export default ${index};\n`);
  }
  // Git reads again any file that is as new as its index, so the files are aged as real ones are.
  execFileSync('sh', ['-c', 'find src -type f -exec touch -t 202001010000 {} + && git add -A'], {
    cwd: root,
  });
  return root;
}
