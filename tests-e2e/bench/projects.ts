import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Journal } from '@ci/status';

export const CLI = join(import.meta.dirname, '../../apps/cli/dist/claude-iterate.cjs');

/** Claims done on its fifth attempt, and passes a review. */
const AGENT = `#!/bin/sh
echo "$CLAUDE_ITERATE_ATTEMPT" > work.txt
[ "$CLAUDE_ITERATE_ATTEMPT" -ge 5 ] && complete=true || complete=false
echo "{\\"complete\\": $complete, \\"summary\\": \\"Did an item\\"}" > "$CLAUDE_ITERATE_STATUS_FILE"
echo '{"type":"result","total_cost_usd":0,"structured_output":{"verdict":"pass","summary":"Fine","issues":[]}}'
`;

/** Runs Node in an environment built from nothing: NODE_EXTRA_CA_CERTS alone doubles its start-up. */
export function node(cwd: string, ...args: string[]): Buffer {
  return execFileSync(process.execPath, args, {
    cwd,
    env: { HOME: cwd, PATH: process.env.PATH },
    stdio: 'pipe',
  });
}

export function cli(cwd: string, ...args: string[]): void {
  node(cwd, CLI, ...args);
}

/** Makes a project with workspaces `task-0` and up, each a copy of a real five-iteration run. */
export function projectWith(count: number, root: string): string {
  mkdirSync(root);
  writeFileSync(join(root, 'agent.sh'), AGENT, { mode: 0o755 });
  writeFileSync(join(root, '.claude-iterate.json'), '{"claude": {"command": "./agent.sh"}}');
  execFileSync('git', ['init', '--quiet'], { cwd: root });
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
